#pragma once

#include <cstdint>

#include "regait/gait/objective.hpp"

/// General-purpose optimisers on the paper's genome, with moves held to at most 7. Each makes one
/// run of about 32,000 evaluations a chain and returns its best score; callers restart them.
namespace regait::bench {

inline constexpr int kPeerEvaluations = 32'000;

/// pagmo's simple genetic algorithm with its default settings and a population of 64.
double pagmo_sga(const Objective& objective, int legs, std::uint64_t seed);

/// Simulated annealing that flips one bit plus one expected, cooling from 5 cm to 0.25 cm.
/// Several `chains` run side by side and fill the SIMD lanes.
double bit_annealing(const Objective& objective, int legs, std::uint64_t seed, int chains);

}  // namespace regait::bench
