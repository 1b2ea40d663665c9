#pragma once

#include "core/crew.hpp"
#include "physics/simulator.hpp"
#include "physics/walking_rules.hpp"

namespace regait {

struct EvaluationOptions {
  int rollout_count = kPreflightRolloutCount;
  /// Draws the robots after the first kPreflightRolloutCount, which are the same for every seed.
  std::uint64_t seed = 0;
  RuleSet rules = RuleSet::kAll;
  std::vector<Fault> faults = {};  ///< on every robot
};

/// Scores `motion` on varied robots that no search draws. The first is the nominal robot. A score
/// without `faults` implies that the pre-flight check passes. `fine` must simulate `body`.
MotionScore evaluate_motion(const Body& body, const Simulator& fine, const Motion& motion,
                            const EvaluationOptions& options, Crew& crew);

/// The statistics of `outcomes`, and their violations of `rules` and of the safe margins.
MotionScore summarize_outcomes(const Body& body, const Motion& motion,
                               std::vector<Outcome> outcomes, RuleSet rules);

}  // namespace regait
