#pragma once

#include <array>

namespace regait::testing {

/// A `servobot` whose legs have lost throw, in whole 12 mm ticks.
struct WholeStepHexapod {
  static constexpr int kMissing = -1;
  std::array<int, 6> throw_ticks{4, 4, 4, 4, 4, 4};
  int play_mm = 2;
};

/// The furthest that any sequence of 300 activations goes, by dynamic programming over every
/// leg's position and last direction. `servobot` lifts a leg in one tick, so any balanced support
/// can be had at any tick. It shares no code with the library, the rule for balance included.
double optimum_m(const WholeStepHexapod& robot);

}  // namespace regait::testing
