#pragma once

#include <span>

#include "hybrid/trial_history.hpp"

namespace regait {

/// What real trials show about a candidate policy against the base controller.
struct PolicyComparison {
  std::size_t candidate_count = 0;  ///< of trials
  std::size_t base_count = 0;
  std::size_t min_candidate_count = 3;  ///< for validation
  double candidate_failure_fraction = 0;
  double gain = 0;                                   ///< in mean return, over all trials of each
  std::optional<double> paired_gain = std::nullopt;  ///< over the trials that share a start
  double p_value = 1;                                ///< one-sided, for a gain of 0
  bool is_validated = false;  ///< the policy may be returned in place of the base controller
};

/// Uses the trials from `first_index` on. docs/learner.md states the test.
PolicyComparison compare_with_base(const CandidatePolicy& candidate, const TrialHistory& history,
                                   std::span<const Trial> trials, std::size_t first_index);

/// The probability that a variable with Student's t distribution exceeds `t`.
double compute_t_tail_probability(double t, std::size_t degrees_of_freedom);

}  // namespace regait
