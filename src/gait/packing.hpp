#pragma once

#include "core/packing.hpp"
#include "regait/gait/activation_cycle.hpp"
#include "regait/gait/joint_gait.hpp"
#include "regait/gait/recording.hpp"

namespace regait {

REGAIT_PACKS(Step, activation, ticks)
REGAIT_PACKS(ActivationCycle, start, loop)
REGAIT_PACKS(ReflexLoop, name, frames, usual_cues, steady_weights, changed_weights)
REGAIT_PACKS(Placement, position_m, rotation)
REGAIT_PACKS(Solid, kind, half_m, placement, points_m)
REGAIT_PACKS(RigidPart, parent, leg, placement, solids, axis, slides, missing, values)
REGAIT_PACKS(JointTrace, name, leg, low, high, positions, targets, loads)
REGAIT_PACKS(Recording, frame_s, parts, trunk, feet_down, joint_unit, joints)

}  // namespace regait
