#include "physics/frame_checks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "regait/core/text.hpp"

namespace regait {
namespace {

/// Frames are rounded to 1e-4 rad, and the standing pose is not.
constexpr double kHeldToleranceRad = 2e-4;

/// `describe(frame, location, joint_index)` returns an empty string for a valid target.
template <class Describe>
std::string find_first_violation(const JointGait& gait, const Describe& describe) {
  std::string violation;
  for_each_frame(gait, [&](const Frame& frame, const FramePlace& location) {
    for (std::size_t index = 0; index < frame.size() && violation.empty(); ++index)
      violation = describe(frame, location, index);
  });
  return violation;
}

/// The frames that an output may hold just before the one at `location`. The player passes from one
/// reflex loop to another at a limited rate of its own.
std::vector<const Frame*> get_preceding_frames(const JointGait& gait, const Frame& frame,
                                               const FramePlace& location) {
  if (location.motion == nullptr) {
    return std::ranges::to<std::vector>(
        std::views::transform(gait.motions, [](const Motion& motion) {
          return motion.stop.empty() ? &motion.loop.back() : &motion.stop.back();
        }));
  }
  if (location.index > 0) return {&frame - 1};
  const Motion& motion = *location.motion;
  if (&frame == motion.start.data()) return {&gait.stand};
  if (&frame == motion.stop.data()) return {&motion.loop.back()};
  if (&frame == motion.loop.data())
    return {motion.start.empty() ? &gait.stand : &motion.start.back(), &motion.loop.back()};
  const auto get_first = [](const ReflexLoop& loop) { return loop.frames.data(); };
  return {&std::ranges::find(gait.reflexes, &frame, get_first)->frames.back()};
}

}  // namespace

std::vector<JointConstraint> get_joint_constraints(const Body& body,
                                                   std::span<const Fault> faults) {
  std::vector<JointConstraint> constraints;
  for (const auto& [leg_index, limb] : std::views::enumerate(body.limbs)) {
    for (const auto& [link_index, link] : std::views::enumerate(limb.links)) {
      const Joint& joint = link.joint;
      JointConstraint& constraint = constraints.emplace_back(
          joint.name, limb.name, joint.low_rad, joint.high_rad, joint.motor.speed_rad_s,
          limb.works(), limb.state == LimbState::kLocked);
      for (const Fault& fault : faults) {
        if (fault.leg != leg_index || (fault.joint >= 0 && fault.joint != link_index)) continue;
        constraint.driven = constraint.driven && fault.kind > FaultKind::kLocked;
        constraint.locked = constraint.locked || fault.kind == FaultKind::kLocked;
        if (fault.kind == FaultKind::kWeak) constraint.max_speed_rad_s *= fault.amount;
        if (fault.kind != FaultKind::kThrow) continue;
        constraint.low_rad = std::max(constraint.low_rad, joint.stand_rad - fault.amount);
        constraint.high_rad = std::min(constraint.high_rad, joint.stand_rad + fault.amount);
      }
    }
  }
  return constraints;
}

void hold_undriven_joints(std::span<const JointConstraint> joints, JointGait& gait) {
  const auto hold_frames = [&](std::vector<Frame>& frames) {
    for (Frame& frame : frames) {
      for (std::size_t index = 0; index < joints.size(); ++index) {
        if (!joints[index].driven) frame[index] = gait.stand[index];
      }
    }
  };
  for (Motion& motion : gait.motions) {
    for (std::vector<Frame>* section : {&motion.start, &motion.loop, &motion.stop})
      hold_frames(*section);
  }
  for (ReflexLoop& loop : gait.reflexes) hold_frames(loop.frames);
}

std::string find_locked_joint_motion(const JointGait& gait,
                                     std::span<const JointConstraint> joints) {
  return find_first_violation(
      gait, [&](const Frame& frame, const FramePlace& location, std::size_t index) {
        const JointConstraint& joint = joints[index];
        if (!joint.locked || std::abs(frame[index] - gait.stand[index]) <= kHeldToleranceRad)
          return std::string();
        return fmt::format("{} moves {}, which is locked in leg {}", to_string(location),
                           in_quotes(joint.name), in_quotes(joint.leg));
      });
}

std::string find_limit_violation(const JointGait& gait, std::span<const JointConstraint> joints) {
  return find_first_violation(gait, [&](const Frame& frame, const FramePlace& location,
                                        std::size_t index) {
    const JointConstraint& joint = joints[index];
    const double excess_rad = std::max(frame[index] - joint.high_rad, joint.low_rad - frame[index]);
    if (excess_rad <= 0) return std::string();
    return fmt::format("{} sends {} {:.2f} degrees past its limit", to_string(location),
                       in_quotes(joint.name), excess_rad / kDegreeRad);
  });
}

std::string find_speed_violation(const JointGait& gait, std::span<const JointConstraint> joints) {
  return find_first_violation(
      gait, [&](const Frame& frame, const FramePlace& location, std::size_t index) {
        for (const Frame* preceding : get_preceding_frames(gait, frame, location)) {
          const double speed_rad_s = std::abs(frame[index] - (*preceding)[index]) / kFrameS;
          if (speed_rad_s <= joints[index].max_speed_rad_s) continue;
          return fmt::format("{} sends {} at {:.0f}% of its servo's no-load speed",
                             to_string(location), in_quotes(joints[index].name),
                             std::ceil(100 * speed_rad_s / joints[index].max_speed_rad_s));
        }
        return std::string();
      });
}

}  // namespace regait
