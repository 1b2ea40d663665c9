#pragma once

#include "reflex/alternatives.hpp"
#include "reflex/senses.hpp"

namespace regait {

/// Walks over made-up ground with made-up robots, changing loops at random.
std::vector<PracticeWalk> practise(const Subject& subject, const Repertoire& repertoire,
                                   const Alternatives& alternatives, Crew& crew);

/// The cycles that were walked on the level and near the heading, so that a policy for holding it
/// spends its anchors there.
std::vector<Trial> for_holding_a_heading(std::span<const Trial> practice);

/// The walk as a log for the learner. It is marked as abandoned, since its total says nothing of
/// any policy. `loops` must have their senses.
Trial trial_of(const PracticeWalk& walk, const ReflexLoops& loops);

}  // namespace regait
