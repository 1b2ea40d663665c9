#pragma once

#include <memory>
#include <span>
#include <vector>

#include "regait/core/random.hpp"

namespace regait {

/// The covariance matrix adaptation evolution strategy, as in Hansen's "The CMA Evolution
/// Strategy: A Tutorial", with mirrored samples. It maximises: score what ask() gives, then tell().
class Cma {
 public:
  /// Starts as a round cloud of `step` about `mean`. `population` must be even and at least 4.
  Cma(const std::vector<double>& mean, double step, int population, Random random);
  Cma(Cma&&) noexcept;
  Cma& operator=(Cma&&) noexcept;
  ~Cma();

  std::vector<std::vector<double>> ask();
  void tell(std::span<const double> scores);

  [[nodiscard]] std::vector<double> mean() const;

  /// Overrides the size of the cloud for the next ask(). Noisy scores would shrink it too soon.
  void set_step(double step);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace regait
