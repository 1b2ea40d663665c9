#pragma once

#include "reflex/ground.hpp"
#include "regait/tasks/learn_biped.hpp"

namespace regait {

/// All that is done before the first trial. None of it depends on the route or on the seed.
struct Preparation {
  Repertoire repertoire;
  std::vector<Trial> practice;
};

/// From the cache, if it is there. Throws RunError if it is told to stop.
Preparation prepare_reflexes(const Subject& subject, const Robot& robot,
                             const LearnOptions& options);

}  // namespace regait
