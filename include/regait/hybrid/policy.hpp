#pragma once

#include <cstdint>
#include <unordered_map>
#include <variant>
#include <vector>

#include "regait/hybrid/tile_coder.hpp"
#include "regait/hybrid/trial.hpp"

namespace regait {

/// The known controller acts everywhere.
struct KnownOnly {
  bool operator==(const KnownOnly&) const = default;
};

/// The default method's result for a plant that moves in leaps: remembered states, and at each of
/// them how much every action gains over the known controller. The nearest few states decide.
struct AnchorTable {
  std::vector<double> input_scales;          ///< an input is divided by its scale
  std::vector<std::vector<double>> anchors;  ///< scaled
  std::vector<std::vector<double>> advantages;

  bool operator==(const AnchorTable&) const = default;
};

/// The paper's result. Each tile holds a weight for each action, then the selection module's
/// weights for the known controller and for the learner. A value is the sum over 10 tiles.
struct TileTable {
  std::vector<InputRange> ranges;
  std::vector<double> untouched;  ///< the weights of a tile that is not in `tiles`
  std::unordered_map<std::uint64_t, std::vector<double>> tiles;

  bool operator==(const TileTable&) const = default;
};

inline constexpr int kMaxGates = 8;

/// The default method's result for a plant that moves in small steps. A small network gives a
/// control and a margin, and the known controller acts wherever it is within that margin.
struct NetworkTable {
  std::vector<double> input_offsets =
      {};  ///< taken from an input, before it is divided by its scale
  std::vector<double> input_scales = {};
  std::vector<std::vector<double>> codes = {};  ///< how the network sees each listed action
  int gates = 0;
  std::vector<double> weights = {};  ///< as docs/learner.md lays them out
  double dither = 0;                 ///< the share of random controls, in a policy that explores

  bool operator==(const NetworkTable&) const = default;
};

struct Decision {
  int action = kKnownController;
  Control control;
};

/// A frozen hybrid controller: it learns nothing more, and always decides alike.
struct Policy {
  int inputs = 0;
  std::vector<Control> actions;
  std::variant<KnownOnly, AnchorTable, TileTable, NetworkTable> table;
  std::vector<InputRange> control_ranges = {};  ///< in place of `actions`

  /// The length of a control.
  [[nodiscard]] std::size_t controls() const {
    return actions.empty() ? control_ranges.size() : actions.front().size();
  }

  /// An index into `actions`, kOwnControl or kKnownController. Only a NetworkTable needs the known
  /// control. Throws InputError for bad numbers.
  [[nodiscard]] int choose(const Observation& observation, const Control& known_control = {}) const;

  [[nodiscard]] Decision decide_given(const Observation& observation,
                                      const Control& known_control) const;

  /// Calls `known` at every step, used or not, so that any state in it stays current.
  [[nodiscard]] Decision decide(const Observation& observation, const Controller& known) const;

  bool operator==(const Policy&) const = default;
};

}  // namespace regait
