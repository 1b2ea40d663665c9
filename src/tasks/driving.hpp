#pragma once

#include <fmt/core.h>

#include "regait/core/error.hpp"
#include "regait/core/text.hpp"
#include "regait/tasks/score.hpp"

/// What the tasks that drive servos have in common.
namespace regait {

inline constexpr std::string_view kNominalCalibrationNote =
    "This uses the built-in robot's nominal calibration. For your own, copy it with 'regait robot' "
    "and run 'regait calibrate'.";

inline constexpr std::string_view kWithoutReflexesNote =
    "This is the gait without its reflexes, which run only in C or a sketch, walking forward, with "
    "a policy of the default method.";

/// Throws InputError for a built-in robot, whose calibration is nominal.
inline void require_own_calibration(const Robot& robot) {
  if (robot.built_in) {
    throw InputError(fmt::format(
        "{0} is built in and has no calibration, and servos are not driven on guesses; run 'regait "
        "robot {0} > mine.toml', calibrate mine.toml, and give that as the robot",
        robot.name));
  }
}

}  // namespace regait
