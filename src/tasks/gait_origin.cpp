#include "tasks/gait_origin.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "regait/core/text.hpp"
#include "regait/formats/files.hpp"

namespace regait {

std::string compute_robot_digest(const Robot& robot) {
  constexpr std::size_t kMaxSceneBytes = std::size_t{256} << 20U;
  const ServoSheet& servo = robot.servo;
  std::vector<double> numbers{robot.mass_kg.value_or(0),
                              servo.stall_torque_n_m.value_or(0),
                              servo.speed_rad_s.value_or(0),
                              servo.dead_band_deg,
                              servo.delay_ms,
                              servo.play_deg};
  for (const Leg& leg : robot.sound_legs()) {
    for (const LegMeasure& measure : kLegMeasures) numbers.push_back(leg.*measure.member);
  }
  return digest(
      fmt::format("{} {}", fmt::join(numbers, " "),
                  robot.scene.empty() ? "" : read_text_file(robot.scene, kMaxSceneBytes)));
}

std::vector<std::string> find_omitted_damage(const GaitOrigin& origin, const Robot& robot) {
  const auto strip_amount = [](const std::string& damage) {
    return folded(damage.substr(0, damage.find('=', damage.rfind(':'))));
  };
  std::vector<std::string> omitted = origin.damage;
  std::erase_if(omitted, [&](const std::string& damage) {
    return std::ranges::contains(robot.damage, strip_amount(damage), strip_amount);
  });
  return omitted;
}

}  // namespace regait
