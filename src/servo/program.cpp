#include "regait/servo/program.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "regait/core/error.hpp"
#include "regait/core/text.hpp"
#include "regait/core/units.hpp"
#include "regait_player.h"

namespace regait {
namespace {

constexpr double kRampDegreesASecond = 45;

/// Every servo is at the middle of its travel when the robot stands.
Calibration nominal_calibration(const Rig& rig, ServoKind kind) {
  const ServoKindFacts& facts = facts_of(kind);
  Calibration calibration{kind};
  for (const RigJoint& joint : rig.joints) {
    const int channel =
        static_cast<int>(calibration.joints.size()) + (kind == ServoKind::kPulse ? 0 : 1);
    JointCalibration& added = calibration.joints.emplace_back(
        JointCalibration{joint.name, channel, facts.usual_centre, facts.usual_per_degree});
    added.min = std::floor(added.command_at(joint.low_rad) - 1);
    added.max = std::ceil(added.command_at(joint.high_rad) + 1);
  }
  return calibration;
}

double excess_of(const JointCalibration& joint, double angle_rad) {
  const double command = joint.command_at(angle_rad);
  return std::max(command - joint.max, joint.min - command);
}

/// A limit that is not a whole number of units is rounded inward.
int command_for(const ProgramServo& servo, const Frame& frame) {
  const auto nearest =
      static_cast<int>(std::lround(servo.units * servo.calibration.command_at(frame[servo.joint])));
  return std::clamp(nearest, servo.low, servo.high);
}

ProgramServo servo_for(const JointCalibration& joint, std::size_t index, double max_speed_rad_s,
                       const JointGait& gait, const BoardLimits& board) {
  if (joint.channel > board.last_channel) {
    throw InputError(fmt::format(
        "{} is on channel {}, but {} has channels 0 to {}; move it, and calibrate it again",
        in_quotes(joint.joint), joint.channel, board.name, board.last_channel));
  }
  ProgramServo servo{joint, index, board.units(joint.channel)};
  servo.low = static_cast<int>(std::ceil(servo.units * joint.min));
  servo.high = static_cast<int>(std::floor(servo.units * joint.max));
  if (servo.low > servo.high)
    throw InputError(fmt::format("{} has no room between its min and max on {}; widen them",
                                 in_quotes(joint.joint), board.name));
  servo.lowest_used = servo.highest_used = servo.rest = servo.stand =
      command_for(servo, gait.stand);
  const double step_per_deg_s = servo.units * std::abs(joint.per_degree) * kFrameS;
  servo.max_step = static_cast<int>(
      std::clamp<double>(step_per_deg_s * max_speed_rad_s / kDegreeRad, 1, INT16_MAX));
  servo.slew = std::clamp(static_cast<int>(std::lround(step_per_deg_s * kRampDegreesASecond)), 1,
                          servo.max_step);
  return servo;
}

void note_use(ProgramServo& servo, int command) {
  servo.lowest_used = std::min(servo.lowest_used, command);
  servo.highest_used = std::max(servo.highest_used, command);
}

/// The robot rests in the lowest crouch that the calibration allows.
void choose_rest(const Rig& rig, std::vector<ProgramServo>& servos) {
  for (const Frame& crouch : rig.crouches) {
    if (std::ranges::any_of(servos, [&](const ProgramServo& servo) {
          return excess_of(servo.calibration, crouch[servo.joint]) > 0;
        }))
      return;
    for (ProgramServo& servo : servos) note_use(servo, servo.rest = command_for(servo, crouch));
  }
}

ProgramSection packed(const std::vector<Frame>& frames, std::vector<ProgramServo>& servos) {
  require_within("the number of frames in a section", static_cast<double>(frames.size()), 0,
                 UINT16_MAX);
  ProgramSection section{{}, static_cast<int>(frames.size())};
  for (std::size_t frame = 0; frame < frames.size(); ++frame) {
    for (ProgramServo& servo : servos) {
      const int command = command_for(servo, frames[frame]);
      note_use(servo, command);
      const int change = frame == 0 ? INT16_MAX : command - command_for(servo, frames[frame - 1]);
      for (const int byte : std::abs(change) < 128
                                ? std::vector{change + 128}
                                : std::vector{REGAIT_WHOLE, command % 256, command / 256})
        section.bytes.push_back(static_cast<std::uint8_t>(byte));
    }
  }
  return section;
}

}  // namespace

Calibration calibration_for(const Robot& robot, const Rig& rig, ServoKind kind) {
  if (robot.built_in) return nominal_calibration(rig, kind);
  const Calibration* calibration = calibration_of(robot, kind);
  for (const RigJoint& joint : rig.joints) {
    if (!joint.driven || (calibration != nullptr && calibration->find(joint.name) != nullptr))
      continue;
    throw InputError(
        fmt::format("joint {} has no line under [calibration.{}], and servos are not driven on "
                    "guesses; run 'regait calibrate', or write the lines yourself",
                    in_quotes(joint.name), facts_of(kind).name));
  }
  return calibration != nullptr ? *calibration : Calibration{kind};
}

void require_within_limits(const JointGait& gait, const Rig& rig, const Calibration& calibration) {
  for (std::size_t index = 0; index < rig.joints.size(); ++index) {
    if (!rig.joints[index].driven) continue;
    const JointCalibration& joint = *calibration.find(rig.joints[index].name);
    validate(joint, calibration.kind, calibration.joints);
    for_each_frame(gait, [&](const Frame& frame, const FramePlace& place) {
      const double excess = excess_of(joint, frame[index]);
      if (excess <= 0) return;
      throw InputError(
          fmt::format("{} sends {} {:.2f} degrees ({:.1f} {}) past its calibrated {:g} to {:g}; "
                      "make a gait within those limits with "
                      "'gait --model physics --from', or calibrate that joint again",
                      to_string(place), in_quotes(joint.joint), excess / std::abs(joint.per_degree),
                      excess, facts_of(calibration.kind).unit, joint.min, joint.max));
    });
  }
}

void require_within_every_calibration(const JointGait& gait, const Rig& rig, const Robot& robot) {
  for (const Calibration& calibration : robot.calibrations) {
    Rig known = rig;
    for (RigJoint& joint : known.joints)
      joint.driven = joint.driven && calibration.find(joint.name) != nullptr;
    require_within_limits(gait, known, calibration);
  }
}

Program compile_program(const JointGait& gait, const Rig& rig, const Calibration& calibration,
                        const BoardLimits& board) {
  require_within_limits(gait, rig, calibration);
  Program program;
  for (std::size_t index = 0; index < rig.joints.size(); ++index) {
    if (rig.joints[index].driven)
      program.servos.push_back(servo_for(*calibration.find(rig.joints[index].name), index,
                                         rig.joints[index].max_speed_rad_s, gait, board));
  }
  require_within("the number of servos", static_cast<double>(program.servos.size()), 1,
                 REGAIT_MAX_SERVOS);
  choose_rest(rig, program.servos);
  for (const Motion& motion : gait.motions) {
    require_within("the number of frames in a loop", static_cast<double>(motion.loop.size()), 1,
                   UINT16_MAX);
    program.motions.push_back(
        {motion.direction,
         {packed(motion.start, program.servos), packed(motion.loop, program.servos),
          packed(motion.stop, program.servos)}});
  }
  if (gait.reflexes.empty()) return program;
  for (const ReflexLoop& loop : std::span(gait.reflexes).subspan(1))
    program.alternatives.push_back(packed(loop.frames, program.servos));
  const Frame steps_rad = largest_steps_rad(gait.reflexes);
  for (ProgramServo& servo : program.servos) {
    // Rounding the commands may add one to a step.
    servo.ease =
        1 + static_cast<int>(std::ceil(servo.units * std::abs(servo.calibration.per_degree) *
                                       steps_rad[servo.joint] / kDegreeRad));
  }
  return program;
}

}  // namespace regait
