#include "hybrid/step_model.hpp"

#include <algorithm>
#include <cmath>

namespace regait {
namespace {

// The kernel's lengths.
constexpr double kStateLength = 3;
constexpr double kControlLength = 0.85;

// The edge between safe and falling is sharp, so the log odds get a wide prior.
constexpr double kPriorLogOdds = -3;
constexpr double kLogOddsVariance = 400;
constexpr double kModeration = 0.025;
constexpr int kNewtonSteps = 7;

// At full boldness.
constexpr double kMotionDraw = 0.4;
constexpr double kTerminationDraw = 0.08;
constexpr double kTerminationHope = 0.4;

// What the observation does not show, such as the ground ahead, appears as the errors of nearby
// stored steps. Particles replay those errors, and add a margin of noise.
constexpr std::size_t kNeighbours = 24;
constexpr double kNeighbourControlWeight = 1.1;
constexpr double kNeighbourRadius = 0.2;
constexpr double kReplayedError = 0.9;
constexpr double kMargin = 0.04;
constexpr double kMarginOfDoubt = 0.1;

std::vector<std::pair<double, Eigen::Index>> neighbours_of(const Matrix& states, const Row& state) {
  const Vector distances = squared_distances(states, state);
  std::vector<std::pair<double, Eigen::Index>> nearest(distances.size());
  for (Eigen::Index row = 0; row < distances.size(); ++row) nearest[row] = {distances[row], row};
  const auto end = nearest.begin() + static_cast<int>(std::min(kNeighbours, nearest.size()));
  std::ranges::partial_sort(nearest, end);
  nearest.erase(end, nearest.end());
  return nearest;
}

}  // namespace

StepModel::StepModel(const Experience& experience, double boldness, Random& random)
    : mean_state_(experience.mean_state),
      boldness_(boldness),
      survived_(experience.steps.where_terminated(false)),
      ended_(experience.steps.where_terminated(true)),
      basis_(points_of(experience.steps.states, experience.steps.controls), random) {
  const Eigen::Index inputs = mean_state_.size();
  if (survived_.size() > 0) mean_reward_ = survived_.rewards.mean();
  Matrix targets(survived_.size(), inputs + 1);
  targets << survived_.moves, survived_.rewards.array() - mean_reward_;
  motion_ = robust_regression(basis_.features(points_of(survived_.states, survived_.controls)),
                              targets, inputs);
  motion_.weights.perturb(kMotionDraw * boldness, inputs, random);
  if (ended_.size() == 0) return;
  const Steps& steps = experience.steps;
  termination_ = logistic_regression(basis_.features(points_of(steps.states, steps.controls)),
                                     steps.terminated, steps.counts, kPriorLogOdds,
                                     kLogOddsVariance, kNewtonSteps);
  termination_.perturb(kTerminationDraw * boldness, 1, random);
}

Matrix StepModel::points_of(const Matrix& states, const Matrix& controls) const {
  // Distances grow with the root of the number of inputs; the length is that for three.
  const double length =
      kStateLength * std::sqrt(std::max(1.0, static_cast<double>(states.cols()) / 3));
  Matrix points(states.rows(), states.cols() + controls.cols());
  points << (states.rowwise() - mean_state_) / length, controls / kControlLength;
  return points;
}

Vector StepModel::termination_chances(const Matrix& features) const {
  if (ended_.size() == 0) return Vector::Zero(features.rows());
  const Eigen::ArrayXd variances = termination_.variances(features, kLogOddsVariance);
  const Eigen::ArrayXd log_odds = kPriorLogOdds + product(features, termination_.mean).array() -
                                  kTerminationHope * boldness_ * variances.sqrt();
  return (1 + (-log_odds / (1 + kModeration * variances).sqrt()).exp()).inverse();
}

void StepModel::scatter(Forecast& forecast, const Row& control,
                        const std::vector<std::pair<double, Eigen::Index>>& neighbours,
                        Random& random) const {
  Vector weights(neighbours.size());
  for (Eigen::Index place = 0; place < weights.size(); ++place) {
    const auto [squared, row] = neighbours[place];
    const double control_gap = (survived_.controls.row(row) - control).squaredNorm();
    weights[place] =
        1 / (squared + kNeighbourControlWeight * control_gap + kNeighbourRadius * kNeighbourRadius);
  }
  // Evenly spaced quantiles of the weights: fewer particles serve than with independent draws.
  const Eigen::Index inputs = mean_state_.size();
  const double spacing = weights.sum() / kParticles;
  double passed = 0;
  for (Eigen::Index place = 0, particle = 0; place < weights.size(); ++place) {
    passed += weights[place];
    for (; particle < kParticles && (static_cast<double>(particle) + 0.5) * spacing < passed;
         ++particle) {
      forecast.next_states.row(particle) +=
          kReplayedError * motion_.residuals.row(neighbours[place].second).head(inputs);
    }
  }
  const double margin = kMargin + kMarginOfDoubt * std::sqrt(forecast.variance);
  for (int particle = 0; particle < kParticles; particle += 2) {
    for (Eigen::Index input = 0; input < inputs; ++input) {
      const double noise = margin * random.normal();
      forecast.next_states(particle, input) += noise;
      forecast.next_states(particle + 1, input) -= noise;
    }
  }
}

std::vector<Forecast> StepModel::forecast(const Matrix& states, const Matrix& controls,
                                          Random& random) const {
  const Eigen::Index each = controls.rows() / states.rows();
  Matrix repeated(controls.rows(), states.cols());
  for (Eigen::Index row = 0; row < controls.rows(); ++row)
    repeated.row(row) = states.row(row / each);
  const Matrix features = basis_.features(points_of(repeated, controls));
  const Matrix means = product(features, motion_.weights.mean);
  const Vector variances = motion_.weights.variances(features);
  const Vector chances = termination_chances(features);
  const double least_reward = survived_.size() > 0 ? survived_.rewards.minCoeff() : 0;
  const double most_reward = survived_.size() > 0 ? survived_.rewards.maxCoeff() : 0;

  std::vector<Forecast> forecasts;
  for (Eigen::Index state = 0; state < states.rows(); ++state) {
    const auto neighbours = neighbours_of(survived_.states, states.row(state));
    const double terminal_reward =
        ended_.size() > 0 ? ended_.rewards[nearest_row(ended_.states, states.row(state))] : 0;
    for (Eigen::Index row = state * each; row < (state + 1) * each; ++row) {
      forecasts.push_back(
          {.termination = chances[row],
           .terminal_reward = terminal_reward,
           .reward =
               std::clamp(mean_reward_ + means(row, states.cols()), least_reward, most_reward),
           .variance = variances[row],
           .next_states =
               (states.row(state) + means.row(row).head(states.cols())).replicate(kParticles, 1)});
      scatter(forecasts.back(), controls.row(row), neighbours, random);
    }
  }
  return forecasts;
}

}  // namespace regait
