#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "regait/biped/course.hpp"

namespace regait {
namespace {

using ::testing::DoubleNear;
using ::testing::Pointwise;

/// Two actions, and one input whose states 0, 1 and 2 share no tile.
Learner three_states(LearningMethod method, double initial_weight = 0) {
  return {{.inputs = 1,
           .actions = {{10}, {20}},
           .method = method,
           .paper = {.ranges = {{0, 2}}, .initial_selection_weight = initial_weight}},
          [](const Observation&) { return Control{0}; }};
}

/// Q of action 0 and of action 1, then Qs of the known controller and of the learner.
void expect_values(Learner& learner, double state, const std::vector<double>& expected) {
  const TileTable table = std::get<TileTable>(learner.policy().table);
  std::vector<double> values(4);
  for (const std::uint64_t tile : tiles_of({state}, table.ranges)) {
    const auto& weights = table.tiles.contains(tile) ? table.tiles.at(tile) : table.untouched;
    for (std::size_t column = 0; column < 4; ++column) values[column] += weights[column];
  }
  EXPECT_THAT(values, Pointwise(DoubleNear(1e-12), expected)) << "in state " << state;
}

/// Visits each (state, action) and then falls.
Trial fall_after(const std::vector<std::pair<double, int>>& visits) {
  Trial trial{.steps = {}, .last_observation = {}, .ending = Ending::kTerminated};
  for (const auto& [state, action] : visits) trial.steps.push_back({{state}, action});
  trial.steps.back().reward = -1;
  return trial;
}

TEST(TileCoder, near_points_share_tiles_in_proportion) {
  const auto shared = [](double one, double other) {
    const Tiles first = tiles_of({one, 5, 5}, {{0, 12}, {0, 12}, {0, 12}});
    const Tiles second = tiles_of({other, 5, 5}, {{0, 12}, {0, 12}, {0, 12}});
    return std::ranges::count_if(first,
                                 [&](auto tile) { return std::ranges::contains(second, tile); });
  };
  EXPECT_EQ(shared(3.05, 3.35), 7);
  EXPECT_EQ(shared(3.05, 4.05), 0);
  EXPECT_EQ(shared(12, 99), 10);
}

TEST(PaperRule, traces_pass_a_fall_back_and_the_selector_learns_only_the_rest) {
  Learner learner = three_states(LearningMethod::kHybrid);
  learner.learn_from(fall_after({{0, 1}, {1, kKnownController}, {2, 0}}));
  // Eq. 5: 0.4 x -1, and 0.3 x 0.3 of that two steps back. Eq. 4: -1 - (-1) = 0.
  expect_values(learner, 2, {-0.4, 0, 0, 0});
  expect_values(learner, 0, {0, -0.036, 0, 0});
  // Now the first step's error is -0.4, of which eq. 4 leaves 0 - (-0.4); the second's is -0.6.
  learner.learn_from(fall_after({{1, 1}, {2, 0}}));
  expect_values(learner, 1, {0, -0.4 * 0.4 - 0.4 * 0.6 * 0.3, 0, 0.2 * 0.4});
  expect_values(learner, 2, {-0.4 - 0.4 * 0.6, 0, 0, 0.2 * (-1 + 0.6)});
}

TEST(PaperRule, a_trace_is_replaced_and_the_other_actions_is_cleared) {
  Learner learner = three_states(LearningMethod::kHybrid);
  learner.learn_from(fall_after({{0, 0}, {0, 1}, {0, 1}}));
  expect_values(learner, 0, {0, -0.4, 0, 0});
}

TEST(PaperRule, a_linear_fall_trains_the_selector_and_then_the_action_before_it) {
  Learner learner = three_states(LearningMethod::kHybrid, -0.005);
  learner.learn_from(fall_after({{1, kKnownController}}));
  expect_values(learner, 1, {0, 0, -0.2, -0.05});
  EXPECT_NE(learner.policy().choose({1}), kKnownController);
  EXPECT_EQ(learner.policy().choose({2}), kKnownController);
  learner.learn_from(fall_after({{0, 1}, {1, kKnownController}}));
  expect_values(learner, 0, {0, 0.4 * -0.2, 0, -0.05 + 0.2 * (0.9 * -0.2 + 0.05 + 0.2)});
}

TEST(PaperRule, truncation_bootstraps_and_termination_does_not) {
  for (const Ending ending : {Ending::kTruncated, Ending::kTerminated}) {
    Learner learner = three_states(LearningMethod::kHybrid, -0.1);
    learner.learn_from(fall_after({{1, kKnownController}}));
    learner.learn_from({{{{0}, kKnownController}}, {1}, ending});
    expect_values(learner, 0, {0, 0, ending == Ending::kTruncated ? 0.2 * 0.9 * -0.2 : 0, -1});
  }
}

TEST(PaperRule, the_gate_turns_toward_the_expert_that_predicted_better) {
  Learner learner = three_states(LearningMethod::kHme);
  learner.learn_from(fall_after({{0, 0}}));
  expect_values(learner, 0, {-0.2, 0, 0, 0});
  learner.learn_from(fall_after({{0, 0}}));
  const double share = std::exp(-0.64 / 0.18) / (std::exp(-0.64 / 0.18) + std::exp(-1 / 0.18));
  expect_values(learner, 0,
                {-0.2 - 0.4 * share * 0.8, 0, -0.2 * (share - 0.5), 0.2 * (share - 0.5)});
}

TEST(PaperRule, two_step_waits_three_trials_and_sarsa_never_uses_the_known_controller) {
  Learner two_step = three_states(LearningMethod::kTwoStep, 1);
  Learner sarsa = three_states(LearningMethod::kSarsa);
  for (int trial = 0; trial < 6; ++trial) {
    EXPECT_EQ(two_step.begin({0}).action == kKnownController, trial < 3);
    EXPECT_NE(sarsa.begin({0}).action, kKnownController);
    two_step.end(-1, {}, Ending::kTerminated);
    sarsa.end(-1, {}, Ending::kTerminated);
  }
}

TEST(PaperRule, the_hybrid_needs_far_fewer_trials_than_plain_sarsa_on_the_slope) {
  const auto mean_trials = [](LearningMethod method, int runs) {
    double sum = 0;
    for (int run = 0; run < runs; ++run) {
      LearnerOptions options = biped_learner_options({}, method);
      options.seed = run;
      Learner learner(options, constant_gain({}));
      BipedPlant plant(BipedModel({}, Terrain::slope()));
      sum += train_biped(learner, plant, SuccessRule::kStayUp, [](const Course& course) {
               return !course.solved && course.trials < 3000;
             }).trials;
    }
    return sum / runs;
  };
  EXPECT_NEAR(mean_trials(LearningMethod::kSarsa, 6), 800, 150);
  EXPECT_NEAR(mean_trials(LearningMethod::kHybrid, 16), 126, 70);
}

}  // namespace
}  // namespace regait
