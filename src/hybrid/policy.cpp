#include "regait/hybrid/policy.hpp"

#include <algorithm>

#include "hybrid/blend.hpp"
#include "hybrid/checks.hpp"
#include "hybrid/network.hpp"
#include "hybrid/tile_values.hpp"

namespace regait {
namespace {

/// For the tables that hold no choice of their own among the listed actions.
int choice_of(const auto& /*table*/, const Observation& /*observation*/, int /*actions*/) {
  return kKnownController;
}

int choice_of(const AnchorTable& table, const Observation& observation, int actions) {
  std::vector<double> squared_distances(table.anchors.size());
  for (std::size_t input = 0; input < observation.size(); ++input) {
    const double scaled = observation[input] / table.input_scales[input];
    for (std::size_t anchor = 0; anchor < table.anchors.size(); ++anchor) {
      const double gap = scaled - table.anchors[anchor][input];
      squared_distances[anchor] += gap * gap;
    }
  }
  std::vector<double> advantages(actions);
  for (const Share& share : blend_of(squared_distances)) {
    for (int action = 0; action < actions; ++action) {
      advantages[action] += share.weight * table.advantages[share.index][action];
    }
  }
  const auto best = std::ranges::max_element(advantages);
  return *best > 0 ? static_cast<int>(best - advantages.begin()) : kKnownController;
}

int choice_of(const TileTable& table, const Observation& observation, int actions) {
  const Tiles tiles = tiles_of(observation, table.ranges);
  Random same_for_a_tile(tiles[0]);
  return hybrid_choice(values_at(table, tiles), actions, same_for_a_tile);
}

/// `observation` has been checked.
int listed_choice(const Policy& policy, const Observation& observation) {
  return std::visit(
      [&](const auto& held) {
        return choice_of(held, observation, static_cast<int>(policy.actions.size()));
      },
      policy.table);
}

Decision decision_of(const Policy& policy, const Observation& observation,
                     const Control& known_control) {
  const int action = listed_choice(policy, observation);
  if (action != kKnownController) return {action, policy.actions[action]};
  require_numbers("the known controller's control", known_control, policy.controls());
  const auto* network = std::get_if<NetworkTable>(&policy.table);
  return network != nullptr ? network_decision(*network, policy, observation, known_control)
                            : Decision{action, known_control};
}

}  // namespace

int Policy::choose(const Observation& observation, const Control& known_control) const {
  require_numbers("observation", observation, inputs);
  return std::holds_alternative<NetworkTable>(table)
             ? decision_of(*this, observation, known_control).action
             : listed_choice(*this, observation);
}

Decision Policy::decide_given(const Observation& observation, const Control& known_control) const {
  require_numbers("observation", observation, inputs);
  return decision_of(*this, observation, known_control);
}

Decision Policy::decide(const Observation& observation, const Controller& known) const {
  require_numbers("observation", observation, inputs);
  return decision_of(*this, observation, known(observation));
}

}  // namespace regait
