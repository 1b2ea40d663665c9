#pragma once

#include <vector>

#include "regait/core/random.hpp"
#include "regait/hybrid/policy.hpp"

namespace regait {

/// Each column's sum over the observation's tiles (Yamada et al., eq. 2).
std::vector<double> values_at(const TileTable& table, const Tiles& tiles);

/// The index of the greatest among values[first, first + count), at random among equals.
int greedy(const std::vector<double>& values, int first, int count, Random& random);

/// The selection module's choice, and then the learning module's if that is chosen.
int hybrid_choice(const std::vector<double>& values, int actions, Random& random);

}  // namespace regait
