#include "recovery/constraints.hpp"

#include <algorithm>
#include <ranges>

#include "body/kinematics.hpp"
#include "physics/frame_checks.hpp"
#include "physics/frames.hpp"
#include "regait/physics/score.hpp"

namespace regait {
namespace {

/// Frames are rounded, and the standing pose is not.
constexpr double kRoundingRad = 1e-4;
constexpr double kUnlimitedSpeedRadS = 1e6;

void constrain_range(const Joint& joint, bool is_driven, std::size_t index, Motion& motion) {
  const std::array sections{std::span(motion.start), std::span(motion.loop),
                            std::span(motion.stop)};
  auto frames = std::views::join(sections);
  const auto complies = [&](const Frame& frame) {
    return is_driven ? frame[index] >= joint.low_rad && frame[index] <= joint.high_rad
                     : std::abs(frame[index] - joint.stand_rad) <= kRoundingRad;
  };
  if (std::ranges::all_of(frames, complies)) return;
  const auto [low_rad, high_rad] =
      is_driven ? command_range_rad(joint) : std::pair(joint.stand_rad, joint.stand_rad);
  for (Frame& frame : frames) frame[index] = std::clamp(frame[index], low_rad, high_rad);
}

}  // namespace

bool restricts_commands(const Fault& fault) {
  return fault.kind == FaultKind::kLocked || fault.kind == FaultKind::kThrow ||
         fault.kind == FaultKind::kWeak;
}

Body constrain_body(Body body, const Faults& faults) {
  const std::vector<JointConstraint> constraints = get_joint_constraints(body, faults);
  auto constraint = constraints.begin();
  for (Limb& limb : body.limbs) {
    bool is_driven = false;
    for (Link& link : limb.links) {
      Joint& joint = link.joint;
      joint.low_rad = constraint->driven ? constraint->low_rad : joint.stand_rad;
      joint.high_rad = constraint->driven ? constraint->high_rad : joint.stand_rad;
      joint.motor.speed_rad_s = constraint->max_speed_rad_s;
      is_driven = is_driven || constraint->driven;
      ++constraint;
    }
    if (limb.works() && !is_driven) limb.state = LimbState::kLocked;
  }
  for (const Fault& fault : faults) body.limbs[fault.leg].impaired = true;
  return body;
}

Motion constrain_motion(Motion motion, const Body& constrained_body, Pace pace) {
  const Frame stand = constrained_body.stand();
  std::vector<Joint> speed_limits;
  bool is_too_fast = false;
  for (const Limb& limb : constrained_body.limbs) {
    for (const Link& link : limb.links) {
      const Joint& joint = link.joint;
      const std::size_t index = speed_limits.size();
      speed_limits.push_back(joint);
      if (limb.impaired) constrain_range(joint, joint.low_rad < joint.high_rad, index, motion);
      if (limb.impaired && top_speed_rad_s(motion, stand, index) > joint.motor.speed_rad_s) {
        is_too_fast = true;
      } else {
        speed_limits.back().motor.speed_rad_s = kUnlimitedSpeedRadS;
      }
    }
  }
  if (!is_too_fast) return motion;
  if (motion.start.empty()) motion.start = {stand};
  if (motion.stop.empty()) motion.stop = {stand};
  limit_speed(speed_limits, pace == Pace::kSafe ? kSafeSpeedShare : 1, motion);
  return motion;
}

}  // namespace regait
