#pragma once

#include <array>

#include "hybrid/experience.hpp"
#include "hybrid/gaussian_process.hpp"

namespace regait {

inline constexpr int kParticles = 4;

/// What may come of one control in one state.
struct Forecast {
  double termination = 0;  ///< its chance
  double terminal_reward = 0;
  double reward = 0;    ///< if the trial goes on
  double variance = 0;  ///< of the model's own knowledge of the next state: 0 known, 1 unknown
  Matrix next_states;   ///< kParticles of them, equally likely
};

/// One step of the plant, learned from the stored steps.
class StepModel {
 public:
  /// `boldness` runs from 0, the best guess, to 1, a hopeful draw from what the data allow.
  StepModel(const Experience& experience, double boldness, Random& random);

  /// `controls` has equally many rows for each row of `states`, and each gets a forecast.
  [[nodiscard]] std::vector<Forecast> forecast(const Matrix& states, const Matrix& controls,
                                               Random& random) const;

 private:
  [[nodiscard]] Matrix points_of(const Matrix& states, const Matrix& controls) const;
  [[nodiscard]] Vector termination_chances(const Matrix& features) const;
  void scatter(Forecast& forecast, const Row& control,
               const std::vector<std::pair<double, Eigen::Index>>& neighbours,
               Random& random) const;

  Row mean_state_;
  double boldness_;
  Steps survived_;
  Steps ended_;
  KernelBasis basis_;
  double mean_reward_ = 0;
  Regression motion_;  ///< the move, then the reward
  WeightBelief termination_;
};

}  // namespace regait
