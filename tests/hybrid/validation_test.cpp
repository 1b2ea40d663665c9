#include <gmock/gmock.h>

#include <algorithm>

#include "hybrid/policy_comparison.hpp"
#include "regait/biped/course.hpp"
#include "regait/formats/learner_file.hpp"

namespace regait {
namespace {

struct EpisodeOutcome {
  std::size_t seed_index = 0;
  double total_reward = 0;
  bool failed = false;
};

using Outcomes = std::vector<EpisodeOutcome>;

/// `other` are trials of policies that were not kept.
PolicyComparison compare_outcomes(const Outcomes& own, const Outcomes& base,
                                  std::size_t tried_count = 1, const Outcomes& other = {}) {
  TrialHistory history;
  std::vector<Trial> trials;
  const auto add_trials = [&](const Outcomes& outcomes) {
    std::vector<std::size_t> indices;
    for (const auto& [seed_index, total_reward, failed] : outcomes) {
      indices.push_back(trials.size());
      history.records.push_back({total_reward, failed, seed_index});
      trials.push_back({{TrialStep{{static_cast<double>(seed_index)}}},
                        {},
                        failed ? Ending::kTerminated : Ending::kTruncated});
    }
    return indices;
  };
  add_trials(other);
  history.base_indices = add_trials(base);
  const CandidatePolicy candidate{{}, tried_count, add_trials(own)};
  return compare_with_base(candidate, history, trials, 0);
}

TEST(PolicyComparison, t_tail_probabilities_match_the_published_critical_values) {
  for (const auto& [degrees_of_freedom, t] :
       {std::pair(1, 6.314), {2, 2.920}, {3, 2.353}, {4, 2.132}, {7, 1.895}, {30, 1.697}}) {
    EXPECT_NEAR(compute_t_tail_probability(t, degrees_of_freedom), 0.05, 1e-4);
    EXPECT_NEAR(compute_t_tail_probability(-t, degrees_of_freedom), 0.95, 1e-4);
  }
}

TEST(PolicyComparison, equal_returns_are_no_certainty_and_more_candidates_need_more_trials) {
  const Outcomes passes{{0, 0}, {1, 0}, {2, 0}};
  const Outcomes failures{{0, -1, true}, {1, -1, true}, {2, -1, true}};
  EXPECT_DOUBLE_EQ(compare_outcomes(passes, failures).p_value, 1.0 / 64);  // six coin tosses
  EXPECT_TRUE(compare_outcomes(passes, failures).is_validated);
  EXPECT_FALSE(compare_outcomes(passes, failures, 10).is_validated);
  EXPECT_FALSE(compare_outcomes(passes, {failures[0]}).is_validated);
  EXPECT_FALSE(compare_outcomes({passes[0], passes[1]}, failures).is_validated);
}

TEST(PolicyComparison, paired_starts_show_a_gain_that_is_small_beside_their_variance) {
  const Outcomes base{{0, 100}, {1, 500}, {2, 900}};
  EXPECT_TRUE(compare_outcomes({{0, 110}, {1, 511}, {2, 909}}, base).is_validated);
  EXPECT_FALSE(compare_outcomes({{3, 110}, {4, 511}, {5, 909}}, base).is_validated);
}

TEST(PolicyComparison, a_small_gain_does_not_outweigh_the_failure_of_another_policy) {
  const Outcomes own{{0, 290}, {1, 281}, {2, 299}};
  const Outcomes base{{0, 280}, {1, 270}, {2, 290}};
  EXPECT_TRUE(compare_outcomes(own, base).is_validated);
  EXPECT_FALSE(compare_outcomes(own, base, 1, {{9, -500, true}}).is_validated);
}

TEST(PolicyComparison, a_policy_that_fails_more_often_is_refused_whatever_it_earns) {
  EXPECT_FALSE(
      compare_outcomes({{0, 90}, {1, 91}, {2, 89, true}}, {{0, 1}, {1, 2}, {2, 3}}).is_validated);
}

TEST(PolicyValidation, a_reset_withdraws_the_policy_and_survives_saving) {
  Learner learner(biped_learner_options({}, LearningMethod::kBest), constant_gain({}));
  BipedPlant plant(BipedModel({}, Terrain::slope()), BipedReward::kFallsAndProgress);
  while (!learner.has_beaten_known() && learner.trials().size() < 100) run_trial(learner, plant);
  ASSERT_TRUE(learner.has_beaten_known());
  learner.reset_validation();
  EXPECT_TRUE(learner.policy() == known_only(learner.options()));
  for (int trial = 0; trial < 8; ++trial) {
    Learner resumed = parse_learner(learner_text(learner), "text", constant_gain({}));
    EXPECT_TRUE(run_trial(resumed, plant) == run_trial(learner, plant));
    EXPECT_TRUE(resumed.policy() == learner.policy());
  }
  EXPECT_TRUE(learner.has_beaten_known());
}

}  // namespace
}  // namespace regait
