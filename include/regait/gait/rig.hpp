#pragma once

#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "regait/gait/calibration.hpp"
#include "regait/gait/joint_gait.hpp"

namespace regait {

/// An angle that a person can find by eye.
struct Landmark {
  double angle_rad = 0;
  std::string words;
};

struct RigJoint {
  std::string name;
  std::string leg = {};
  double low_rad = 0;  ///< the furthest that a search sends it
  double high_rad = 0;
  double stand_rad = 0;
  bool driven = true;  ///< false if its leg is missing, limp or locked
  /// One, or for a robot known only by ruler, both ends of the measured travel.
  std::vector<Landmark> landmarks = {};
  std::string movement = {};  ///< as the angle grows, such as "the foot go forward"
  /// In Petoi's zeros and signs, if the legs are built like a Bittle's.
  std::optional<JointCalibration> petoi = std::nullopt;
  double max_speed_rad_s = std::numeric_limits<double>::infinity();  ///< its servo's, with no load
  double low_stop_rad = 0;                                           ///< its end stops
  double high_stop_rad = 0;
};

/// What driving a robot's servos needs to know of its body.
struct Rig {
  std::vector<RigJoint> joints;      ///< in the order of a Frame
  std::vector<Frame> crouches = {};  ///< ever lower, until it is all but on the floor
};

}  // namespace regait
