#include "regait/gait/joint_gait.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "regait/core/error.hpp"
#include "regait/core/text.hpp"

namespace regait {

std::vector<std::string> direction_names() { return {"forward", "backward", "left", "right"}; }

Direction parse_direction(std::string_view name) {
  if (folded(name) == "all")
    throw InputError("name a motion here: forward, backward, left or right");
  return static_cast<Direction>(index_of_name(name, direction_names(), "motion"));
}

std::string to_string(Direction direction) {
  return direction_names()[static_cast<int>(direction)];
}

std::string to_string(const FramePlace& place) {
  if (place.motion == nullptr) return "the standing pose";
  return fmt::format("frame {} of the {} {}", place.index + 1, to_string(place.motion->direction),
                     place.section);
}

void for_each_frame(const JointGait& gait,
                    const std::function<void(const Frame&, const FramePlace&)>& visit) {
  visit(gait.stand, {});
  for (const Motion& motion : gait.motions) {
    for (const auto& [section, frames] :
         {std::pair("start", &motion.start), {"loop", &motion.loop}, {"stop", &motion.stop}}) {
      for (std::size_t index = 0; index < frames->size(); ++index)
        visit((*frames)[index], {&motion, section, index});
    }
    if (motion.direction != Direction::kForward) continue;
    for (const ReflexLoop& loop : gait.reflexes) {
      const std::string section = fmt::format("reflex {}", in_quotes(loop.name));
      for (std::size_t index = 0; index < loop.frames.size(); ++index)
        visit(loop.frames[index], {&motion, section, index});
    }
  }
}

Frame largest_steps_rad(const ReflexLoops& loops) {
  // A joint that every loop holds still may yet be held at different angles.
  constexpr double kLeastRad = 0.01;
  Frame steps_rad(loops.front().frames.front().size(), kLeastRad);
  for (const ReflexLoop& loop : loops) {
    const Frame* before = &loop.frames.back();
    for (const Frame& frame : loop.frames) {
      for (std::size_t joint = 0; joint < frame.size(); ++joint)
        steps_rad[joint] = std::max(steps_rad[joint], std::abs(frame[joint] - (*before)[joint]));
      before = &frame;
    }
  }
  return steps_rad;
}

JointGait in_joint_order(JointGait gait, const std::vector<std::string>& joints) {
  if (gait.joints == joints) return gait;
  if (!std::ranges::is_permutation(gait.joints, joints)) {
    throw InputError(fmt::format(
        "the gait moves the joints {}, but the robot has {}; give the robot that it was made for",
        fmt::join(gait.joints, ", "), fmt::join(joints, ", ")));
  }
  const auto reorder = [&](Frame& frame) {
    const Frame before = frame;
    for (std::size_t joint = 0; joint < joints.size(); ++joint)
      frame[joint] = before[std::ranges::find(gait.joints, joints[joint]) - gait.joints.begin()];
  };
  reorder(gait.stand);
  for (Motion& motion : gait.motions) {
    for (std::vector<Frame>* section : {&motion.start, &motion.loop, &motion.stop})
      std::ranges::for_each(*section, reorder);
    motion.stride.clear();  // its numbers go by the order of the legs
  }
  for (ReflexLoop& loop : gait.reflexes) std::ranges::for_each(loop.frames, reorder);
  gait.joints = joints;
  return gait;
}

const Motion& motion_of(const JointGait& gait, Direction direction) {
  std::vector<std::string> held;
  for (const Motion& motion : gait.motions) {
    if (motion.direction == direction) return motion;
    held.push_back(to_string(motion.direction));
  }
  throw InputError(
      fmt::format("the gait has no {} motion; choose {}, or make it with 'gait --motion all'",
                  to_string(direction), fmt::join(held, " or ")));
}

}  // namespace regait
