#include "regait/gait/footfalls.hpp"

#include <algorithm>

namespace regait {

Footfalls settled_footfalls(const ActivationCycle& cycle, Stepper& stepper) {
  Footfalls footfalls;
  const int loop_ticks = ticks_in(cycle.loop);
  if (loop_ticks == 0) return footfalls;
  const int settling_ticks = ticks_in(cycle.start) + loop_ticks * (kTrialTicks / loop_ticks + 1);
  stepper.reset();
  for (const Activation activation : played(cycle, settling_ticks)) stepper.step(activation);
  double distance_m = 0;
  for (const Activation activation : expanded(cycle.loop)) {
    distance_m += footfalls.ticks.emplace_back(stepper.step(activation)).progress_m;
  }
  footfalls.speed_m_s = distance_m * 1000 / (loop_ticks * kTickMs);
  return footfalls;
}

bool alternates_between(LegSet one, LegSet other, const ActivationCycle& cycle, Stepper& stepper) {
  constexpr int kJudgedTicks = 200;
  int on_one = 0;
  int on_other = 0;
  int tick = 0;
  stepper.reset();
  for (const Activation activation : played(cycle, kTrialTicks)) {
    const LegSet support = stepper.step(activation).support;
    if (tick++ < kTrialTicks - kJudgedTicks) continue;
    on_one += support == one ? 1 : 0;
    on_other += support == other ? 1 : 0;
  }
  return 100 * (on_one + on_other) >= 70 * kJudgedTicks &&
         100 * std::min(on_one, on_other) >= 25 * kJudgedTicks;
}

}  // namespace regait
