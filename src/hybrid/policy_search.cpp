// The default method has two ways to search. The first trial shows which one suits the plant.
#include "hybrid/policy_search.hpp"

#include <algorithm>

#include "hybrid/rule.hpp"
#include "hybrid/world.hpp"

namespace regait {
namespace {

constexpr Eigen::Index kFewestTellingSteps = 8;
constexpr double kSmallMove = 0.12;  ///< of an input's deviation
constexpr double kRateLikeness = 0.98;

/// Some input creeps, or has its own rate beside it.
bool moves_in_small_steps(const Trial& trial, int inputs) {
  const Eigen::Index steps = std::ssize(trial.steps) - 1;
  if (steps < kFewestTellingSteps) return false;
  Matrix states(steps + 1, inputs);
  for (Eigen::Index row = 0; row <= steps; ++row)
    states.row(row) = row_of(trial.steps[row].observation);
  const Matrix moves = states.bottomRows(steps) - states.topRows(steps);
  const Row deviations = deviations_of(states);
  for (int input = 0; input < inputs; ++input) {
    const double length = moves.col(input).norm();
    if (length == 0) continue;
    if (length < kSmallMove * deviations[input] * std::sqrt(steps)) return true;
    for (int rate = 0; rate < inputs; ++rate) {
      for (const Vector& rates :
           {Vector(states.col(rate).head(steps)), Vector(states.col(rate).tail(steps))}) {
        if (rate != input && moves.col(input).dot(rates) > kRateLikeness * length * rates.norm())
          return true;
      }
    }
  }
  return false;
}

}  // namespace

std::unique_ptr<PolicySearch> make_policy_search(const LearnerOptions& options,
                                                 const Trial& first_trial) {
  if (options.steps == StepSize::kLeaps) return make_anchor_search(options);
  if (options.actions.empty()) return make_network_search(options);
  // Anchors explore only after a failure, so they cannot improve a trial that only costs too much.
  const bool costly = total_reward(first_trial) < 0 && !failed(first_trial, options);
  const bool small = options.steps == StepSize::kSmall || costly ||
                     moves_in_small_steps(first_trial, options.inputs) ||
                     std::ssize(frame_of({&first_trial, 1}, options).moves) < options.inputs;
  // A network takes the known control for the listed action that is nearest to it.
  const bool listed = std::ranges::all_of(first_trial.steps, [&](const TrialStep& step) {
    return std::ranges::contains(options.actions, step.known_control);
  });
  return small && listed ? make_network_search(options) : make_anchor_search(options);
}

}  // namespace regait
