#pragma once

#include "regait/gait/objective.hpp"
#include "regait/search/result.hpp"
#include "search/space.hpp"

namespace regait {

/// Takes out every servo movement that the score does not need, since each one costs a real robot
/// power and wear. The score never falls.
void tidy(const SearchSpace& space, const Objective& objective, SearchResult& result);

}  // namespace regait
