#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "regait/kinematic/model.hpp"

namespace regait {

/// The kernel counts lengths in tenths of a millimetre, so that every lane width gives the same
/// result. The ranges in robot.hpp keep every sum within its integer.
inline constexpr double kQuantaPerMm = 10;

/// Divisible by each number of supporting legs, which makes their mean travel an integer.
inline constexpr int kMeanScale = 840;

/// Reward = (mean + least travel) x kMeanScale x 2, or x 1 at half credit.
inline constexpr double kRewardPerM = 2 * kMeanScale * 2 * kQuantaPerMm * 1000;

inline constexpr std::size_t kMaxLanes = 32;

/// A constant repeated in every lane, because a load is cheaper than a 16-bit broadcast.
struct alignas(64) Splat {
  std::array<std::int16_t, kMaxLanes> lanes{};
};

/// Lengths in quanta, and rates in quanta a tick.
struct LegTable {
  Splat up_bit, back_bit, set_bit;
  Splat up_rate, minus_down_rate, lowest, highest;
  Splat back_rate, minus_forward_rate, furthest_back, play;
};

struct KinematicModel::Tables {
  std::vector<LegTable> legs;  ///< only those that bear weight
  /// The smallest balanced sets, as places in `legs`. A pair repeats one of its legs.
  std::vector<std::array<std::uint8_t, 3>> balanced_sets;
  /// For each largest set that is not static, the legs outside it.
  std::vector<Splat> steadying_legs;
  std::int16_t contact_tolerance = 0;
  /// After this many ticks of one activation, no leg moves.
  int settle_ticks = 0;
};

/// The state of one robot, in the order of Tables::legs.
struct LegPositions {
  std::array<std::int16_t, kMaxLegs> height{};
  std::array<std::int16_t, kMaxLegs> back{};
  std::int16_t drawing_back = 0;  ///< the back bits of the last activation

  bool operator==(const LegPositions&) const = default;
};

LegPositions standing(const KinematicModel::Tables& tables);

/// One tick of one robot.
TickOutcome run_tick(const KinematicModel::Tables& tables, Activation activation,
                     LegPositions& positions);

/// Whole trials, one cycle to a SIMD lane.
void run_trials(const KinematicModel::Tables& tables, std::span<const ActivationCycle> cycles,
                std::span<double> distances_m);

}  // namespace regait
