#pragma once

#include <vector>

#include "regait/core/random.hpp"
#include "search/space.hpp"

/// Structured gaits for the default search to start from.
namespace regait {

/// Two stances with no leg in common take turns: the tripod, the trot and their kin.
/// The likeliest come first, and at most `count` are given.
std::vector<ActivationCycle> alternating_gaits(const SearchSpace& space, std::size_t count);

/// A relay of random stances, or a wave in which each leg steps at its own phase.
void draw_template(const SearchSpace& space, Random& random, ActivationCycle& cycle);

}  // namespace regait
