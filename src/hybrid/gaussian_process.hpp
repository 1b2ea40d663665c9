#pragma once

#include "hybrid/matrix.hpp"
#include "regait/core/random.hpp"

/// Sparse Gaussian processes, as Bayesian linear models on a small basis. See Rasmussen and
/// Williams, "Gaussian Processes for Machine Learning", chapters 2, 3 and 8.
namespace regait {

/// Features whose dot products approximate a Matern 3/2 kernel of unit length and height.
class KernelBasis {
 public:
  /// Picks its centres among `points` by randomly pivoted Cholesky (Chen et al., 2022).
  KernelBasis(const Matrix& points, Random& random);

  [[nodiscard]] Matrix features(const Matrix& points) const;

 private:
  Matrix centres_;
  Matrix whitening_;
};

/// A normal belief about the weights of the features, for each of several outputs.
struct WeightBelief {
  Matrix mean;
  Matrix spread;  ///< the covariance is spread x spread^T

  /// Of the prediction for each row of `features`, counting what the basis leaves out.
  [[nodiscard]] Vector variances(const Matrix& features, double prior_variance = 1) const;

  /// Moves the mean by `share` of a draw from the belief: Thompson sampling, tempered.
  void perturb(double share, Eigen::Index outputs, Random& random);
};

struct Regression {
  WeightBelief weights;
  Matrix residuals;  ///< enlarged toward what leaving each sample out would give
};

/// Samples that fit badly in their first `judged` outputs count for less, so that a jump in the
/// plant, such as a change of slope, does not bend the model everywhere else.
Regression robust_regression(const Matrix& features, const Matrix& targets, Eigen::Index judged);

/// Laplace's approximation for the log odds of `labels` (1 or 0), each seen `counts` times.
WeightBelief logistic_regression(const Matrix& features, const Vector& labels, const Vector& counts,
                                 double prior_log_odds, double prior_variance, int newton_steps);

}  // namespace regait
