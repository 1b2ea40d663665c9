#pragma once

#include <string>

#include "regait/gait/joint_gait.hpp"

namespace regait {

/// The standing pose, and then a frame every kFrameMs up to `seconds`.
std::vector<Frame> frames_over(const JointGait& gait, const Motion& motion, double seconds);

/// A header of time_s and the joints' names, then a row every kFrameMs from 0 to `seconds`. The
/// first row is the standing pose.
std::string frames_csv(const JointGait& gait, const Motion& motion, double seconds);

}  // namespace regait
