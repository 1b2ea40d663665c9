#pragma once

#include <vector>

#include "regait/core/random.hpp"
#include "regait/gait/fault.hpp"

namespace regait {

/// How one built robot differs from its description. All numbers but friction are multiples.
struct Variation {
  double friction = 0.8;
  double torque = 1;
  double speed = 1;
  double stiffness = 1;
  double mass = 1;
  double delay = 1;
  double slack = 1;
  std::vector<Fault> faults = {};
};

/// At the middle of each range.
Variation middling_build();

/// `count` variations without faults that cover each range evenly: a Latin hypercube.
std::vector<Variation> variations(int count, Random& random);

}  // namespace regait
