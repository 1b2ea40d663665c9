#pragma once

#include <map>
#include <string>

#include "regait/core/units.hpp"

/// The units of a trial's readings, whether typed or printed by a command.
namespace regait {

inline constexpr double kMaxTurnDeg = 3600;

using UnitFactors = std::map<std::string, double, std::less<>>;

/// Metres per unit.
inline UnitFactors make_length_units() {
  return {{"m", 1},           {"metre", 1},   {"metres", 1},    {"meter", 1},     {"meters", 1},
          {"cm", 0.01},       {"mm", 0.001},  {"in", 0.0254},   {"\"", 0.0254},   {"inch", 0.0254},
          {"inches", 0.0254}, {"ft", 0.3048}, {"foot", 0.3048}, {"feet", 0.3048}, {"'", 0.3048}};
}

/// Degrees per unit.
inline UnitFactors make_angle_units() {
  return {{"°", 1},
          {"deg", 1},
          {"degree", 1},
          {"degrees", 1},
          {"rad", 1 / kDegreeRad},
          {"radians", 1 / kDegreeRad}};
}

}  // namespace regait
