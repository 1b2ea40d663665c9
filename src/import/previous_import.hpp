#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "body/body.hpp"
#include "import/notes.hpp"
#include "regait/gait/robot.hpp"

/// Keeps what the user added to a robot when it is imported again.
namespace regait {

struct PreviousImport {
  std::string robot_text;
  std::string scene_text;
  std::optional<Robot> robot = std::nullopt;
  std::string error = {};  ///< why there is no `robot`
};

/// `robot_text` under a comment by which load_edited_import() recognises both files.
std::string add_checksum(const std::string& robot_text, const std::string& scene_text);

/// Nothing if `directory` has no robot.toml, or its files are as add_checksum() saw them.
std::optional<PreviousImport> load_edited_import(const std::filesystem::path& directory);

/// The previous [servo], unless `requested` is another preset.
ServoSheet choose_servo(const ServoSheet& requested, const std::optional<PreviousImport>& previous,
                        Notes& notes);

/// The robot file of `robot`, which is `body` as measured, with the calibration, board, damage and
/// tolerances of `previous`. A calibration line that no longer holds becomes a comment.
std::string carry_over(const Robot& previous, Robot robot, const Body& body,
                       const std::vector<std::string>& remarks, Notes& notes);

}  // namespace regait
