#pragma once

#include <vector>

namespace regait {

/// One cycle of a walk along a route.
struct WalkedCycle {
  double time_s = 0;  ///< when it was decided on
  double x_m = 0;     ///< and where
  int loop = 0;       ///< 0 is the gait's own
  bool uneven = false;
  double headway_m = 0;
  double duration_s = 0;
  double turn_deg = 0;  ///< its mean heading, from that at the start
};

/// One trial of a route.
struct Crossing {
  bool through = false;  ///< in time; on a level route, with the heading held throughout
  bool fell = false;
  double time_s = 0;
  double distance_m = 0;
  double widest_turn_deg = 0;
  std::vector<WalkedCycle> cycles = {};
};

}  // namespace regait
