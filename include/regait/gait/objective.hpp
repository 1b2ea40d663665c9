#pragma once

#include <span>

#include "regait/gait/activation_cycle.hpp"

namespace regait {

/// What a search maximises. This is all that a search knows of the world.
class Objective {
 public:
  virtual ~Objective() = default;

  /// Writes one score for each cycle. A cycle always gets the same score, and several threads
  /// may call at once.
  virtual void score(std::span<const ActivationCycle> cycles, std::span<double> scores_m) const = 0;

  [[nodiscard]] double score_of(const ActivationCycle& cycle) const {
    double score_m = 0;
    score({&cycle, 1}, {&score_m, 1});
    return score_m;
  }
};

struct TickOutcome {
  double progress_m = 0;
  LegSet support = 0;
  LegSet going_back = 0;  ///< the legs that moved back, on the floor or not
  bool moved = false;     ///< whether any leg moved
};

/// A robot that can be walked one activation at a time and take a step back, which the paper's
/// gene-by-gene evaluator needs.
class Stepper {
 public:
  virtual ~Stepper() = default;

  /// Returns to standing.
  virtual void reset() = 0;
  virtual TickOutcome step(Activation activation) = 0;
  /// Takes back the last step.
  virtual void undo() = 0;
};

}  // namespace regait
