#include "hybrid/rule.hpp"

#include <algorithm>
#include <cmath>

namespace regait {

void LearningRule::choose(std::span<const Trial> earlier, TrialStep& step) {
  note(next_policy(earlier).decide_given(step.observation, step.known_control), step);
}

TrialPlan LearningRule::get_trial_plan(std::span<const Trial> /*trials*/, std::size_t index,
                                       std::uint64_t learner_seed) {
  return {TrialPurpose::kSearch, run_seed(learner_seed, static_cast<int>(index))};
}

void note(const Decision& decision, TrialStep& step) {
  step.action = decision.action;
  if (decision.action == kOwnControl) step.own_control = decision.control;
}

bool failed(const Trial& trial, const LearnerOptions& options) {
  if (trial.ending != Ending::kTerminated) return false;
  const double last = trial.steps.back().reward;
  const double earlier_steps = std::max(1.0, static_cast<double>(trial.steps.size()) - 1);
  return last < (total_reward(trial) - last) / earlier_steps / (1 - options.discount);
}

bool known_acted_alone(const Trial& trial) {
  return std::ranges::all_of(trial.steps,
                             [](const TrialStep& step) { return step.action == kKnownController; });
}

bool played(const Policy& policy, const Trial& trial, const LearnerOptions& options) {
  return std::ranges::all_of(trial.steps, [&](const TrialStep& step) {
    return is_same_control(policy.decide_given(step.observation, step.known_control).control,
                           control_of(step, options));
  });
}

bool is_same_control(const Control& left, const Control& right) {
  return std::ranges::equal(left, right, [](double one, double other) {
    return std::abs(one - other) <= 1e-6 * std::abs(one);
  });
}

}  // namespace regait
