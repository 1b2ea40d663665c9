#pragma once

#include "hybrid/world.hpp"

namespace regait {

/// Trials that are imagined side by side. It is the same at every SIMD width, and so are results.
inline constexpr int kImaginedTrials = 32;

/// One number for each of them.
struct alignas(64) Draws {
  std::array<float, kImaginedTrials> values;
};

/// What a network is judged on: starts, and for each a plant that the data allow.
struct Imagining {
  const World* world = nullptr;
  int steps = 0;
  std::vector<Draws> starts = {};   ///< for each input
  std::vector<Draws> weights = {};  ///< of each formula in turn: known, moves, reward, exits
  std::vector<Draws> noise = {};    ///< standard normal, used round and round
  /// These shape a search, and are 0 where a return is to be predicted.
  double take_over_cost = 0;
  double value_of_going_on = 0;  ///< when the steps run out
  double straying_risk = 0;      ///< the chance of failure, a whole range beyond what was seen
  double straying_cost = 0;      ///< likewise, where trials cannot end
};

/// `starts` has a row for each imagined trial.
Imagining imagining_of(const World& world, const Matrix& starts, int steps, Random& random);

/// The mean return of the network with these weights.
double imagined_return(const Imagining& imagining, const NetworkShape& shape,
                       const std::vector<double>& weights);

}  // namespace regait
