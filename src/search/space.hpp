#pragma once

#include <vector>

#include "regait/gait/activation_cycle.hpp"
#include "regait/gait/robot.hpp"

namespace regait {

/// What the default search takes from a robot's measurements. It edits a cycle one step at a
/// time, and calls a step a cell: one tick long on most robots, several on a slow one.
struct SearchSpace {
  explicit SearchSpace(const Robot& robot);

  /// The legs of `stance` push back on the floor, and the others swing forward in the air.
  [[nodiscard]] Activation stride(LegSet stance) const {
    return static_cast<Activation>((bits_of(stance) ^ kAllUpBits) & usable_bits);
  }

  [[nodiscard]] Step cell(Activation activation) const { return {activation, ticks_a_cell}; }

  std::vector<int> legs;  ///< those that bear weight
  Activation usable_bits = 0;
  Activation idle_bits = 0;  ///< of the other legs
  /// The smallest static sets, then the smallest marginal ones.
  std::vector<LegSet> stances;
  std::vector<int> stroke_cells;  ///< of those legs, shortest first
  int lowering_cells = 1;         ///< of the leg that is slowest to come down
  int short_loop_cells = 0;       ///< room for any gait with one stroke a leg
  int max_loop_cells = 0;
  std::uint16_t ticks_a_cell = 1;
};

}  // namespace regait
