#include "hybrid/experience.hpp"

#include <map>

namespace regait {
namespace {

constexpr int kMaxAnchors = 200;
constexpr double kAnchorSpacing = 0.01;

constexpr std::size_t kStarts = 32;

/// Kept for each anchor, action and outcome.
constexpr std::size_t kStepsOfAKind = 6;

/// In the user's units. `actions` receives each step's action.
Steps steps_of(std::span<const Trial> trials, const LearnerOptions& options,
               std::vector<int>& actions) {
  Eigen::Index count = 0;
  for (const Trial& trial : trials) count += std::ssize(trial.steps);
  const Matrix states = Matrix::Zero(count, options.inputs);
  const Matrix controls(count, options.actions[0].size());
  Steps steps{
      states,       controls, controls, states, Vector(count), Vector(count), Vector::Ones(count),
      Vector(count)};
  Eigen::Index row = 0;
  for (const Trial& trial : trials) {
    for (const TrialStep& step : trial.steps) {
      const bool terminated = terminates(step, trial);
      steps.states.row(row) = row_of(step.observation);
      steps.controls.row(row) = row_of(control_of(step, options));
      steps.known_controls.row(row) = row_of(step.known_control);
      if (!terminated) {
        steps.moves.row(row) = row_of(observation_after(step, trial)) - steps.states.row(row);
      }
      steps.rewards[row] = step.reward;
      steps.terminated[row] = terminated ? 1 : 0;
      steps.trial_lengths[row++] = static_cast<double>(trial.steps.size());
      actions.push_back(step.action);
    }
  }
  return steps;
}

/// Where the actions all agree, the known controller shows how large a change is.
Row control_scales_of(const Matrix& actions, const Steps& steps) {
  const Row range = actions.colwise().maxCoeff() - actions.colwise().minCoeff();
  const Row gap = (steps.known_controls.rowwise() - actions.row(0)).cwiseAbs().colwise().maxCoeff();
  return (range.array() > 0).select(range, (gap.array() > 0).select(gap, 1));
}

/// Draws each anchor in proportion to its squared distance from the earlier ones (Arthur and
/// Vassilvitskii's k-means++ seeding). `cells` receives each state's nearest anchor.
Matrix anchors_among(const Matrix& states, Random& random, Eigen::VectorXi& cells) {
  Matrix anchors = states.topRows(1);
  Vector gaps = squared_distances(states, states.row(0));
  cells.setZero(states.rows());
  while (anchors.rows() < kMaxAnchors && gaps.maxCoeff() > kAnchorSpacing * kAnchorSpacing) {
    const Row anchor = states.row(
        draw_index((gaps.array() > kAnchorSpacing * kAnchorSpacing).select(gaps, 0), random));
    const Vector distances = squared_distances(states, anchor);
    cells = (distances.array() < gaps.array()).select(static_cast<int>(anchors.rows()), cells);
    gaps = gaps.cwiseMin(distances);
    append_row(anchors, anchor);
  }
  return anchors;
}

Steps thinned(Steps steps, const Eigen::VectorXi& cells, const std::vector<int>& actions) {
  std::map<std::tuple<int, int, double>, std::vector<Eigen::Index>> kinds;
  for (Eigen::Index row = 0; row < steps.size(); ++row) {
    kinds[{cells[row], actions[row], steps.terminated[row]}].push_back(row);
  }
  std::vector<Eigen::Index> kept;
  for (const auto& [kind, rows] : kinds) {
    const std::size_t count = std::min(rows.size(), kStepsOfAKind);
    for (std::size_t pick = 1; pick <= count; ++pick) {
      kept.push_back(rows[pick * rows.size() / count - 1]);
      steps.counts[kept.back()] = static_cast<double>(rows.size()) / static_cast<double>(count);
    }
  }
  return steps.rows(kept);
}

}  // namespace

Steps Steps::rows(const std::vector<Eigen::Index>& kept) const {
  return {states(kept, Eigen::all),
          controls(kept, Eigen::all),
          known_controls(kept, Eigen::all),
          moves(kept, Eigen::all),
          rewards(kept),
          terminated(kept),
          counts(kept),
          trial_lengths(kept)};
}

Steps Steps::where_terminated(bool wanted) const {
  std::vector<Eigen::Index> kept;
  for (Eigen::Index row = 0; row < size(); ++row) {
    if ((terminated[row] != 0) == wanted) kept.push_back(row);
  }
  return rows(kept);
}

Eigen::Index draw_index(const Vector& weights, Random& random) {
  double left = random.unit() * weights.sum();
  Eigen::Index drawn = 0;
  for (Eigen::Index index = 0; index < weights.size() && left >= 0; ++index) {
    if (weights[index] > 0) drawn = index;
    left -= weights[index];
  }
  return drawn;
}

Experience experience_of(std::span<const Trial> trials, const LearnerOptions& options,
                         Random& random) {
  std::vector<int> taken;
  Steps steps = steps_of(trials, options, taken);
  Matrix actions;
  for (const Control& action : options.actions) append_row(actions, row_of(action));

  const Row input_scales = deviations_of(steps.states);
  const Row control_scales = control_scales_of(actions, steps);
  for (Matrix* inputs : {&steps.states, &steps.moves})
    inputs->array().rowwise() /= input_scales.array();
  for (Matrix* controls : {&steps.controls, &steps.known_controls, &actions}) {
    controls->array().rowwise() /= control_scales.array();
  }
  Eigen::VectorXi cells;
  Experience experience{{input_scales.begin(), input_scales.end()},
                        steps.states.colwise().mean(),
                        actions,
                        anchors_among(steps.states, random, cells),
                        {},
                        {},
                        options.discount};
  for (const Trial& trial : trials.last(std::min(trials.size(), kStarts))) {
    append_row(experience.starts,
               row_of(trial.steps.front().observation).cwiseQuotient(input_scales));
  }
  experience.steps = thinned(std::move(steps), cells, taken);
  return experience;
}

}  // namespace regait
