#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "regait/hybrid/trial.hpp"

namespace regait {

inline constexpr int kTilings = 10;
inline constexpr int kTileIntervals = 12;

/// Tile numbers must fit in 64 bits.
inline constexpr int kMaxTiledInputs = 16;

struct InputRange {
  double low = 0;
  double high = 1;

  bool operator==(const InputRange&) const = default;
};

using Tiles = std::array<std::uint64_t, kTilings>;

/// The CMAC of Yamada et al.: the tile that an observation lies in, in each of 10 shifted grids.
/// Inputs outside their range count as at its edge.
Tiles tiles_of(const Observation& observation, const std::vector<InputRange>& ranges);

}  // namespace regait
