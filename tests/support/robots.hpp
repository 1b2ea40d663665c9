#pragma once

#include <array>
#include <cmath>
#include <string>

#include "regait/core/random.hpp"
#include "regait/gait/robot.hpp"

namespace regait::testing {

/// A robot whose legs differ as hand-built ones do: hips up to 12 mm out of place, throws and
/// rates up to 25 % from the robot's own average, feet up to 3 mm off the floor, and 0 to 5 mm of
/// play. Robot `index` has 4, 6 or 8 legs in turn, and every other one lifts slowly.
inline Robot uneven_robot(std::uint64_t seed, int index) {
  Random random(seed, Stream::kGeneral, index);
  const int rows = 2 + index % 3;
  const bool slow_lift = index % 2 == 1;
  const double half_length_mm = random.uniform(70, 140);
  const double half_width_mm = random.uniform(50, 90);
  const double throw_mm = random.uniform(35, 80);
  const double rate_mm_s = throw_mm / random.uniform(0.25, 0.7);
  const double lift_mm = random.uniform(15, 30);
  const double lift_rate_mm_s = lift_mm / (slow_lift ? random.uniform(0.2, 0.35) : 0.075);
  const auto near = [&](double usual) { return std::round(usual * random.uniform(0.75, 1.25)); };

  Robot robot{.name = "uneven" + std::to_string(index), .legs = {}};
  for (int number = 0; number < 2 * rows; ++number) {
    const int row = number / 2;
    Leg& leg = robot.legs.emplace_back();
    leg.name = "leg" + std::to_string(number);
    leg.hip_forward_mm = half_length_mm * (1 - 2.0 * row / (rows - 1)) + random.between(-12, 12);
    leg.hip_left_mm = half_width_mm * (number % 2 == 0 ? -1 : 1) + random.between(-6, 6);
    leg.throw_mm = near(throw_mm);
    leg.up_height_mm = near(lift_mm);
    leg.down_height_mm = random.chance(0.3) ? random.between(1, 3) : 0;
    leg.back_rate_mm_s = near(rate_mm_s);
    leg.forward_rate_mm_s = near(rate_mm_s);
    leg.up_rate_mm_s = near(lift_rate_mm_s);
    leg.down_rate_mm_s = near(lift_rate_mm_s);
    leg.play_mm = random.between(0, 10) / 2.0;
  }
  return robot;
}

}  // namespace regait::testing
