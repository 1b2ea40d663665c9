#include "physics/frames.hpp"

#include <algorithm>
#include <utility>

namespace regait {
namespace {

/// The mean of the highest curve below the loop and the lowest above it that are slow enough. It
/// delays nothing, and leaves a slow loop as it is.
void limit_loop(std::size_t joint, double most_rad, std::vector<Frame>& loop) {
  const std::size_t count = loop.size();
  std::vector<double> below(count);
  std::ranges::transform(loop, below.begin(), [&](const Frame& frame) { return frame[joint]; });
  std::vector<double> above = below;
  const auto pass = [&](std::size_t to, std::size_t from) {
    below[to % count] = std::min(below[to % count], below[from % count] + most_rad);
    above[to % count] = std::max(above[to % count], above[from % count] - most_rad);
  };
  for (std::size_t index = 1; index < 2 * count; ++index) pass(index, index - 1);
  for (std::size_t index = 2 * count - 1; index > 0; --index) pass(index - 1, index);
  for (std::size_t index = 0; index < count; ++index)
    loop[index][joint] = rounded_rad((below[index] + above[index]) / 2);
}

/// `frames` must be enough to get from `before_rad` to `after_rad`.
void limit_passage(std::size_t joint, double most_rad, double before_rad, double after_rad,
                   std::vector<Frame>& frames) {
  auto left = static_cast<double>(frames.size());
  for (Frame& frame : frames) {
    const double arriving =
        std::clamp(frame[joint], after_rad - left * most_rad, after_rad + left * most_rad);
    before_rad = frame[joint] =
        rounded_rad(std::clamp(arriving, before_rad - most_rad, before_rad + most_rad));
    --left;
  }
}

}  // namespace

void put(const Angles& angles, std::size_t first_joint, Frame& frame) {
  for (const double angle : angles) frame[first_joint++] = rounded_rad(angle);
}

Frame blend_frames(Frame from, const Frame& to, double fraction) {
  for (std::size_t joint = 0; joint < from.size(); ++joint)
    from[joint] = rounded_rad(std::lerp(from[joint], to[joint], fraction));
  return from;
}

void add_stop(const Frame& stand, std::size_t frames, Motion& motion) {
  for (std::size_t index = 0; index < frames; ++index) {
    motion.stop.push_back(
        blend_frames(motion.loop[index % motion.loop.size()], stand,
                     smooth_step(static_cast<double>(index + 1) / static_cast<double>(frames))));
  }
}

void limit_speed(const std::vector<Joint>& joints, double share, Motion& motion) {
  // A whole number of rounding steps, one short, so that rounding never exceeds the limit.
  const auto most_rad = [&](std::size_t joint) {
    return std::max(1.0, std::floor(share * joints[joint].motor.speed_rad_s * kFrameS * 1e4) - 1) /
           1e4;
  };
  for (std::size_t joint = 0; joint < joints.size(); ++joint)
    limit_loop(joint, most_rad(joint), motion.loop);
  for (std::size_t joint = 0; joint < joints.size(); ++joint) {
    const auto needed = [&](const Frame& end) {
      return static_cast<std::size_t>(std::abs(end[joint] - joints[joint].stand_rad) /
                                      most_rad(joint)) +
             1;
    };
    while (motion.start.size() < needed(motion.loop.front()))
      motion.start.insert(motion.start.begin(), Frame(motion.start.front()));
    while (motion.stop.size() < needed(motion.loop.back()))
      motion.stop.push_back(Frame(motion.stop.back()));
  }
  for (std::size_t joint = 0; joint < joints.size(); ++joint) {
    limit_passage(joint, most_rad(joint), joints[joint].stand_rad, motion.loop.front()[joint],
                  motion.start);
    limit_passage(joint, most_rad(joint), motion.loop.back()[joint], joints[joint].stand_rad,
                  motion.stop);
  }
}

double top_speed_rad_s(const Motion& motion, const Frame& stand, std::size_t joint) {
  double last_rad = stand[joint];
  double most_rad = 0;
  for (const std::vector<Frame>* section :
       {&motion.start, &motion.loop, &motion.loop, &motion.stop}) {
    for (const Frame& frame : *section)
      most_rad = std::max(most_rad, std::abs(frame[joint] - std::exchange(last_rad, frame[joint])));
  }
  return most_rad / kFrameS;
}

}  // namespace regait
