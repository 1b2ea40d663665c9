#pragma once

#include <functional>
#include <vector>

namespace regait {

using Observation = std::vector<double>;
using Control = std::vector<double>;

/// The controller that the user already has. It is called once for each step, in order, so it
/// may keep state as a PID controller does.
using Controller = std::function<Control(const Observation&)>;

/// In place of the index of an action: the known controller acts.
inline constexpr int kKnownController = -1;

/// The same, where controls are not listed: the learner gives one of its own.
inline constexpr int kOwnControl = -2;

enum class Ending {
  kTerminated,  ///< nothing can follow, as after a fall
  kTruncated,   ///< its time ran out, and it could have gone on
  kAbandoned,   ///< it was cut short by a fault, so its total reward says nothing
};

struct TrialStep {
  Observation observation;
  int action = kKnownController;
  /// What the known controller gave, whether or not it was used. If a log leaves this empty, the
  /// learner asks the controller.
  Control known_control = {};
  double reward = 0;         ///< for this step
  Control own_control = {};  ///< only where the action is kOwnControl

  bool operator==(const TrialStep&) const = default;
};

struct Trial {
  std::vector<TrialStep> steps;
  Observation last_observation;  ///< may be empty if the trial terminated
  Ending ending = Ending::kTruncated;

  bool operator==(const Trial&) const = default;
};

/// What `step`, which is one of the trial's own, led to.
inline const Observation& observation_after(const TrialStep& step, const Trial& trial) {
  return &step == &trial.steps.back() ? trial.last_observation : (&step + 1)->observation;
}

inline bool terminates(const TrialStep& step, const Trial& trial) {
  return &step == &trial.steps.back() && trial.ending == Ending::kTerminated;
}

inline double total_reward(const Trial& trial) {
  double total = 0;
  for (const TrialStep& step : trial.steps) total += step.reward;
  return total;
}

}  // namespace regait
