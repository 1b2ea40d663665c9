#pragma once

#include "core/packing.hpp"
#include "regait/hybrid/policy.hpp"

namespace regait {

template <class Archive>
void serialize(Archive& /*archive*/, KnownOnly& /*empty*/) {}

REGAIT_PACKS(InputRange, low, high)
REGAIT_PACKS(AnchorTable, input_scales, anchors, advantages)
REGAIT_PACKS(TileTable, ranges, untouched, tiles)
REGAIT_PACKS(NetworkTable, input_offsets, input_scales, codes, gates, weights, dither)
REGAIT_PACKS(Policy, inputs, actions, table, control_ranges)
REGAIT_PACKS(TrialStep, observation, action, known_control, reward, own_control)
REGAIT_PACKS(Trial, steps, last_observation, ending)

}  // namespace regait
