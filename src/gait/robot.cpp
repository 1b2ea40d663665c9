#include "regait/gait/robot.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "regait/core/error.hpp"
#include "regait/core/text.hpp"

namespace regait {
namespace {

void require_distinct(const Leg& first, const Leg& second) {
  if (folded(first.name) == folded(second.name)) {
    throw InputError(fmt::format("two legs are named {}; rename one", in_quotes(second.name)));
  }
  if (first.hip_forward_mm == second.hip_forward_mm && first.hip_left_mm == second.hip_left_mm) {
    throw InputError(fmt::format(
        "legs {} and {} have their hips in the same place; hips behind or to the right of the "
        "balance point take a minus sign",
        in_quotes(first.name), in_quotes(second.name)));
  }
}

void validate_name(std::string_view name) {
  if (trimmed(name).empty() || name.size() > kMaxNameBytes || has_control_characters(name)) {
    throw InputError(fmt::format("the name {} cannot be used; give one line of 1 to {} bytes",
                                 in_quotes(name), kMaxNameBytes));
  }
}

}  // namespace

void validate_leg_count(std::size_t count) {
  if (count >= kMinLegs && count <= kMaxLegs) return;
  throw InputError(fmt::format("the robot has {} legs; give {} to {}", count, kMinLegs, kMaxLegs));
}

void validate(const Leg& leg, std::span<const Leg> earlier_legs) {
  validate_name(leg.name);
  for (const LegMeasure& measure : kLegMeasures) {
    require_within(fmt::format("{} of leg {}", measure.key, in_quotes(leg.name)),
                   leg.*measure.member, measure.low, measure.high);
  }
  if (leg.up_height_mm < leg.down_height_mm) {
    throw InputError(
        fmt::format("up_height_mm of leg {} is {}, below its down_height_mm; give {} to {}",
                    in_quotes(leg.name), leg.up_height_mm, leg.down_height_mm, kMaxLengthMm));
  }
  for (const Leg& earlier : earlier_legs) require_distinct(earlier, leg);
}

void validate(const Robot& robot) {
  validate_name(robot.name);
  validate_leg_count(robot.legs.size());
  require_within("contact_tolerance_mm", robot.contact_tolerance_mm, 0, kMaxToleranceMm);
  require_within("balance_margin_mm", robot.balance_margin_mm.value_or(0), 0, kMaxLengthMm);
  for (std::size_t index = 0; index < robot.legs.size(); ++index) {
    validate(robot.legs[index], std::span(robot.legs).first(index));
  }
}

std::string title_of(const Robot& robot) {
  if (robot.damage.empty()) return robot.name;
  return fmt::format("{} with {}", robot.name, fmt::join(robot.damage, ", "));
}

std::vector<std::string> joint_names(const Robot& robot) {
  std::vector<std::string> names;
  for (const Leg& leg : robot.legs) {
    if (leg.joints.empty()) names.insert(names.end(), {leg.name + "_swing", leg.name + "_lift"});
    names.append_range(leg.joints);
  }
  return names;
}

const Calibration* calibration_of(const Robot& robot, ServoKind kind) {
  const auto found = std::ranges::find(robot.calibrations, kind, &Calibration::kind);
  return found == robot.calibrations.end() ? nullptr : &*found;
}

std::vector<std::string> leg_names(const Robot& robot) {
  std::vector<std::string> names;
  names.reserve(robot.legs.size());
  for (const Leg& leg : robot.legs) names.push_back(leg.name);
  return names;
}

int find_leg(const Robot& robot, std::string_view name_or_index) {
  const std::vector<std::string> names = leg_names(robot);
  const std::string typed = folded(name_or_index);
  const bool is_name = std::ranges::contains(names, typed, folded);
  const std::optional<double> number = parse_number(name_or_index);
  if (is_name || !number) return index_of_name(name_or_index, names, "leg");
  const int count = static_cast<int>(names.size());
  for (int leg = 0; leg < count; ++leg) {
    if (*number == leg) return leg;
  }
  throw InputError(fmt::format("there is no leg {}; give 0 ({}) to {} ({}), or a name", *number,
                               names.front(), count - 1, names.back()));
}

Leg with_rates_scaled(Leg leg, double factor) {
  for (double* rate_mm_s :
       {&leg.back_rate_mm_s, &leg.forward_rate_mm_s, &leg.up_rate_mm_s, &leg.down_rate_mm_s}) {
    *rate_mm_s = std::clamp(*rate_mm_s * factor, 1.0, kMaxRateMmS);
  }
  return leg;
}

}  // namespace regait
