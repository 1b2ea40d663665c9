#include "hybrid/checks.hpp"

#include <fmt/core.h>

#include <cmath>

#include "regait/core/error.hpp"
#include "regait/hybrid/learner.hpp"

namespace regait {
namespace {

bool is_sane(double value) { return std::abs(value) <= kMaxMagnitude; }

void require_ranges(std::string_view whose, const std::vector<InputRange>& ranges) {
  for (const InputRange& range : ranges) {
    if (!(is_sane(range.low) && is_sane(range.high) && range.low < range.high)) {
      throw InputError(fmt::format(
          "{} range is {} to {}; give two different bounds within {:g} of 0, the lower first",
          whose, range.low, range.high, kMaxMagnitude));
    }
  }
}

void validate(const PaperSettings& paper, int inputs) {
  require_within("inputs, for the paper's methods,", inputs, 1, kMaxTiledInputs);
  if (std::ssize(paper.ranges) != inputs) {
    throw InputError(
        fmt::format("the paper's methods need a range for each of the {} inputs, but have {}; give "
                    "paper.ranges, or use the default method, which needs none",
                    inputs, paper.ranges.size()));
  }
  require_ranges("an input's", paper.ranges);
  require_number("initial_selection_weight", paper.initial_selection_weight);
  require_within("first_step_trials", paper.first_step_trials, 0, 1e6);
  require_within("first_step_sweeps", paper.first_step_sweeps, 1, 1000);
}

}  // namespace

void require_number(std::string_view what, double value) {
  if (is_sane(value)) return;
  throw InputError(
      fmt::format("{} is {}; give a finite number within {:g} of 0", what, value, kMaxMagnitude));
}

void require_numbers(std::string_view what, const std::vector<double>& values, std::size_t count) {
  if (values.size() != count) {
    throw InputError(fmt::format("{} has {} numbers; give {}", what, values.size(), count));
  }
  for (std::size_t index = 0; index < count; ++index) {
    if (!is_sane(values[index])) require_number(fmt::format("{}[{}]", what, index), values[index]);
  }
}

void require_action(const TrialStep& step, const LearnerOptions& options) {
  const bool own = step.action == kOwnControl && options.actions.empty();
  if (!own) {
    require_within("action", step.action, kKnownController,
                   static_cast<double>(options.actions.size()) - 1);
  }
  require_numbers("own_control", step.own_control, own ? options.control_ranges.size() : 0);
}

void validate(const LearnerOptions& options) {
  require_within("inputs", options.inputs, 1, kMaxInputs);
  require_within("discount", options.discount, 0, 0.999);
  if (!options.control_ranges.empty()) {
    if (!options.actions.empty() || options.method != LearningMethod::kBest ||
        options.steps == StepSize::kLeaps) {
      throw InputError(
          "control_ranges is only for the default method in small steps, with no actions listed; "
          "leave it out, or those");
    }
    require_within("the number of controls", static_cast<double>(options.control_ranges.size()), 1,
                   kMaxControls);
    return require_ranges("a control's", options.control_ranges);
  }
  require_within("the number of actions", static_cast<double>(options.actions.size()), 1,
                 kMaxActions);
  const std::size_t controls = options.actions.front().size();
  require_within("the length of an action", static_cast<double>(controls), 1, kMaxControls);
  for (std::size_t index = 0; index < options.actions.size(); ++index) {
    require_numbers(fmt::format("actions[{}]", index), options.actions[index], controls);
  }
  if (options.method != LearningMethod::kBest) validate(options.paper, options.inputs);
}

}  // namespace regait
