#pragma once

#include "recovery/hypotheses.hpp"
#include "regait/gait/pace.hpp"

/// What damage means for the commands that a robot may be sent.
namespace regait {

/// Whether a command that ignores `fault` can stall or overdrive a servo.
bool restricts_commands(const Fault& fault);

/// `body` with the ranges and speeds that `faults` leave, for shaping motions. A dead or locked
/// joint has no range. It is not for simulation, which applies the faults itself.
Body constrain_body(Body body, const Faults& faults);

/// Holds each joint of a damaged leg that cannot be driven, and brings the others within their
/// ranges and speeds. A joint that already complies is left exactly as it is.
Motion constrain_motion(Motion motion, const Body& constrained_body, Pace pace);

}  // namespace regait
