#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "regait/hybrid/policy.hpp"

namespace regait {

struct TrialRecord {
  double total_reward = 0;
  bool failed = false;
  std::size_t seed_index = 0;  ///< of the first trial that was planned with this trial's seed
};

/// A frozen policy that has been run.
struct CandidatePolicy {
  Policy policy;
  /// How many policies had been eligible for validation when it became so, itself included. 0 while
  /// it has only collected data.
  std::size_t tried_count = 0;
  std::vector<std::size_t> trial_indices = {};
  std::optional<std::size_t> validated_index = {};  ///< the latest trial after which it passed
};

/// Which policy ran each trial. An abandoned trial has a record, and belongs to no policy.
struct TrialHistory {
  std::vector<TrialRecord> records;
  std::vector<std::size_t> base_indices;  ///< trials in which the base controller gave each control
  std::vector<std::size_t> probe_indices;  ///< in which it gave all but some random ones
  std::vector<CandidatePolicy> candidates;

  // These ignore abandoned trials, and those that ran the base controller for comparison.
  std::size_t last_trial_index = 0;
  std::optional<std::size_t> last_candidate_index;  ///< unset if no candidate ran that trial

  std::size_t last_search_index = 0;  ///< of the latest trial that ran a new proposal
};

}  // namespace regait
