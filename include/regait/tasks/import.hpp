#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "regait/core/command.hpp"
#include "regait/gait/robot.hpp"
#include "regait/import/note.hpp"
#include "regait/tasks/output.hpp"

namespace regait {

struct ImportOptions {
  std::filesystem::path file;  ///< URDF, xacro or MJCF
  std::string servo = {};      ///< a preset; empty: the file's own numbers, where believable
  std::string forward = {};    ///< x, -x, y, -y, z or -z in the file's frame; empty: guess
  std::string up = {};
  OutputOptions output = {};
  std::filesystem::path xacro_folder = {};  ///< where to look for xacro, after the PATH
};

struct ImportReport {
  Robot robot;
  double mass_kg = 0;
  double height_m = 0;  ///< of the hips, standing
  std::vector<ImportNote> repairs;
  std::vector<ImportNote> guesses;
  std::filesystem::path file;  ///< robot.toml, with scene.xml beside it
  std::vector<Command> next = {};
};

/// `regait import`
ImportReport import_robot(const ImportOptions& options);

}  // namespace regait
