#pragma once

#include <span>

#include "reflex/walker.hpp"
#include "regait/hybrid/trial.hpp"

namespace regait {

enum ReflexInput { kTroubleInput, kPitchInput, kHeadingInput };

/// Turns one walk's cycles, in order, into the learner's observations.
class Observer {
 public:
  explicit Observer(const ReflexLoops& loops);

  Observation observe(const CycleCues& cycle);

  /// In place of observe(), for loops that have no weights yet.
  std::array<double, REGAIT_TERMS> terms(const CycleCues& cycle);

 private:
  const ReflexLoops& loops_;
  regait_senses senses_ = {};
};

/// A cycle of a practice walk, where the simulator knows the ground.
struct PractisedCycle {
  CycleCues seen;
  bool uneven = false;
  double headway_share = 0;
  bool fell = false;  ///< so its cues are those of the cycle before
};

using PracticeWalk = std::vector<PractisedCycle>;

/// Sets each loop's usual cues, and the weights that tell trouble from them.
void fit_senses(std::span<const PracticeWalk> walks, ReflexLoops& loops);

}  // namespace regait
