#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "regait/gait/robot.hpp"

namespace regait {

/// Bit i stands for leg i.
using LegSet = std::uint8_t;

constexpr bool contains(LegSet legs, int leg) { return ((legs >> leg) & 1) != 0; }

enum class Stability : std::uint8_t { kFalls, kMarginal, kStatic };

/// Which sets of legs can carry the robot, judged by where its balance point lies in the polygon
/// of their hips. Legs that bear no weight are ignored.
class Balance {
 public:
  /// Throws InputError if the robot is invalid or cannot stand.
  explicit Balance(const Robot& robot);

  [[nodiscard]] LegSet bearing() const { return bearing_; }
  [[nodiscard]] Stability stability(LegSet legs) const { return stability_[legs & bearing_]; }

  /// The sets that are at least this stable, and are not so with any leg taken away.
  [[nodiscard]] std::vector<LegSet> smallest_sets(Stability at_least) const;

  /// The sets that are not static, and become so with any leg added.
  [[nodiscard]] std::vector<LegSet> largest_unsteady_sets() const;

 private:
  LegSet bearing_ = 0;
  std::array<Stability, 1U << kMaxLegs> stability_{};
};

/// Throws InputError if the robot is invalid or cannot stand.
inline void require_standing(const Robot& robot) { [[maybe_unused]] const Balance balance(robot); }

}  // namespace regait
