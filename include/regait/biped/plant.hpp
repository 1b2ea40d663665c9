#pragma once

#include "regait/biped/dynamics.hpp"
#include "regait/hybrid/learner.hpp"
#include "regait/hybrid/plant.hpp"

namespace regait {

/// The paper calls a trial a success if it lasts more than 100 steps.
inline constexpr int kBipedTrialSteps = 101;

/// The paper's five actions, as multiples of the linear controller's gain.
inline constexpr std::array kGainMultiples{0.0, 0.5, 1.0, 1.5, 2.0};

enum class BipedReward {
  kFalls,  ///< the paper's: -1 for a fall
  /// Where there is ground to cross, also a little for each stride, and -1 for not crossing in
  /// time.
  kFallsAndProgress,
};

/// The biped as the paper's learners see it. A step is one stride, the observation is
/// (eta, eta', theta') of the new stance leg, and the control is the gain k in seconds.
class BipedPlant final : public Plant {
 public:
  explicit BipedPlant(BipedModel model, BipedReward reward = BipedReward::kFalls);

  Observation reset(std::uint64_t seed) override;
  Feedback step(const Control& control) override;

  /// From now on, `samples` holds each time step of the latest trial; nullptr stops that.
  void record_into(std::vector<BipedSample>* samples) { samples_ = samples; }

  /// Where the stance foot stood at the start and after each leg exchange of this trial.
  [[nodiscard]] const std::vector<double>& footprints_m() const { return footprints_m_; }
  [[nodiscard]] int steps() const { return static_cast<int>(footprints_m_.size()) - 1; }

  /// 101 on the paper's slope, and more in proportion where the route is longer or climbs more.
  [[nodiscard]] int step_limit() const { return step_limit_; }

  /// The trial ran its full length without a fall: the paper's rule.
  [[nodiscard]] bool stayed_up() const { return steps() >= step_limit_; }

  /// It also passed the last change in the floor's height.
  [[nodiscard]] bool crossed() const;

  [[nodiscard]] const BipedModel& model() const { return model_; }

 private:
  [[nodiscard]] Observation observation() const;

  BipedModel model_;
  BipedReward reward_;
  int step_limit_;
  BipedState state_;
  std::vector<double> footprints_m_{0};
  std::vector<BipedSample>* samples_ = nullptr;
};

/// Holds the gain at `multiple` x A. The paper's linear controller has multiple = 1.
Controller constant_gain(const BipedParameters& parameters, double multiple = 1);

/// The paper's three inputs and five gains, 0 to 2A, with our ranges for its CMAC.
LearnerOptions biped_learner_options(const BipedParameters& parameters, LearningMethod method);

}  // namespace regait
