#pragma once

#include "regait/formats/gait_file.hpp"

/// What a gait records of the robot that it was made for.
namespace regait {

/// Covers the measurements or the scene, the mass and the servos; not damage or calibration.
std::string compute_robot_digest(const Robot& robot);

/// The entries of `origin.damage` whose leg does not have that kind of damage in `robot`.
std::vector<std::string> find_omitted_damage(const GaitOrigin& origin, const Robot& robot);

}  // namespace regait
