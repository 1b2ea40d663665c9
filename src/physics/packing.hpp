#pragma once

#include "gait/packing.hpp"
#include "physics/simulator.hpp"

namespace regait {

REGAIT_PACKS(Conduct, feet_down, airborne, dragging, colliding, at_limit)
REGAIT_PACKS(Outcome, failed, duration_s, forward_m, left_m, turn_rad, heading_rad, wobble_rad,
             tilt_rad, conduct, clearance_m, rms_loads, peak_loads, feet_down)

}  // namespace regait
