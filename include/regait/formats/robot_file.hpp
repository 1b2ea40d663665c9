#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "regait/gait/robot.hpp"

namespace regait {

inline constexpr int kRobotFormat = 1;

/// Reads the text of a robot file, as docs/robot-file.md describes it. Throws InputError with
/// `source` and the line.
Robot parse_robot(std::string_view text, const std::string& source);

/// `path`, or the robot.toml in it if it is a folder.
std::filesystem::path robot_file_at(const std::filesystem::path& path);

/// The text that load_robot reads.
std::string robot_file_text(const std::string& name_or_path);

/// A built-in robot, or else the robot in the file at this path. Throws InputError for a name
/// that is both.
Robot load_robot(const std::string& name_or_path);

/// The file of a robot that has a scene, under `remarks` as comments.
std::string robot_text(const Robot& robot, const std::vector<std::string>& remarks);

std::vector<std::string> builtin_robot_names();

/// The commented file of a built-in robot. Throws InputError with the nearest name.
std::string_view builtin_robot_text(std::string_view name);

}  // namespace regait
