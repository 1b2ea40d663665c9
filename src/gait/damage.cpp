#include "regait/gait/damage.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "regait/core/error.hpp"
#include "regait/core/text.hpp"

namespace regait {
namespace {

/// In the order of DamageKind.
std::vector<std::string> kind_names() {
  return {"missing", "limp", "locked", "throw", "weak", "short"};
}

bool takes_percent(DamageKind kind) { return kind >= DamageKind::kThrow; }

/// Without its sign, "0.5" could mean a half or half a percent.
double parse_percent(std::string_view text, const std::string& kind) {
  const std::optional<double> percent =
      text.ends_with('%') ? parse_number(text.substr(0, text.size() - 1)) : std::nullopt;
  if (!percent || *percent < 0 || *percent > 100) {
    throw InputError(
        fmt::format("{0} needs the share that is left, 0% to 100%, as in {0}=25%", kind));
  }
  return *percent;
}

void lock(Leg& leg) {
  leg.throw_mm = 0;
  leg.up_height_mm = leg.down_height_mm;
}

/// A shorter leg turns through the same angles, so all its travel shrinks, and its foot hangs
/// above the floor by the length that it lost.
void shorten(Leg& leg, double share) {
  if (leg.hip_height_mm == 0) {
    throw InputError(fmt::format(
        "'short' needs to know how long leg {} is; add its hip_height_mm to the robot file",
        in_quotes(leg.name)));
  }
  const auto raised_mm = [&](double height_mm) {
    return leg.hip_height_mm - share * (leg.hip_height_mm - height_mm);
  };
  leg.up_height_mm = raised_mm(leg.up_height_mm);
  leg.down_height_mm = raised_mm(leg.down_height_mm);
  leg.throw_mm *= share;
  leg.play_mm *= share;
  leg = with_rates_scaled(leg, share);
}

}  // namespace

Damage parse_leg_damage(std::string_view kind, int leg) {
  const std::size_t equals = kind.find('=');
  const int index = index_of_name(kind.substr(0, equals), kind_names(), "damage");
  Damage damage{.leg = leg, .kind = static_cast<DamageKind>(index)};
  const bool has_amount = equals != std::string_view::npos;
  if (takes_percent(damage.kind)) {
    damage.percent_left =
        parse_percent(has_amount ? trimmed(kind.substr(equals + 1)) : "", kind_names()[index]);
  } else if (has_amount) {
    throw InputError(fmt::format("{} takes no amount; leave out the '='", kind_names()[index]));
  }
  return damage;
}

Damage parse_damage(std::string_view text, const Robot& robot) {
  try {
    const std::size_t colon = text.rfind(':');
    if (colon == std::string_view::npos) {
      throw InputError("write LEG:KIND, as in 0:missing or 0:throw=25%");
    }
    return parse_leg_damage(text.substr(colon + 1), find_leg(robot, text.substr(0, colon)));
  } catch (const InputError& error) {
    throw InputError(fmt::format("damage {}: {}", in_quotes(text), error.what()));
  }
}

std::string to_string(const Damage& damage, const Robot& robot) {
  const std::string text =
      robot.legs.at(damage.leg).name + ":" + kind_names()[static_cast<int>(damage.kind)];
  return takes_percent(damage.kind) ? fmt::format("{}={}%", text, damage.percent_left) : text;
}

Robot damaged(Robot robot, const Damage& damage) {
  if (robot.undamaged_legs.empty()) robot.undamaged_legs = robot.legs;
  Leg& leg = robot.legs.at(damage.leg);
  const double share = damage.percent_left / 100;
  switch (damage.kind) {
    case DamageKind::kMissing:
    case DamageKind::kLimp:
      leg.bears_weight = false;
      break;
    case DamageKind::kLocked:
      lock(leg);
      break;
    case DamageKind::kThrow:
      leg.throw_mm *= share;
      break;
    case DamageKind::kWeak:
      leg = with_rates_scaled(leg, share);
      break;
    case DamageKind::kShort:
      shorten(leg, share);
      break;
  }
  // No strength or no length leaves nothing to stand on.
  if (damage.kind >= DamageKind::kWeak && share == 0) leg.bears_weight = false;
  robot.damage.push_back(to_string(damage, robot));
  return robot;
}

}  // namespace regait
