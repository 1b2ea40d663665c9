#pragma once

#include <string>
#include <vector>

#include "regait/formats/robot_file.hpp"
#include "support/optimum.hpp"

namespace regait::testing {

struct DamagedHexapod {
  std::string name;
  WholeStepHexapod steps;
};

/// The healthy robot, then every damaged one of the paper's Figures 3 and 4.
inline std::vector<DamagedHexapod> damage_series() {
  std::vector<DamagedHexapod> series{{"healthy", {}}};
  for (const bool middle : {false, true}) {
    for (const int ticks : {3, 2, 1, 0, WholeStepHexapod::kMissing}) {
      DamagedHexapod& row = series.emplace_back();
      row.name = std::string(middle ? "legs 2+3 " : "leg 0 ") +
                 (ticks < 0 ? "missing" : "at " + std::to_string(25 * ticks) + "%");
      row.steps.throw_ticks[middle ? 2 : 0] = ticks;
      row.steps.throw_ticks[middle ? 3 : 0] = ticks;
    }
  }
  return series;
}

inline Robot servobot(const WholeStepHexapod& steps = {}) {
  Robot robot = load_robot("servobot");
  for (std::size_t index = 0; index < 6; ++index) {
    Leg& leg = robot.legs[index];
    leg.bears_weight = steps.throw_ticks[index] != WholeStepHexapod::kMissing;
    if (leg.bears_weight) leg.throw_mm = 12 * steps.throw_ticks[index];
    leg.play_mm = steps.play_mm;
  }
  return robot;
}

inline Robot slow_lift_servobot() {
  Robot robot = servobot();
  for (Leg& leg : robot.legs) leg.up_rate_mm_s = leg.down_rate_mm_s = 100;
  return robot;
}

}  // namespace regait::testing
