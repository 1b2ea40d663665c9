#pragma once

#include <memory>
#include <span>

#include "hybrid/trial_history.hpp"
#include "regait/hybrid/learner.hpp"

namespace regait {

/// Proposes policies for the default method, which decides from real trials whether to return one.
/// Every result is a function of `trials`, which is not empty, and `history`, which describes them.
class PolicySearch {
 public:
  virtual ~PolicySearch() = default;

  /// The index of the candidate to run again, if no new proposal is due.
  [[nodiscard]] virtual std::optional<std::size_t> find_repeat(
      std::span<const Trial> trials, const TrialHistory& history) const = 0;

  /// The policy for the next trial. This is the expensive call.
  virtual Policy propose_policy(std::span<const Trial> trials, const TrialHistory& history) = 0;

  /// Whether the proposal that ran `trial` must be stored. If not, resuming need not recompute it.
  [[nodiscard]] virtual bool needs_candidate(const Trial& trial,
                                             const TrialHistory& history) const = 0;

  /// Whether the new proposal that ran `trial` only collected data: however well it did, the next
  /// proposal is expected to be much better.
  [[nodiscard]] virtual bool is_preliminary(const Trial& /*trial*/,
                                            const TrialHistory& /*history*/) const {
    return false;
  }

  /// The trial count from which a policy that fails may be validated, if none has succeeded.
  [[nodiscard]] virtual std::size_t get_failing_validation_start() const = 0;

  /// The best of `candidate_indices`, which is not empty.
  virtual std::size_t select_best(std::span<const Trial> trials, const TrialHistory& history,
                                  std::span<const std::size_t> candidate_indices) = 0;
};

std::unique_ptr<PolicySearch> make_anchor_search(const LearnerOptions& options);
std::unique_ptr<PolicySearch> make_network_search(const LearnerOptions& options);

/// Whichever of those two suits the plant that ran `first_trial`.
std::unique_ptr<PolicySearch> make_policy_search(const LearnerOptions& options,
                                                 const Trial& first_trial);

}  // namespace regait
