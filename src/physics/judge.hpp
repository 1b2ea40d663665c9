#pragma once

#include "physics/simulator.hpp"
#include "regait/gait/pace.hpp"

namespace regait {

/// What a rollout is worth as a walk in one direction.
class Judge {
 public:
  Judge(const Body& body, Direction direction, Pace pace);

  /// In the wanted direction. For a turn it is the speed of the feet around the centre.
  [[nodiscard]] double speed_m_s(const Outcome& outcome) const;

  /// The speed, marked down for veering and, in proportion to `strictness`, for everything that is
  /// not walking.
  [[nodiscard]] double fitness(const Outcome& outcome, double strictness) const;

  /// How far a rollout is outside the walking rules and the pace's margins, as a sum of relative
  /// excesses. It is 0 only a little inside them, which leaves room for other robots.
  [[nodiscard]] double compute_constraint_violation(const Outcome& outcome) const;

 private:
  Direction direction_;
  Pace pace_;
  double length_m_;
  double turning_radius_m_ = 0;
};

}  // namespace regait
