#include "hybrid/gaussian_process.hpp"

#include <Eigen/Cholesky>
#include <cmath>

#include "hybrid/experience.hpp"

namespace regait {
namespace {

constexpr int kMaxCentres = 120;

/// A point whose variance the centres explain to within this needs no centre of its own.
constexpr double kExplained = 1e-5;

constexpr double kNoiseVariance = 0.002;
constexpr double kOutlierVariance = 0.02;
constexpr double kLeveragePower = 0.3;
constexpr int kReweightings = 3;

constexpr double kLongestLogOddsStep = 6;

Vector kernel(const Matrix& points, const Row& centre) {
  return squared_distances(points, centre).unaryExpr([](double squared) {
    const double distance = std::sqrt(3 * squared);
    return (1 + distance) * std::exp(-distance);
  });
}

Matrix inverse_transpose(const Matrix& lower) {
  return lower.triangularView<Eigen::Lower>()
      .solve(Matrix::Identity(lower.rows(), lower.rows()))
      .transpose();
}

/// The factored precision of the weights, given each sample's.
Eigen::LLT<Matrix> precision_of(const Matrix& features, const Vector& precisions,
                                double prior_variance) {
  Matrix precision = product(features.transpose(), precisions.asDiagonal() * features);
  precision.diagonal().array() += 1 / prior_variance;
  return Eigen::LLT<Matrix>(precision);
}

}  // namespace

KernelBasis::KernelBasis(const Matrix& points, Random& random) {
  Matrix factor(points.rows(), kMaxCentres);
  Vector unexplained = Vector::Ones(points.rows());
  std::vector<Eigen::Index> pivots;
  while (std::ssize(pivots) < kMaxCentres && unexplained.maxCoeff() > kExplained) {
    const Eigen::Index pivot =
        draw_index((unexplained.array() > kExplained).select(unexplained, 0), random);
    Vector column = kernel(points, points.row(pivot));
    for (Eigen::Index earlier = 0; earlier < std::ssize(pivots); ++earlier) {
      column -= factor(pivot, earlier) * factor.col(earlier);
    }
    column /= std::sqrt(unexplained[pivot]);
    unexplained -= column.cwiseAbs2();
    factor.col(std::ssize(pivots)) = column;
    pivots.push_back(pivot);
  }
  centres_ = points(pivots, Eigen::all);
  whitening_ = inverse_transpose(factor(pivots, Eigen::seqN(0, centres_.rows())));
}

Matrix KernelBasis::features(const Matrix& points) const {
  Matrix likeness(points.rows(), centres_.rows());
  for (Eigen::Index centre = 0; centre < centres_.rows(); ++centre) {
    likeness.col(centre) = kernel(points, centres_.row(centre));
  }
  return product(likeness, whitening_);
}

Vector WeightBelief::variances(const Matrix& features, double prior_variance) const {
  const Vector ones = Vector::Ones(features.cols());
  const Vector left_out = (1 - product(features.cwiseAbs2(), ones).array()).max(0);
  return product(product(features, spread).cwiseAbs2(), ones) + prior_variance * left_out;
}

void WeightBelief::perturb(double share, Eigen::Index outputs, Random& random) {
  Matrix draws(mean.rows(), outputs);
  for (double& draw : draws.reshaped()) draw = random.normal();
  mean.leftCols(outputs) += share * product(spread, draws);
}

Regression robust_regression(const Matrix& features, const Matrix& targets, Eigen::Index judged) {
  Regression fit;
  Vector precisions = Vector::Constant(features.rows(), 1 / kNoiseVariance);
  for (int pass = 1;; ++pass) {
    const Eigen::LLT<Matrix> precision = precision_of(features, precisions, 1);
    fit.weights.mean =
        precision.solve(product(features.transpose(), precisions.asDiagonal() * targets));
    fit.residuals = targets - product(features, fit.weights.mean);
    if (pass == kReweightings) {
      fit.weights.spread = inverse_transpose(precision.matrixL());
      break;
    }
    const Vector misfits = fit.residuals.leftCols(judged).rowwise().squaredNorm();
    precisions = (kNoiseVariance * (1 + misfits.array() / kOutlierVariance)).inverse();
  }
  const Vector leverages = fit.weights.variances(features, 0).cwiseProduct(precisions);
  fit.residuals.array().colwise() /= (1 - leverages.array()).max(0.01).pow(kLeveragePower);
  return fit;
}

WeightBelief logistic_regression(const Matrix& features, const Vector& labels, const Vector& counts,
                                 double prior_log_odds, double prior_variance, int newton_steps) {
  WeightBelief belief{Vector::Zero(features.cols()), {}};
  Eigen::LLT<Matrix> precision;
  for (int step = 0; step < newton_steps; ++step) {
    const Eigen::ArrayXd chances =
        (1 + (-prior_log_odds - product(features, belief.mean).array()).exp()).inverse();
    precision = precision_of(features, counts.array() * chances * (1 - chances), prior_variance);
    const Vector surprises = counts.array() * (labels.array() - chances);
    const Matrix change =
        precision.solve(product(features.transpose(), surprises) - belief.mean / prior_variance);
    belief.mean += change / std::max(1.0, product(features, change).cwiseAbs().maxCoeff() /
                                              kLongestLogOddsStep);
  }
  belief.spread = inverse_transpose(precision.matrixL());
  return belief;
}

}  // namespace regait
