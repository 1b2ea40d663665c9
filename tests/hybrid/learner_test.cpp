#include "regait/hybrid/learner.hpp"

#include <gmock/gmock.h>
#include <hwy/targets.h>
#include <unistd.h>

#include <cmath>

#include "regait/biped/course.hpp"
#include "regait/core/random.hpp"
#include "regait/core/text.hpp"
#include "regait/formats/files.hpp"
#include "regait/formats/learner_file.hpp"
#include "support/expect.hpp"

namespace regait {
namespace {

using testing::refuses_with;

BipedPlant slope() {
  return BipedPlant(BipedModel({}, Terrain::slope()), BipedReward::kFallsAndProgress);
}

Learner biped_learner(LearningMethod method, std::uint64_t seed = 5) {
  LearnerOptions options = biped_learner_options({}, method);
  options.seed = seed;
  return {options, constant_gain({})};
}

Course train_to(Learner& learner, int trials) {
  BipedPlant plant = slope();
  return train_biped(learner, plant, SuccessRule::kCross,
                     [&](const Course& course) { return std::ssize(course.results) < trials; });
}

/// Writes `text` to a file and reads that with `load`.
template <class Load>
auto through_a_file(const std::string& text, Load load) {
  const auto path = std::filesystem::temp_directory_path() /
                    ("regait-test-" + std::to_string(getpid()) + ".json");
  write_file(path, text, true);
  auto loaded = load(path);
  std::filesystem::remove(path);
  return loaded;
}

Learner saved_and_resumed(const Learner& learner) {
  return through_a_file(learner_text(learner),
                        [](const auto& path) { return load_learner(path, constant_gain({})); });
}

class EveryMethod : public ::testing::TestWithParam<LearningMethod> {
 protected:
  [[nodiscard]] static int trials() { return GetParam() == LearningMethod::kBest ? 10 : 150; }
};

TEST_P(EveryMethod, a_resumed_run_equals_an_unbroken_one) {
  Learner unbroken = biped_learner(GetParam());
  const Course whole = train_to(unbroken, trials());
  Learner broken = biped_learner(GetParam());
  for (const int stop : {0, 1, 2, trials() / 2, trials() - 1}) {
    train_to(broken, stop);
    broken = saved_and_resumed(broken);
  }
  const Course pieced = train_to(broken, trials());
  EXPECT_TRUE(broken.trials() == unbroken.trials());
  EXPECT_TRUE(broken.policy() == unbroken.policy());
  EXPECT_EQ(pieced.trials, whole.trials);
  EXPECT_EQ(pieced.falls, whole.falls);
  EXPECT_TRUE(through_a_file(policy_text(unbroken.policy()), load_policy) == unbroken.policy());
}

TEST_P(EveryMethod, bad_input_is_refused_and_the_steps_so_far_are_kept) {
  Learner learner = biped_learner(GetParam());
  train_to(learner, 4);
  const Observation good{0.01, 0.3, 0.2};
  EXPECT_THAT([&] { learner.advance(0, good); }, refuses_with("call begin()"));
  EXPECT_THAT([&] { learner.begin({1, 2}); },
              refuses_with("trial 5, step 1", "has 2 numbers; give 3"));
  learner.begin(good);
  learner.advance(-0.5, good);
  EXPECT_THAT(([&] { learner.advance(0, {0, NAN, 0}); }),
              refuses_with("step 3", "observation[1] is nan"));
  EXPECT_THAT([&] { learner.advance(INFINITY, good); }, refuses_with("step 2", "reward is inf"));
  EXPECT_THAT([&] { learner.end(0, {}, Ending::kTruncated); }, refuses_with("give 3"));
  learner.abandon();
  ASSERT_EQ(learner.trials().size(), 5);
  EXPECT_EQ(learner.trials().back().steps.size(), 1);
  EXPECT_EQ(learner.trials().back().steps[0].reward, -0.5);
  EXPECT_TRUE(saved_and_resumed(learner).trial_policy() == learner.trial_policy());
  EXPECT_THAT(([&] { learner.learn_from({{{good, 5}}, good}); }), refuses_with("action is 5"));
  EXPECT_EQ(learner.trials().size(), 5);
}

INSTANTIATE_TEST_SUITE_P(Learner, EveryMethod,
                         ::testing::Values(LearningMethod::kBest, LearningMethod::kSarsa,
                                           LearningMethod::kHme, LearningMethod::kHybrid,
                                           LearningMethod::kTwoStep),
                         [](const auto& test) { return folded(to_string(test.param)); });

TEST(DefaultLearner, starts_as_the_known_controller_and_crosses_the_slope_in_few_trials) {
  int trials = 0;
  for (int seed = 0; seed < 6; ++seed) {
    Learner learner = biped_learner(LearningMethod::kBest, seed);
    BipedPlant plant = slope();
    const Course course =
        train_biped(learner, plant, SuccessRule::kCross,
                    [](const Course& so_far) { return !so_far.solved && so_far.trials < 100; });
    trials += course.trials;
    EXPECT_EQ(course.results[0].on_slope.share() * course.results[0].on_flat.share(), 1);
    EXPECT_TRUE(learner.has_beaten_known());
  }
  EXPECT_LE(trials, 6 * 20);
}

TEST(DefaultLearner, acting_for_a_whole_trial_and_learning_afterwards_is_the_same) {
  Learner stepwise = biped_learner(LearningMethod::kBest);
  Learner afterwards = biped_learner(LearningMethod::kBest);
  BipedPlant plant = slope();
  for (int trial = 0; trial < 6; ++trial) {
    run_trial(stepwise, plant, trial);
    afterwards.learn_from(run_trial(afterwards.trial_policy(), constant_gain({}), plant, trial));
  }
  EXPECT_TRUE(afterwards.trials() == stepwise.trials());
}

TEST(DefaultLearner, leaves_a_controller_that_never_fails_alone_and_hands_it_back) {
  for (const Terrain& terrain : {Terrain(), Terrain::slope(0.02)}) {
    Learner learner = biped_learner(LearningMethod::kBest);
    BipedPlant plant(BipedModel({}, terrain), BipedReward::kFallsAndProgress);
    for (int trial = 0; trial < 8; ++trial) {
      for (const TrialStep& step : run_trial(learner, plant, trial).steps)
        ASSERT_EQ(step.action, kKnownController);
    }
    EXPECT_TRUE(std::holds_alternative<KnownOnly>(learner.policy().table));
  }
}

/// A walker that drifts toward a cliff, seen through `inputs` sensors in the given unit. All but
/// the first sensor are stuck.
class Cliff final : public Plant {
 public:
  Cliff(int inputs, double unit, double grip, double step_reward = 0)
      : inputs_(inputs), unit_(unit), grip_(grip), step_reward_(step_reward) {}

  Observation reset(std::uint64_t seed) override {
    place_ = Random(seed).uniform(0, 0.2);
    steps_ = 0;
    return seen();
  }

  Feedback step(const Control& control) override {
    place_ += 0.06 + grip_ * control.back();
    if (std::abs(place_) > 1) return {seen(), step_reward_ - 1, Ending::kTerminated};
    if (++steps_ == 60) return {seen(), step_reward_, Ending::kTruncated};
    return {seen(), step_reward_};
  }

 private:
  [[nodiscard]] Observation seen() const {
    Observation observation(inputs_, 7);
    observation[0] = unit_ * (place_ + 50);
    return observation;
  }

  int inputs_;
  double unit_, grip_, step_reward_;
  double place_ = 0;
  int steps_ = 0;
};

/// After 15 trials with two controls, of which only the second does anything.
Policy learned_on(Cliff cliff, int inputs, const Control& idle = {0, 0}) {
  Learner learner(
      {.inputs = inputs, .actions = {{0, 1}, {1, 0}, {0, -1}}, .steps = StepSize::kSmall},
      [&](const Observation&) { return idle; });
  for (int trial = 0; trial < 15; ++trial) run_trial(learner, cliff, trial);
  return learner.policy();
}

TEST(DefaultLearner, needs_no_ranges_whatever_the_units_of_inputs_and_rewards) {
  for (const auto& [inputs, unit, step_reward] :
       {std::tuple(1, 1.0, 0.0), {1, 1e-6, 1.0}, {5, 1e6, 0.0}}) {
    // The second is a listed action, which lets a network be learned in place of anchors.
    for (const Control& idle : {Control{0, 0}, Control{1, 0}}) {
      Cliff cliff(inputs, unit, 0.15, step_reward);
      const Policy policy = learned_on(cliff, inputs, idle);
      EXPECT_EQ(std::holds_alternative<NetworkTable>(policy.table), idle[0] == 1);
      const Controller known = [&](const Observation&) { return idle; };
      for (int seed = 100; seed < 120; ++seed)
        ASSERT_EQ(run_trial(policy, known, cliff, seed).ending, Ending::kTruncated)
            << inputs << " " << idle[0];
    }
  }
}

TEST(DefaultLearner, soon_gives_up_a_proven_policy_when_the_plant_changes) {
  const Controller idle = [](const Observation&) { return Control{0}; };
  Learner learner({.inputs = 1, .actions = {{1}, {-1}}}, idle);
  Cliff before(1, 1, 0.15);
  for (int trial = 0; trial < 40; ++trial) run_trial(learner, before, trial);
  const Policy proven = learner.policy();
  Cliff reversed(1, 1, -0.15);
  int repeats = 0;
  for (int trial = 0; trial < 12; ++trial) {
    repeats += learner.trial_policy() == proven ? 1 : 0;
    run_trial(learner, reversed, trial);
  }
  EXPECT_THAT(repeats, ::testing::AllOf(::testing::Ge(1), ::testing::Le(3)));
}

TEST(DefaultLearner, plans_alike_at_every_simd_width) {
  std::vector<Policy> policies;
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    Learner learner = biped_learner(LearningMethod::kBest);
    train_to(learner, 3);
    policies.push_back(learner.trial_policy());
    EXPECT_TRUE(policies.back() == policies.front());
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(DefaultLearner, hands_the_controller_back_when_no_action_helps) {
  EXPECT_TRUE(std::holds_alternative<KnownOnly>(learned_on(Cliff(1, 1, 0), 1).table));
}

TEST(Learner, a_plant_that_goes_wrong_loses_no_steps) {
  struct Glitching final : Plant {
    Observation reset(std::uint64_t /*seed*/) override { return {0}; }
    Feedback step(const Control& /*control*/) override { return {{++steps < 4 ? steps : NAN}}; }
    double steps = 0;
  } plant;
  Learner learner({.inputs = 1, .actions = {{1}}}, [](const Observation&) { return Control{0}; });
  EXPECT_THAT([&] { run_trial(learner, plant, 0); }, refuses_with("trial 1, step 5"));
  ASSERT_EQ(learner.trials().size(), 1);
  EXPECT_EQ(learner.trials()[0].steps.size(), 3);
}

TEST(Learner, bad_options_are_refused) {
  const auto making = [](const LearnerOptions& options) {
    return [options] { Learner(options, constant_gain({})); };
  };
  EXPECT_THAT(making({.inputs = 33, .actions = {{1}}}), refuses_with("inputs is 33"));
  EXPECT_THAT(making({.inputs = 1, .actions = {}}), refuses_with("number of actions"));
  EXPECT_THAT(making({.inputs = 1, .actions = {{1}, {1, 2}}}), refuses_with("actions[1]"));
  EXPECT_THAT(making({.inputs = 1, .actions = {{1}}, .method = LearningMethod::kHybrid}),
              refuses_with("paper.ranges"));
}

TEST(LearnerFile, format_1_opens_whole) {
  const Learner learner = load_learner(FIXTURES_DIR "/trials-format-1.json",
                                       [](const Observation&) { return Control{9}; });
  EXPECT_TRUE((learner.options() == LearnerOptions{1,
                                                   {{-1}, {1}},
                                                   LearningMethod::kTwoStep,
                                                   7,
                                                   {{{0, 2}}, -0.01, 2, 4},
                                                   {},
                                                   StepSize::kLeaps}));
  const std::vector<Trial> trials{
      {{{{0.5}, kKnownController, {0.25}, 0}, {{1.5}, 1, {9}, -1}}, {}, Ending::kTerminated},
      {{{{0.5}, 0, {0.25}, 0.5}}, {0.75}, Ending::kAbandoned}};
  EXPECT_TRUE(learner.trials() == trials);
}

TEST(PolicyFile, format_1_decides_as_it_did) {
  const Policy anchors = load_policy(FIXTURES_DIR "/policy-anchors-format-1.json");
  EXPECT_EQ(anchors.choose({0, 0}), kKnownController);
  EXPECT_EQ(anchors.choose({2.1, 0}), 0);
  EXPECT_EQ(anchors.choose({0, 9}), 1);
  const Policy tiles = load_policy(FIXTURES_DIR "/policy-tiles-format-1.json");
  EXPECT_EQ(tiles.choose({3.5}), 1);
  EXPECT_EQ(tiles.choose({4.5}), kKnownController);
}

}  // namespace
}  // namespace regait
