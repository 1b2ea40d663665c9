#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "regait/gait/calibration.hpp"
#include "regait/gait/servo.hpp"

namespace regait {

inline constexpr int kMinLegs = 4;
inline constexpr int kMaxLegs = 8;
inline constexpr std::size_t kMaxNameBytes = 200;

/// One leg as measured with the robot standing on a level floor (Parker and Cyliax, Figure 1).
struct Leg {
  std::string name;
  double hip_forward_mm = 0;  ///< from the robot's balance point
  double hip_left_mm = 0;
  double hip_height_mm = 0;   ///< above the floor; 0 if not measured
  double throw_mm = 0;        ///< foot travel from full forward to full back
  double up_height_mm = 0;    ///< foot above the floor when full up
  double down_height_mm = 0;  ///< foot above the floor when full down
  double back_rate_mm_s = 0;
  double forward_rate_mm_s = 0;
  double up_rate_mm_s = 0;
  double down_rate_mm_s = 0;
  double play_mm = 0;  ///< travel lost each time the leg reverses
  bool bears_weight = true;
  std::vector<std::string> joints = {};  ///< in the robot's scene, from the hip outward

  bool operator==(const Leg&) const = default;
};

struct Robot {
  std::string name;
  std::vector<Leg> legs;
  /// A foot this near the floor touches it.
  double contact_tolerance_mm = 2;
  /// Within this distance of the edge of its support, the robot is marginally balanced.
  /// Unset: a tenth of the hips' mean distance from the balance point.
  std::optional<double> balance_margin_mm = std::nullopt;
  /// What has been done to the legs' measurements, each as "LEG:KIND".
  std::vector<std::string> damage = {};
  std::vector<Leg> undamaged_legs = {};  ///< empty while there is no damage

  /// For physics: an MJCF file, or if that is empty, a body is made from the measurements.
  std::filesystem::path scene = {};
  std::optional<double> mass_kg = std::nullopt;  ///< of such a made body; unset: guessed
  ServoSheet servo = {};

  std::vector<Calibration> calibrations = {};  ///< at most one of each kind
  BoardSheet board = {};
  bool built_in = false;  ///< so it has a nominal calibration

  [[nodiscard]] const std::vector<Leg>& sound_legs() const {
    return undamaged_legs.empty() ? legs : undamaged_legs;
  }

  bool operator==(const Robot&) const = default;
};

/// The valid range of one of a leg's numbers.
struct LegMeasure {
  std::string_view key;
  double Leg::* member;
  double low;
  double high;
  bool required;
};

inline constexpr double kMaxLengthMm = 1000;
inline constexpr double kMaxRateMmS = 2000;
inline constexpr double kMaxToleranceMm = 100;

inline constexpr std::array<LegMeasure, 11> kLegMeasures{{
    {"hip_forward_mm", &Leg::hip_forward_mm, -2 * kMaxLengthMm, 2 * kMaxLengthMm, true},
    {"hip_left_mm", &Leg::hip_left_mm, -2 * kMaxLengthMm, 2 * kMaxLengthMm, true},
    {"hip_height_mm", &Leg::hip_height_mm, 0, kMaxLengthMm, false},
    {"throw_mm", &Leg::throw_mm, 0, kMaxLengthMm, true},
    {"up_height_mm", &Leg::up_height_mm, 0, kMaxLengthMm, true},
    {"down_height_mm", &Leg::down_height_mm, 0, kMaxLengthMm, false},
    {"back_rate_mm_s", &Leg::back_rate_mm_s, 1, kMaxRateMmS, true},
    {"forward_rate_mm_s", &Leg::forward_rate_mm_s, 1, kMaxRateMmS, true},
    {"up_rate_mm_s", &Leg::up_rate_mm_s, 1, kMaxRateMmS, true},
    {"down_rate_mm_s", &Leg::down_rate_mm_s, 1, kMaxRateMmS, true},
    {"play_mm", &Leg::play_mm, 0, kMaxToleranceMm, true},
}};

/// Each of these throws InputError with the value seen and the valid range.
void validate_leg_count(std::size_t count);
void validate(const Leg& leg, std::span<const Leg> earlier_legs);
void validate(const Robot& robot);

/// Its name, and any damage.
std::string title_of(const Robot& robot);

std::vector<std::string> leg_names(const Robot& robot);

/// Leg by leg, from the hip outward. A leg known only by ruler has LEG_swing and LEG_lift.
std::vector<std::string> joint_names(const Robot& robot);

/// Null if the robot's file has none of this kind.
const Calibration* calibration_of(const Robot& robot, ServoKind kind);

/// The leg with this name, or else with this index. Throws InputError with the nearest name.
int find_leg(const Robot& robot, std::string_view name_or_index);

/// `leg` with its four rates times `factor`, kept within their valid range.
Leg with_rates_scaled(Leg leg, double factor);

}  // namespace regait
