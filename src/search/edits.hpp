#pragma once

#include "regait/core/random.hpp"
#include "search/space.hpp"

namespace regait {

/// Makes a random change to a cycle whose loop is not empty. Enough of them reach any cycle.
void edit_cycle(const SearchSpace& space, Random& random, ActivationCycle& cycle);

/// Crossover: some legs do as they do in `other`, if its loop has as many cells.
void borrow_legs(const ActivationCycle& other, Random& random, ActivationCycle& cycle);

}  // namespace regait
