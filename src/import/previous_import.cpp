#include "import/previous_import.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "formats/durable_io.hpp"
#include "import/joint_matching.hpp"
#include "physics/scene.hpp"
#include "regait/core/error.hpp"
#include "regait/core/text.hpp"
#include "regait/formats/calibration_file.hpp"
#include "regait/formats/robot_file.hpp"
#include "regait/gait/damage.hpp"

namespace regait {
namespace {

using JointMatches = std::map<std::string, JointMatch>;

void note_kept(const std::string& setting, Notes& notes) {
  notes.repair("kept settings of the earlier robot.toml", "edit robot.toml", setting);
}

/// None if the previous scene cannot be read, since its zeros and signs are then unknown.
JointMatches match_previous_joints(Robot previous, const Body& body) {
  previous.legs = previous.sound_legs();
  previous.damage.clear();
  try {
    return match_joints(body_for(previous), body);
  } catch (const InputError&) {
    return {};
  }
}

/// Returns the lines that no longer hold, as comments.
std::string carry_over_calibration(const Calibration& previous, const JointMatches& matches,
                                   Robot& robot, Notes& notes) {
  const std::string block = fmt::format("[calibration.{}]", facts_of(previous.kind).name);
  Calibration kept{previous.kind};
  std::string comments;
  for (JointCalibration joint : previous.joints) {
    const auto match = matches.find(joint.joint);
    if (match != matches.end() && match->second.has_same_angles) {
      joint.joint = match->second.joint;
      kept.joints.push_back(joint);
      continue;
    }
    comments += fmt::format("# {}\n", calibration_line(joint, previous.kind));
    notes.repair(
        fmt::format("commented out the {} lines of joints {}", block,
                    match == matches.end() ? "that cannot be matched to the earlier scene.xml"
                                           : "whose zero or sign has changed"),
        "run 'regait calibrate', which asks only about those", joint.joint);
  }
  if (!kept.joints.empty()) {
    robot.calibrations.push_back(kept);
    note_kept(block, notes);
  }
  if (comments.empty()) return {};
  return fmt::format(
      "\n# From the earlier {}. These joints have changed; calibrate them again.\n{}", block,
      comments);
}

/// Legs are named by where they stand, so --forward renames them, and the joints are asked first.
std::optional<int> find_same_leg(const Leg& previous, const JointMatches& matches,
                                 const Robot& robot) {
  for (const std::string& joint : previous.joints) {
    if (const auto match = matches.find(joint); match != matches.end())
      return match->second.leg_index;
  }
  auto found = std::ranges::find(robot.legs, previous.joints, &Leg::joints);
  if (found == robot.legs.end()) found = std::ranges::find(robot.legs, previous.name, &Leg::name);
  if (found == robot.legs.end()) return std::nullopt;
  return static_cast<int>(found - robot.legs.begin());
}

void carry_over_damage(const Robot& previous, const JointMatches& matches, Robot& robot,
                       Notes& notes) {
  for (const std::string& text : previous.damage) {
    Damage damage = parse_damage(text, previous);
    const std::optional<int> leg_index = find_same_leg(previous.legs[damage.leg], matches, robot);
    if (!leg_index) {
      notes.repair("dropped damage of the earlier robot.toml whose leg is gone",
                   "add damage to the right [[leg]] in robot.toml", text);
      continue;
    }
    damage.leg = *leg_index;
    robot = damaged(robot, damage);
    note_kept("damage " + robot.damage.back(), notes);
  }
}

}  // namespace

std::string add_checksum(const std::string& robot_text, const std::string& scene_text) {
  return fmt::format("# Checksum {}, by which the next import detects edits.\n{}",
                     digest(robot_text + scene_text), robot_text);
}

std::optional<PreviousImport> load_edited_import(const std::filesystem::path& directory) {
  if (directory.empty()) return std::nullopt;
  const std::filesystem::path file = directory / "robot.toml";
  PreviousImport previous{read_bytes(file), read_bytes(directory / "scene.xml")};
  const std::string& text = previous.robot_text;
  std::error_code ignored;
  if (text.empty() && std::filesystem::exists(file, ignored) &&
      !std::filesystem::is_empty(file, ignored)) {
    throw InputError(fmt::format(
        "{}: cannot be read, and may hold a calibration; make it readable, or remove it",
        file.string()));
  }
  if (text.empty() || text == add_checksum(text.substr(text.find('\n') + 1), previous.scene_text))
    return std::nullopt;
  try {
    previous.robot = load_robot(file.string());
  } catch (const InputError& error) {
    previous.error = error.what();
  }
  return previous;
}

ServoSheet choose_servo(const ServoSheet& requested, const std::optional<PreviousImport>& previous,
                        Notes& notes) {
  if (!previous || !previous->robot) return requested;
  const ServoSheet& servo = previous->robot->servo;
  if (servo == requested || (!requested.name.empty() && requested.name != servo.name))
    return requested;
  note_kept("[servo]", notes);
  return servo;
}

std::string carry_over(const Robot& previous, Robot robot, const Body& body,
                       const std::vector<std::string>& remarks, Notes& notes) {
  const JointMatches matches = match_previous_joints(previous, body);
  std::string comments;
  for (const Calibration& calibration : previous.calibrations)
    comments += carry_over_calibration(calibration, matches, robot, notes);
  carry_over_damage(previous, matches, robot, notes);
  const auto keep = [&](auto Robot::* member, const char* setting) {
    if (robot.*member == previous.*member) return;
    robot.*member = previous.*member;
    note_kept(setting, notes);
  };
  keep(&Robot::board, "[board]");
  keep(&Robot::contact_tolerance_mm, "contact_tolerance_mm");
  keep(&Robot::balance_margin_mm, "balance_margin_mm");
  std::string text = robot_text(robot, remarks) + comments;
  try {
    parse_robot(text, "the new robot.toml");
  } catch (const InputError& error) {
    throw InputError(fmt::format(
        "the settings of the earlier robot.toml do not fit this robot; choose another --out ({})",
        error.what()));
  }
  return text;
}

}  // namespace regait
