#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "regait/hybrid/plant.hpp"
#include "regait/hybrid/policy.hpp"

namespace regait {

enum class LearningMethod {
  kBest,     ///< plans on every stored step
  kSarsa,    ///< the paper's "usual reinforcement learning": never uses the known controller
  kHme,      ///< the paper's modular baseline, with a mixture-of-experts gate
  kHybrid,   ///< the paper's hybrid
  kTwoStep,  ///< the same, after a few trials under the known controller alone
};

/// Reads a name in any letter case, and throws InputError with the nearest one.
LearningMethod parse_learning_method(std::string_view name);
std::string to_string(LearningMethod method);

inline constexpr int kMaxInputs = 32;
inline constexpr int kMaxControls = 8;
inline constexpr int kMaxActions = 64;

/// Observations, controls and rewards must be no larger, so that their squares can be summed.
inline constexpr double kMaxMagnitude = 1e15;

/// How far the plant moves between two decisions, which settles how the default method learns.
enum class StepSize {
  kUnknown,  ///< the first trial will show
  kSmall,    ///< as under a control loop
  kLeaps,    ///< as from one stride to the next; needs listed actions
};

/// Settings that only the paper's methods have.
struct PaperSettings {
  std::vector<InputRange> ranges = {};  ///< one for each input
  /// Each starting weight for choosing the learner. Below 0, the known controller goes first.
  double initial_selection_weight = -0.005;
  int first_step_trials = 3;  ///< of kTwoStep
  /// How often each of those trials is learned from. The paper implies once.
  int first_step_sweeps = 1;

  bool operator==(const PaperSettings&) const = default;
};

struct LearnerOptions {
  int inputs = 0;
  /// The controls that the learner may give in place of the known controller's.
  std::vector<Control> actions;
  LearningMethod method = LearningMethod::kBest;
  std::uint64_t seed = 0;
  PaperSettings paper = {};
  /// In place of `actions`, for the default method: it may give any control within these.
  std::vector<InputRange> control_ranges = {};
  StepSize steps = StepSize::kUnknown;
  /// The default method weighs an ending, and plans anchors, about 1 / (1 - discount) steps ahead.
  double discount = 0.975;

  bool operator==(const LearnerOptions&) const = default;
};

/// The control that was given at this step.
inline const Control& control_of(const TrialStep& step, const LearnerOptions& options) {
  if (step.action == kOwnControl) return step.own_control;
  return step.action == kKnownController ? step.known_control : options.actions[step.action];
}

/// The policy that leaves every step to the known controller.
inline Policy known_only(const LearnerOptions& options) {
  return {options.inputs, options.actions, KnownOnly{}, options.control_ranges};
}

/// A step of a log that holds the control which was given, and not who gave it. Throws InputError
/// if that is neither the known controller's nor one that the learner could give.
TrialStep logged_step(const LearnerOptions& options, TrialStep step, const Control& given);

/// The paper's methods only search.
enum class TrialPurpose {
  kSearch,          ///< explores, or runs a policy that needs no more evidence
  kValidatePolicy,  ///< runs a frozen policy again, to compare it with the known controller
  kCompareBase,     ///< runs the known controller alone, for that comparison
};

struct TrialPlan {
  TrialPurpose purpose = TrialPurpose::kSearch;
  std::uint64_t seed = 0;  ///< for the plant; trials that are to be compared get the same
};

class LearningRule;

/// Wraps a known controller, and learns where to take over from it. The caller owns the loop:
///
///     Decision decision = learner.begin(observation);
///     while (running) decision = learner.advance(reward, observation);
///     learner.end(reward, observation, ending);
///
/// Bad input throws InputError and changes nothing. A learner's state follows from its options,
/// its trials and its validation resets, so saving those is saving the learner.
class Learner {
 public:
  Learner(LearnerOptions options, Controller known);
  Learner(Learner&&) noexcept;
  Learner& operator=(Learner&&) noexcept;
  ~Learner();

  /// Starts a trial. One that was left open is first kept as far as it went.
  Decision begin(const Observation& observation);

  /// `reward` is for the last decision. This is quick: heavy learning waits for the next begin().
  Decision advance(double reward, const Observation& observation);

  void end(double reward, const Observation& observation, Ending ending);

  /// Ends an open trial at its last good observation, as after a sensor fault.
  void abandon();

  /// Takes a trial that was run elsewhere: a log, or one played with trial_policy().
  void learn_from(Trial trial);

  /// What the next trial would do, with its exploration, for running away from the learner.
  [[nodiscard]] Policy trial_policy();

  /// The plan of trial number `index`, from 0, which is a finished trial or the next one. Starting
  /// the plant from its seed is optional: paired starts show a gain in fewer trials.
  [[nodiscard]] TrialPlan get_trial_plan(std::size_t index) const;
  [[nodiscard]] TrialPlan get_next_trial_plan() const { return get_trial_plan(trials_.size()); }

  /// Call this when the plant has changed. The trials so far are still learned from, but are no
  /// longer evidence that a policy beats the known controller.
  void reset_validation();

  /// The trial count at each call of reset_validation(), in ascending order.
  [[nodiscard]] const std::vector<std::size_t>& get_validation_resets() const {
    return validation_resets_;
  }

  /// For the default method, whether real trials of a frozen policy show, beyond chance, that it
  /// earns more than the known controller. The paper's methods compare their latest trials.
  [[nodiscard]] bool has_beaten_known() const;

  /// The policy to keep. The default method returns one for which has_beaten_known() holds, and
  /// otherwise the known controller (KnownOnly).
  [[nodiscard]] Policy policy();

  [[nodiscard]] const LearnerOptions& options() const { return options_; }
  [[nodiscard]] const std::vector<Trial>& trials() const { return trials_; }

 private:
  TrialStep decided(const Observation& observation);
  [[nodiscard]] Decision decision() const;
  void require_open(std::string_view call) const;
  void replay(std::size_t index);

  LearnerOptions options_;
  Controller known_;
  std::unique_ptr<LearningRule> rule_;
  std::size_t controls_;
  std::vector<Trial> trials_;
  std::vector<std::size_t> validation_resets_;
  std::optional<Trial> open_;
};

/// Throws InputError, naming the option and its valid range.
void validate(const LearnerOptions& options);

/// Runs one trial from `plant.reset(seed)` and learns from it. If the plant or the learner throws,
/// the steps so far are kept.
const Trial& run_trial(Learner& learner, Plant& plant, std::uint64_t seed);

/// The same, from the seed of the learner's next trial plan.
const Trial& run_trial(Learner& learner, Plant& plant);

/// Runs one trial without learning.
Trial run_trial(const Policy& policy, const Controller& known, Plant& plant, std::uint64_t seed);

}  // namespace regait
