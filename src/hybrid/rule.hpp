#pragma once

#include <memory>
#include <span>

#include "regait/core/random.hpp"
#include "regait/hybrid/learner.hpp"

namespace regait {

/// One way of choosing and learning. The Learner checks the input and keeps the trials.
class LearningRule {
 public:
  virtual ~LearningRule() = default;

  /// Before trial number `index`, whether it is played or replayed.
  virtual void begin(int /*index*/) {}

  /// Sets the action of `step`, in the trial that follows `earlier`.
  virtual void choose(std::span<const Trial> earlier, TrialStep& step);

  /// `step` led to `next`, whose action has been chosen but not yet rewarded.
  virtual void learn(const TrialStep& /*step*/, const TrialStep& /*next*/) {}

  /// Every step of `trial` but the last has been through learn().
  virtual void end(const Trial& /*trial*/) {}

  /// What the trial after `trials` does. The reference holds until the next call.
  virtual const Policy& next_policy(std::span<const Trial> trials) = 0;

  virtual Policy kept_policy(std::span<const Trial> trials) = 0;
  virtual bool has_beaten_known(std::span<const Trial> trials) = 0;

  /// `index` is at most `trials.size()`. Unless overridden, every trial has a seed of its own.
  virtual TrialPlan get_trial_plan(std::span<const Trial> trials, std::size_t index,
                                   std::uint64_t learner_seed);

  /// `trials` no longer count as evidence that a policy is better.
  virtual void reset_validation(std::span<const Trial> /*trials*/) {}
};

std::unique_ptr<LearningRule> paper_rule(const LearnerOptions& options);
std::unique_ptr<LearningRule> default_rule(const LearnerOptions& options);

/// Writes into `step` what was decided at it.
void note(const Decision& decision, TrialStep& step);

/// It ended, and going on as before would have been worth more.
bool failed(const Trial& trial, const LearnerOptions& options);

bool known_acted_alone(const Trial& trial);

/// Up to the rounding of a log that holds 32-bit numbers.
bool is_same_control(const Control& left, const Control& right);

/// Whether `policy` would have acted at each step as `trial` did.
bool played(const Policy& policy, const Trial& trial, const LearnerOptions& options);

}  // namespace regait
