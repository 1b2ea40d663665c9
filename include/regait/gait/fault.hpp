#pragma once

#include <tuple>

namespace regait {

enum class FaultKind { kMissing, kLimp, kLocked, kThrow, kWeak, kShort, kSlipped, kReversed };

/// Damage that is put on a compiled model for one rollout, so that many kinds can be tried quickly.
struct Fault {
  int leg = 0;
  FaultKind kind = FaultKind::kMissing;
  int joint = -1;  ///< in the leg, from the hip; -1 for all of them
  /// The share of strength or length that is left; or in radians, the travel to either side, or
  /// how far from standing a joint has locked or its horn has slipped.
  double amount = 0;

  bool operator==(const Fault&) const = default;
  bool operator<(const Fault& other) const {
    return std::tie(leg, kind, joint, amount) <
           std::tie(other.leg, other.kind, other.joint, other.amount);
  }
};

}  // namespace regait
