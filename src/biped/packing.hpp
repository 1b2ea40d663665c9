#pragma once

#include "core/packing.hpp"
#include "regait/biped/course.hpp"

namespace regait {

REGAIT_PACKS(Spread, median, lower_quartile, upper_quartile, mean, standard_error)
REGAIT_PACKS(KnownShare, known, steps)
REGAIT_PACKS(TrialResult, steps, distance_m, fell, crossed, elsewhere, on_flat, on_slope,
             is_comparison)
REGAIT_PACKS(Course, results, solved, trials, falls)
REGAIT_PACKS(Examination, stayed_up, crossed, mean_steps, mean_distance_m, on_flat, on_slope, steps,
             distance_m, along)
REGAIT_PACKS(BipedState, angle_rad, rate_rad_s, foot_x_m, time_s)
REGAIT_PACKS(BipedSample, state, tip_height_m)
REGAIT_PACKS(BipedMotion, result, samples, actions)

}  // namespace regait
