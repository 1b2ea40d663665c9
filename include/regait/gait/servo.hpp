#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace regait {

/// A servo as its datasheet gives it. What is unset comes from the robot's scene, or is guessed.
struct ServoSheet {
  std::string name = {};
  std::optional<double> stall_torque_n_m = std::nullopt;
  std::optional<double> speed_rad_s = std::nullopt;  ///< with no load
  double dead_band_deg = 0.3;
  double delay_ms = 10;
  double play_deg = 0.5;

  bool operator==(const ServoSheet&) const = default;
};

inline constexpr double kNewtonMetresInAKgCm = 0.0980665;

std::vector<std::string> servo_preset_names();

/// Reads a name in any letter case, with or without its hyphens. Throws InputError with the
/// nearest one.
ServoSheet servo_preset(std::string_view name);

}  // namespace regait
