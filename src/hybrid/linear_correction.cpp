#include "hybrid/linear_correction.hpp"

#include <Eigen/Cholesky>
#include <limits>

namespace regait {
namespace {

/// The best of many more draws is one that exploits the model.
constexpr int kDraws = 7;
constexpr double kDrawSpread = 0.16;
constexpr double kRidge = 0.05;

Matrix terms_of(const Matrix& states, const Row& mean_state) {
  Matrix terms(states.rows(), states.cols() + 1);
  terms << Vector::Ones(states.rows()), states.rowwise() - mean_state;
  return terms;
}

/// Least squares for the corrections that were made, in which the longest trials count for most.
Matrix typical_gains(const Experience& experience) {
  const Steps& steps = experience.steps;
  const Vector weights = steps.counts.cwiseProduct(steps.trial_lengths.cwiseAbs2().cwiseAbs2());
  const Matrix terms = terms_of(steps.states, experience.mean_state);
  const Matrix weighted = (weights / weights.sum()).asDiagonal() * terms;
  Matrix normal = product(weighted.transpose(), terms);
  normal.diagonal().array() += kRidge;
  return normal.llt().solve(product(weighted.transpose(), steps.controls - steps.known_controls));
}

}  // namespace

Matrix linear_correction(const Experience& experience, const Planner& planner, Random& random) {
  const Matrix typical = typical_gains(experience);
  const Matrix terms = terms_of(planner.anchors(), experience.mean_state);
  Matrix best = Matrix::Zero(terms.rows(), experience.actions.rows());
  double best_value = -std::numeric_limits<double>::infinity();
  for (int draw = 0; draw < kDraws; ++draw) {
    Matrix gains = typical;
    for (double& gain : gains.reshaped()) gain += kDrawSpread * random.normal();
    const Matrix corrections = product(terms, gains);
    const Matrix wanted = planner.known_controls() + corrections;
    // The option nearest to the wanted control wins, and the known controller wins a tie.
    Matrix advantages(best.rows(), best.cols());
    for (Eigen::Index action = 0; action < advantages.cols(); ++action) {
      advantages.col(action) = corrections.rowwise().squaredNorm() -
                               squared_distances(wanted, experience.actions.row(action));
    }
    advantages.array() -= 1e-9;

    const double value = planner.value_of(advantages);
    if (value > best_value) {
      best_value = value;
      best = std::move(advantages);
    }
  }
  return best;
}

}  // namespace regait
