#pragma once

#include <string>
#include <string_view>

#include "regait/gait/robot.hpp"

namespace regait {

enum class DamageKind { kMissing, kLimp, kLocked, kThrow, kWeak, kShort };

struct Damage {
  int leg = 0;
  DamageKind kind = DamageKind::kMissing;
  double percent_left = 0;  ///< of the throw, strength or length
};

/// Reads "LEG:KIND", such as "left_rear:missing" or "0:throw=25%". Throws InputError.
Damage parse_damage(std::string_view text, const Robot& robot);

/// Reads the KIND alone.
Damage parse_leg_damage(std::string_view kind, int leg);

/// The text that parse_damage reads back, with the leg's name.
std::string to_string(const Damage& damage, const Robot& robot);

/// The robot that is left. Damage to one leg compounds.
Robot damaged(Robot robot, const Damage& damage);

}  // namespace regait
