#include "regait/gait/pace.hpp"

#include <algorithm>
#include <cmath>

namespace regait {

Robot loosened(Robot robot) {
  // Play comes from the gear train, so a leg that has lost throw keeps all of it.
  double longest_throw_mm = 0;
  for (const Leg& leg : robot.legs) longest_throw_mm = std::max(longest_throw_mm, leg.throw_mm);
  for (Leg& leg : robot.legs) {
    leg.play_mm = std::min(2 * leg.play_mm + longest_throw_mm / 10, kMaxToleranceMm);
  }
  return robot;
}

Robot slowed(Robot robot) {
  for (Leg& leg : robot.legs) leg = with_rates_scaled(leg, 0.8);
  return robot;
}

std::vector<Robot> robots_for(Pace pace, const Robot& measured) {
  if (pace == Pace::kFast) return {measured};
  return {measured, loosened(measured), slowed(measured), worn(measured)};
}

double safe_score_m(std::span<const double, 4> distances_m) {
  const double measured_m = distances_m[0];
  if (measured_m <= 0) return measured_m;
  // The floor keeps gaits ranked when none of them walks on the worst robot.
  const double floor_m = measured_m / 100;
  double product = 1;
  for (const double distance_m : distances_m) product *= std::max(distance_m, floor_m);
  return std::sqrt(std::sqrt(product));
}

}  // namespace regait
