#pragma once

#include "body/body.hpp"

/// Finishing a motion's frames, however they were made.
namespace regait {

/// Writes one limb's angles into a frame, rounded as a gait file holds them.
void put(const Angles& angles, std::size_t first_joint, Frame& frame);

/// Linear interpolation, rounded in the same way.
Frame blend_frames(Frame from, const Frame& to, double fraction);

/// Fades the loop out over `frames` frames, so that the feet step back under the standing robot.
void add_stop(const Frame& stand, std::size_t frames, Motion& motion);

/// Evens out the loop, start and stop until no joint is sent faster than `share` of its no-load
/// speed, from standing and back to it.
void limit_speed(const std::vector<Joint>& joints, double share, Motion& motion);

/// The fastest that a joint is sent, in radians a second.
double top_speed_rad_s(const Motion& motion, const Frame& stand, std::size_t joint);

inline double smooth_step(double share) { return share * share * (3 - 2 * share); }
inline double rounded_rad(double angle_rad) { return std::round(angle_rad * 1e4) / 1e4; }

}  // namespace regait
