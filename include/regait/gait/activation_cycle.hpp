#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "regait/gait/balance.hpp"

namespace regait {

/// The command to every servo. Bit 2i lifts leg i (else it lowers); bit 2i+1 draws it back (else
/// it swings forward).
using Activation = std::uint16_t;

/// How long one activation is held: one tick.
inline constexpr int kTickMs = 100;

/// A gait is scored on its first 30 s, the length of the paper's robot trials.
inline constexpr int kTrialTicks = 300;
inline constexpr double kTrialS = kTrialTicks * kTickMs / 1000.0;

inline constexpr Activation kAllUpBits = 0x5555;
inline constexpr Activation kAllBackBits = 0xAAAA;

constexpr Activation up_bit(int leg) { return static_cast<Activation>(1U << (2 * leg)); }
constexpr Activation back_bit(int leg) { return static_cast<Activation>(2U << (2 * leg)); }

/// Both bits of each leg in the set.
constexpr Activation bits_of(LegSet legs) {
  unsigned spread = legs;
  spread = (spread | (spread << 4U)) & 0x0F0FU;
  spread = (spread | (spread << 2U)) & 0x3333U;
  spread = (spread | (spread << 1U)) & 0x5555U;
  return static_cast<Activation>(spread * 3);
}

struct Step {
  Activation activation = 0;
  std::uint16_t ticks = 0;

  bool operator==(const Step&) const = default;
};

/// The paper's gait: `start` is played once from standing, then `loop` for ever.
struct ActivationCycle {
  std::vector<Step> start;
  std::vector<Step> loop;

  bool operator==(const ActivationCycle&) const = default;
};

int ticks_in(std::span<const Step> steps);

/// One activation for each tick.
std::vector<Activation> expanded(std::span<const Step> steps);

/// The activations of the first `ticks` ticks; fewer if the loop is empty.
std::vector<Activation> played(const ActivationCycle& cycle, int ticks);

/// The same sequence of activations in the fewest steps: equal neighbours merged, a loop that
/// repeats itself cut to one period, and the start's end folded into the loop where they agree.
ActivationCycle compacted(const ActivationCycle& cycle);

}  // namespace regait
