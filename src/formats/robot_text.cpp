#include <fmt/format.h>

#include <algorithm>

#include "formats/toml_table.hpp"
#include "regait/formats/calibration_file.hpp"
#include "regait/formats/robot_file.hpp"

namespace regait {
namespace {

/// Only what differs from the preset, if there is one.
std::string servo_text(const ServoSheet& servo) {
  const bool has_preset = !servo.name.empty();
  const ServoSheet preset = has_preset ? servo_preset(servo.name) : ServoSheet();
  std::string text =
      has_preset ? fmt::format("name = {}\n", toml_quoted(servo.name))
                 : "# name = \"mg996r\"          # a preset; or give the datasheet's numbers:\n"
                   "# stall_torque_kg_cm = 11\n# seconds_per_60_deg = 0.14\n";
  for (const auto& [key, member] : {std::pair("stall_torque_n_m", &ServoSheet::stall_torque_n_m),
                                    {"speed_rad_s", &ServoSheet::speed_rad_s}}) {
    if (servo.*member && servo.*member != preset.*member)
      text += fmt::format("{} = {}\n", key, *(servo.*member));
  }
  for (const auto& [key, member] : {std::pair("dead_band_deg", &ServoSheet::dead_band_deg),
                                    {"delay_ms", &ServoSheet::delay_ms},
                                    {"play_deg", &ServoSheet::play_deg}}) {
    if (!has_preset || servo.*member != preset.*member)
      text += fmt::format("{} = {}\n", key, servo.*member);
  }
  return text;
}

std::string format_leg(const Leg& leg, const std::vector<std::string>& robot_damage) {
  std::vector<std::string> joints(leg.joints.size());
  std::ranges::transform(leg.joints, joints.begin(), toml_quoted);
  std::string text = fmt::format("\n[[leg]]\nname = {}\njoints = [{}]\n", toml_quoted(leg.name),
                                 fmt::join(joints, ", "));
  for (const LegMeasure& measure : kLegMeasures) {
    if (measure.required || leg.*measure.member != 0)
      text += fmt::format("{} = {}\n", measure.key, leg.*measure.member);
  }
  std::vector<std::string> kinds;
  for (const std::string& damage : robot_damage) {
    const std::size_t colon = damage.rfind(':');
    if (damage.substr(0, colon) == leg.name) kinds.push_back(toml_quoted(damage.substr(colon + 1)));
  }
  if (kinds.size() == 1) text += fmt::format("damage = {}\n", kinds.front());
  if (kinds.size() > 1) text += fmt::format("damage = [{}]\n", fmt::join(kinds, ", "));
  return text;
}

std::string format_hardware(const Robot& robot) {
  std::string text;
  if (robot.board != BoardSheet()) text += "\n[board]\n";
  if (robot.board.baud) text += fmt::format("baud = {}\n", *robot.board.baud);
  if (!robot.board.pca9685_clock_mhz.empty())
    text +=
        fmt::format("pca9685_clock_mhz = [{}]\n", fmt::join(robot.board.pca9685_clock_mhz, ", "));
  for (const Calibration& calibration : robot.calibrations) {
    text += fmt::format("\n[calibration.{}]\n", facts_of(calibration.kind).name);
    for (const JointCalibration& joint : calibration.joints)
      text += calibration_line(joint, calibration.kind) + "\n";
  }
  return text;
}

}  // namespace

std::string robot_text(const Robot& robot, const std::vector<std::string>& remarks) {
  std::string text;
  for (std::string remark : remarks) {
    std::ranges::replace_if(
        remark, [](unsigned char letter) { return letter < ' ' || letter > '~'; }, '?');
    text += fmt::format("# {}\n", remark);
  }
  text += fmt::format("\nformat = {}\nname = {}\nscene = {}\n", kRobotFormat,
                      toml_quoted(robot.name), toml_quoted(robot.scene));
  if (robot.contact_tolerance_mm != Robot().contact_tolerance_mm)
    text += fmt::format("contact_tolerance_mm = {}\n", robot.contact_tolerance_mm);
  if (robot.balance_margin_mm)
    text += fmt::format("balance_margin_mm = {}\n", *robot.balance_margin_mm);
  text += "\n# A torque or speed here replaces that of every joint in the scene.\n[servo]\n" +
          servo_text(robot.servo);
  text +=
      "\n# The legs as measured in the scene. The kinematic model uses the numbers; physics uses "
      "the scene.\n"
      "# The hip positions are those of the feet, which bear the weight.";
  for (const Leg& leg : robot.sound_legs()) text += format_leg(leg, robot.damage);
  return text + format_hardware(robot);
}

}  // namespace regait
