#pragma once

#include <array>
#include <vector>

#include "regait/biped/parameters.hpp"
#include "regait/terrain/terrain.hpp"

namespace regait {

/// Angles from the vertical. The roll and pitch planes move independently.
enum BipedAngle {
  kStanceRoll,   ///< theta
  kBodyRoll,     ///< phi
  kFreeRoll,     ///< psi
  kStancePitch,  ///< eta, positive when the foot is behind the hip
  kFreePitch,    ///< zeta
  kBipedAngles
};

using BipedVector = std::array<double, kBipedAngles>;

struct BipedState {
  BipedVector angle_rad{};
  BipedVector rate_rad_s{};
  double foot_x_m = 0;  ///< of the stance foot
  double time_s = 0;
};

struct BipedSample {
  BipedState state;
  double tip_height_m = 0;  ///< of the free foot above the floor
};

enum class SwingEnd {
  kLanded,
  kTripped,  ///< the free foot never left the floor
  kToppled,  ///< the stance leg passed 30 degrees
  kStalled,  ///< no landing for 3 s
};

/// The biped's nonlinear equations of motion under its PD controllers.
class BipedModel {
 public:
  /// Throws InputError if the parameters are invalid.
  explicit BipedModel(const BipedParameters& parameters = {}, Terrain terrain = {},
                      const BipedFaults& faults = {});

  /// At rest on one leg, as the paper's trials begin.
  [[nodiscard]] BipedState start(double stance_roll_rad, double stance_pitch_rad) const;

  /// In single support, with the free leg's pitch target at -gain x eta' + delta.
  [[nodiscard]] BipedVector acceleration_rad_s2(const BipedState& state, double gain_s) const;

  /// Moves `state` on until the free foot lands or the robot falls. `samples`, if given, gains
  /// the state after every time step.
  SwingEnd swing(BipedState& state, double gain_s,
                 std::vector<BipedSample>* samples = nullptr) const;

  /// The instant after a landing, when the legs have traded places.
  [[nodiscard]] BipedState exchanged(const BipedState& landed) const;

  [[nodiscard]] const BipedParameters& parameters() const { return parameters_; }
  [[nodiscard]] const Terrain& terrain() const { return terrain_; }

 private:
  BipedParameters parameters_;
  Terrain terrain_;
  BipedFaults faults_;
};

}  // namespace regait
