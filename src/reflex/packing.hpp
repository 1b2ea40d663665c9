#pragma once

#include "gait/packing.hpp"
#include "reflex/senses.hpp"
#include "regait/reflex/crossing.hpp"

namespace regait {

REGAIT_PACKS(Repertoire, start, loops)
REGAIT_PACKS(CycleCues, loop, changed, cues, heading_deg)
REGAIT_PACKS(PractisedCycle, seen, uneven, headway_share, fell)
REGAIT_PACKS(WalkedCycle, time_s, x_m, loop, uneven, headway_m, duration_s, turn_deg)
REGAIT_PACKS(Crossing, through, fell, time_s, distance_m, widest_turn_deg, cycles)

}  // namespace regait
