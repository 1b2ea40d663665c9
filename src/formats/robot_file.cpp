#include "regait/formats/robot_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <numbers>

#include "core/embedded.hpp"
#include "formats/calibration_toml.hpp"
#include "formats/file_transaction.hpp"
#include "regait/core/text.hpp"
#include "regait/formats/files.hpp"
#include "regait/gait/balance.hpp"
#include "regait/gait/damage.hpp"

namespace regait {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> top_keys() {
  return {"format",
          "name",
          "contact_tolerance_mm",
          "balance_margin_mm",
          "scene",
          "mass_kg",
          "servo",
          "every_leg",
          "leg",
          "calibration",
          "board"};
}

std::vector<std::string> with_measures(std::vector<std::string> keys) {
  for (const LegMeasure& measure : kLegMeasures) keys.emplace_back(measure.key);
  return keys;
}

/// `damage` is one kind, or a list of them.
void apply_marked_damage(const toml::node& marked, int leg, Robot& robot) {
  if (const toml::array* list = marked.as_array()) {
    for (const toml::node& item : *list) apply_marked_damage(item, leg, robot);
    return;
  }
  at_place_of(marked, [&] {
    if (!marked.is_string()) throw InputError("damage must be text, as in damage = \"missing\"");

    robot = damaged(robot, parse_leg_damage(marked.as_string()->get(), leg));
  });
}

std::vector<std::string> joints_in(const toml::node* node) {
  const toml::array* list = node != nullptr ? node->as_array() : nullptr;
  if (list == nullptr || !list->is_homogeneous<std::string>()) {
    throw InputError(
        "a leg of a scene needs its joints from the hip outward, as in joints = [\"hip\", "
        "\"knee\"]");
  }
  std::vector<std::string> names;
  for (const toml::node& item : *list) names.push_back(item.as_string()->get());
  return names;
}

ServoSheet servo_in(const toml::node& block) {
  const TypedTable table(
      block,
      {"name", "stall_torque_n_m", "stall_torque_kg_cm", "speed_rad_s", "speed_rpm",
       "seconds_per_60_deg", "dead_band_deg", "delay_ms", "play_deg"},
      top_keys());
  ServoSheet servo;
  if (const auto name = table.text("name"))
    servo = at_place_of(*table.find("name"), [&] { return servo_preset(*name); });
  const auto given = [&](std::initializer_list<const char*> keys) {
    if (std::ranges::count_if(keys, [&](const char* key) { return table.find(key) != nullptr; }) <
        2)
      return;
    throw PlacedError(block.source(),
                      fmt::format("{} say the same thing; keep one", fmt::join(keys, " and ")));
  };
  given({"stall_torque_n_m", "stall_torque_kg_cm"});
  given({"speed_rad_s", "speed_rpm", "seconds_per_60_deg"});
  if (const auto n_m = table.number("stall_torque_n_m", 0.001, 1000)) servo.stall_torque_n_m = n_m;
  if (const auto kg_cm = table.number("stall_torque_kg_cm", 0.01, 10'000))
    servo.stall_torque_n_m = *kg_cm * kNewtonMetresInAKgCm;
  if (const auto rad_s = table.number("speed_rad_s", 0.1, 100)) servo.speed_rad_s = rad_s;
  if (const auto rpm = table.number("speed_rpm", 1, 1000))
    servo.speed_rad_s = *rpm * std::numbers::pi / 30;
  if (const auto seconds = table.number("seconds_per_60_deg", 0.01, 10))
    servo.speed_rad_s = std::numbers::pi / 3 / *seconds;
  servo.dead_band_deg = table.number("dead_band_deg", 0, 10).value_or(servo.dead_band_deg);
  servo.delay_ms = table.number("delay_ms", 0, 200).value_or(servo.delay_ms);
  servo.play_deg = table.number("play_deg", 0, 10).value_or(servo.play_deg);
  return servo;
}

/// Returns the leg's marked damage, if any.
const toml::node* add_leg(const toml::node& block, const TypedTable& every_leg, Robot& robot) {
  const TypedTable own(block, with_measures({"name", "damage", "joints"}), top_keys());
  Leg leg;
  leg.name = own.text("name").value_or("");
  if (leg.name.empty())
    throw InputError("this leg has no name; add one, as in name = \"left_rear\"");
  for (const LegMeasure& measure : kLegMeasures) {
    const std::optional<double> common = every_leg.number(measure.key, measure.low, measure.high);
    const std::optional<double> value = own.number(measure.key, measure.low, measure.high);
    if (!value && !common && measure.required) {
      throw InputError(fmt::format("leg {} has no {}; add it here or under [every_leg]",
                                   in_quotes(leg.name), measure.key));
    }
    leg.*measure.member = value.value_or(common.value_or(0));
  }
  if (!robot.scene.empty()) {
    leg.joints = joints_in(own.find("joints"));
  } else if (const toml::node* joints = own.find("joints")) {
    throw PlacedError(joints->source(),
                      fmt::format("joints names the hinges of a scene, but this robot has none, so "
                                  "the leg's joints are {0}_swing and {0}_lift; remove joints, or "
                                  "make the robot with 'regait import'",
                                  leg.name));
  }
  validate(leg, robot.legs);
  robot.legs.push_back(leg);
  return own.find("damage");
}

Robot robot_in(const toml::table& file, const std::string& source) {
  require_format(file, kRobotFormat);
  const TypedTable top(file, top_keys());
  Robot robot{.name = top.text("name").value_or(fs::path(source).stem().string()), .legs = {}};
  robot.contact_tolerance_mm =
      top.number("contact_tolerance_mm", 0, kMaxToleranceMm).value_or(robot.contact_tolerance_mm);
  robot.balance_margin_mm = top.number("balance_margin_mm", 0, kMaxLengthMm);

  if (const auto scene = top.text("scene")) robot.scene = fs::path(source).parent_path() / *scene;
  robot.mass_kg = top.number("mass_kg", 0.001, 1000);
  if (robot.mass_kg && !robot.scene.empty())
    throw PlacedError(top.find("mass_kg")->source(),
                      "a scene has its own masses; edit them there, and remove mass_kg");
  if (const toml::node* servo = top.find("servo")) robot.servo = servo_in(*servo);

  const toml::table none;
  const toml::node* common = top.find("every_leg");
  const TypedTable every_leg(common != nullptr ? *common : none, with_measures({}), top_keys());
  const toml::node* legs = top.find("leg");
  if (legs == nullptr || !legs->is_array()) {
    throw InputError(
        "there are no legs; start each one with [[leg]], as 'regait robot servobot' shows");
  }
  validate_leg_count(legs->as_array()->size());
  std::vector<const toml::node*> marks;
  for (const toml::node& block : *legs->as_array()) {
    marks.push_back(at_place_of(block, [&] { return add_leg(block, every_leg, robot); }));
  }
  for (int leg = 0; leg < std::ssize(marks); ++leg) {
    if (marks[leg] != nullptr) apply_marked_damage(*marks[leg], leg, robot);
  }
  if (const toml::node* blocks = top.find("calibration"))
    robot.calibrations = calibrations_in(*blocks, robot);
  if (const toml::node* board = top.find("board")) robot.board = board_in(*board, top_keys());
  require_standing(robot);
  return robot;
}

/// Whether `path` is meant as a robot, even one with a mistake in it.
bool is_robot_path(const fs::path& path) {
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) {
    replay_journal(path);
    return fs::exists(robot_file_at(path), ignored);
  }
  if (!fs::is_regular_file(path, ignored)) return false;
  try {
    const std::string text = replaced(lower_case(read_text_file(path, kMaxTomlBytes)), " ", "");
    return text.contains("[[leg") || text.contains("leg=[");
  } catch (const InputError&) {
    return false;
  }
}

/// Throws InputError if `name` is also the path of a robot.
bool is_built_in(const std::string& name) {
  if (!std::ranges::contains(builtin_robot_names(), folded(name))) return false;
  if (!is_robot_path(name)) return true;
  throw InputError(
      fmt::format("{0} is ambiguous: it names both a built-in robot and ./{1}; give ./{1} for "
                  "yours, or for the "
                  "built-in one rename ./{2} or work in another directory",
                  in_quotes(name), robot_file_at(name).string(), name));
}

}  // namespace

Robot parse_robot(std::string_view text, const std::string& source) {
  const toml::table file = parse_toml(text, source);
  try {
    return robot_in(file, source);
  } catch (const PlacedError&) {
    throw;
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", source, error.what()));
  }
}

std::vector<std::string> builtin_robot_names() { return {"servobot", "quadruped", "octopod"}; }

std::string_view builtin_robot_text(std::string_view name) {
  const std::vector<std::string> names = builtin_robot_names();
  return embedded(names[index_of_name(name, names, "built-in robot")] + ".toml");
}

fs::path robot_file_at(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored) ? path / "robot.toml" : path;
}

std::string robot_file_text(const std::string& name_or_path) {
  if (is_built_in(name_or_path)) return std::string(builtin_robot_text(name_or_path));
  const fs::path path = robot_file_at(name_or_path);
  std::error_code ignored;
  if (!fs::exists(path, ignored) && !path.has_extension() && !path.has_parent_path()) {
    throw InputError(fmt::format("there is no robot or file {}; {}, or the path of a robot file",
                                 in_quotes(name_or_path),
                                 suggestion(name_or_path, builtin_robot_names())));
  }
  return read_text_file(path, kMaxTomlBytes);
}

Robot load_robot(const std::string& name_or_path) {
  const bool built_in = is_built_in(name_or_path);
  Robot robot = parse_robot(robot_file_text(name_or_path),
                            built_in ? name_or_path : robot_file_at(name_or_path).string());
  robot.built_in = built_in;
  return robot;
}

}  // namespace regait
