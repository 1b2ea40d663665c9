#pragma once

#include <cstdint>

#include "regait/gait/activation_cycle.hpp"

namespace regait {

struct SearchResult {
  ActivationCycle cycle;
  double score_m = 0;
  std::int64_t evaluations = 0;  ///< gaits scored
  int generations = 0;
  bool interrupted = false;
};

}  // namespace regait
