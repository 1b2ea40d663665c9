#include "regait/hybrid/learner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "hybrid/checks.hpp"
#include "hybrid/rule.hpp"
#include "regait/core/error.hpp"

#include "regait/core/text.hpp"

namespace regait {
namespace {

/// In the order of LearningMethod.
std::vector<std::string> method_names() { return {"best", "sarsa", "hme", "hybrid", "two-step"}; }

std::unique_ptr<LearningRule> rule_for(const LearnerOptions& options) {
  validate(options);
  return options.method == LearningMethod::kBest ? default_rule(options) : paper_rule(options);
}

/// Runs `check`, and says where in the learning any complaint arose.
template <class Check>
void at_step(std::size_t trial, std::size_t step, Check check) {
  try {
    check();
  } catch (const InputError& error) {
    throw InputError(fmt::format("trial {}, step {}: {}. The trials before it are kept", trial + 1,
                                 step + 1, error.what()));
  }
}

/// Nothing is learned from the state after a termination, which a fall may well have garbled.
void set_ending(Trial& trial, const Observation& observation, Ending ending, int inputs) {
  if (ending != Ending::kTerminated) require_numbers("observation", observation, inputs);
  trial.last_observation = ending != Ending::kTerminated ? observation : Observation();
  trial.ending = ending;
}

}  // namespace

LearningMethod parse_learning_method(std::string_view name) {
  return static_cast<LearningMethod>(index_of_name(name, method_names(), "method"));
}

std::string to_string(LearningMethod method) { return method_names()[static_cast<int>(method)]; }

TrialStep logged_step(const LearnerOptions& options, TrialStep step, const Control& given) {
  if (is_same_control(given, step.known_control)) return step;
  if (options.actions.empty()) {
    note({kOwnControl, given}, step);
    return step;
  }
  const auto action = std::ranges::find_if(
      options.actions, [&](const Control& each) { return is_same_control(given, each); });
  if (action == options.actions.end())
    throw InputError("a logged control is neither the known controller's nor a listed action");
  step.action = static_cast<int>(action - options.actions.begin());
  return step;
}

Learner::Learner(LearnerOptions options, Controller known)
    : options_(std::move(options)),
      known_(std::move(known)),
      rule_(rule_for(options_)),
      controls_(known_only(options_).controls()) {
  if (!known_) throw InputError("the learner has no known controller; give it a function");
}

Learner::Learner(Learner&&) noexcept = default;
Learner& Learner::operator=(Learner&&) noexcept = default;
Learner::~Learner() = default;

TrialStep Learner::decided(const Observation& observation) {
  TrialStep step{observation};
  at_step(trials_.size(), open_ ? open_->steps.size() : 0, [&] {
    require_numbers("observation", observation, options_.inputs);
    step.known_control = known_(observation);
    require_numbers("the known controller's control", step.known_control, controls_);
  });
  rule_->choose(trials_, step);
  return step;
}

Decision Learner::decision() const {
  const TrialStep& step = open_->steps.back();
  return {step.action, control_of(step, options_)};
}

void Learner::require_open(std::string_view call) const {
  if (!open_)
    throw InputError(fmt::format("{}() has no trial to work on; call begin() first", call));
}

Decision Learner::begin(const Observation& observation) {
  abandon();
  rule_->begin(static_cast<int>(trials_.size()));
  open_ = Trial{{decided(observation)}, {}};
  return decision();
}

Decision Learner::advance(double reward, const Observation& observation) {
  require_open("advance");
  std::vector<TrialStep>& steps = open_->steps;
  at_step(trials_.size(), steps.size() - 1, [&] { require_number("reward", reward); });
  TrialStep next = decided(observation);
  steps.back().reward = reward;
  rule_->learn(steps.back(), next);
  steps.push_back(std::move(next));
  return decision();
}

void Learner::end(double reward, const Observation& observation, Ending ending) {
  require_open("end");
  at_step(trials_.size(), open_->steps.size() - 1, [&] {
    require_number("reward", reward);
    set_ending(*open_, observation, ending, options_.inputs);
  });
  open_->steps.back().reward = reward;
  rule_->end(*open_);
  trials_.push_back(*std::exchange(open_, std::nullopt));
}

void Learner::abandon() {
  if (!open_) return;
  Trial trial = *std::exchange(open_, std::nullopt);
  trial.last_observation = trial.steps.back().observation;
  trial.ending = Ending::kAbandoned;
  trial.steps.pop_back();
  if (trial.steps.empty()) return;
  trials_.push_back(std::move(trial));
  if (options_.method == LearningMethod::kBest) return;
  // The paper's rule has already learned from a decision that the log does not hold.
  rule_ = rule_for(options_);
  for (std::size_t index = 0; index < trials_.size(); ++index) replay(index);
}

void Learner::replay(std::size_t index) {
  const Trial& trial = trials_[index];
  rule_->begin(static_cast<int>(index));
  for (std::size_t next = 1; next < trial.steps.size(); ++next) {
    rule_->learn(trial.steps[next - 1], trial.steps[next]);
  }
  rule_->end(trial);
}

void Learner::learn_from(Trial trial) {
  abandon();
  if (trial.steps.empty()) throw InputError("the logged trial has no steps; give at least one");
  for (std::size_t index = 0; index < trial.steps.size(); ++index) {
    TrialStep& step = trial.steps[index];
    at_step(trials_.size(), index, [&] {
      require_numbers("observation", step.observation, options_.inputs);
      require_action(step, options_);
      require_number("reward", step.reward);
      if (step.known_control.empty()) step.known_control = known_(step.observation);
      require_numbers("known_control", step.known_control, controls_);
    });
  }
  at_step(trials_.size(), trial.steps.size(),
          [&] { set_ending(trial, trial.last_observation, trial.ending, options_.inputs); });
  trials_.push_back(std::move(trial));
  replay(trials_.size() - 1);
}

Policy Learner::trial_policy() { return rule_->next_policy(trials_); }

bool Learner::has_beaten_known() const { return rule_->has_beaten_known(trials_); }

Policy Learner::policy() { return rule_->kept_policy(trials_); }

TrialPlan Learner::get_trial_plan(std::size_t index) const {
  require_within("the trial index", static_cast<double>(index), 0,
                 static_cast<double>(trials_.size()));
  return rule_->get_trial_plan(trials_, index, options_.seed);
}

void Learner::reset_validation() {
  abandon();
  if (!validation_resets_.empty() && validation_resets_.back() == trials_.size()) return;
  validation_resets_.push_back(trials_.size());
  rule_->reset_validation(trials_);
}

const Trial& run_trial(Learner& learner, Plant& plant) {
  learner.abandon();
  return run_trial(learner, plant, learner.get_next_trial_plan().seed);
}

const Trial& run_trial(Learner& learner, Plant& plant, std::uint64_t seed) {
  try {
    Feedback feedback = plant.step(learner.begin(plant.reset(seed)).control);
    while (!feedback.ending) {
      feedback = plant.step(learner.advance(feedback.reward, feedback.observation).control);
    }
    learner.end(feedback.reward, feedback.observation, *feedback.ending);
  } catch (...) {
    learner.abandon();
    throw;
  }
  return learner.trials().back();
}

Trial run_trial(const Policy& policy, const Controller& known, Plant& plant, std::uint64_t seed) {
  Trial trial;
  Feedback feedback{plant.reset(seed)};
  while (!feedback.ending) {
    TrialStep& step = trial.steps.emplace_back(TrialStep{feedback.observation});
    const Decision decision = policy.decide(step.observation, [&](const Observation& seen) {
      return step.known_control = known(seen);
    });
    note(decision, step);
    feedback = plant.step(decision.control);
    step.reward = feedback.reward;
  }
  set_ending(trial, feedback.observation, *feedback.ending, policy.inputs);
  return trial;
}

}  // namespace regait
