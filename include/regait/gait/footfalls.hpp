#pragma once

#include <vector>

#include "regait/gait/objective.hpp"

namespace regait {

/// One loop of a gait, long after its start.
struct Footfalls {
  std::vector<TickOutcome> ticks;
  double speed_m_s = 0;  ///< the speed that the gait keeps up
};

/// Walks on past a whole trial, then records one loop.
Footfalls settled_footfalls(const ActivationCycle& cycle, Stepper& stepper);

/// Whether two sets of legs take turns to carry the robot: in the last 200 ticks of a trial they
/// are the support for at least 70 % together and 25 % each.
bool alternates_between(LegSet one, LegSet other, const ActivationCycle& cycle, Stepper& stepper);

}  // namespace regait
