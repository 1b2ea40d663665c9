#pragma once

#include <filesystem>

#include "body/link_tree.hpp"
#include "regait/gait/robot.hpp"
#include "regait/terrain/terrain.hpp"

/// Between bodies and MJCF, MuJoCo's own format.
namespace regait {

// Two shapes collide if either's type is among the other's affinities.
inline constexpr int kFloorBit = 1;
inline constexpr int kRobotBit = 2;

/// A terrain reaches this far to either side.
inline constexpr double kTerrainHalfWidthM = 3;

enum class Feet {
  kTrue,
  /// The last link meets the floor only through a ball, which costs less. It is the link's last
  /// shape.
  kBalls,
};

/// A file that stands alone: a floor, a free trunk, a position actuator for each driven joint, and
/// the keyframe "stand". A terrain is blocks on that floor, with its height at x = 0 taken as 0.
std::string scene_text(const Body& body, Feet feet = Feet::kTrue, const Terrain& terrain = {});

/// Sets body.overlaps.
void find_overlaps(Body& body);

/// The largest articulated thing in an MJCF file. Throws InputError.
LinkTree read_mjcf(const std::filesystem::path& path);

/// The robot's scene, or a body made from its measurements, with its servos and its damage.
/// Throws InputError.
Body body_for(const Robot& robot);

/// The same, with its end stops moved in to the limits of every calibration.
Body body_to_search(const Robot& robot);

}  // namespace regait
