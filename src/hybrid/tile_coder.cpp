#include "regait/hybrid/tile_coder.hpp"

#include <algorithm>

namespace regait {

Tiles tiles_of(const Observation& observation, const std::vector<InputRange>& ranges) {
  // Shifts that share no factor with 10 keep the tilings off the diagonal.
  constexpr std::array kShifts{1, 3, 7, 9};
  Tiles tiles{};
  for (std::size_t input = 0; input < ranges.size(); ++input) {
    const InputRange& range = ranges[input];
    const double place =
        kTileIntervals *
        std::clamp((observation[input] - range.low) / (range.high - range.low), 0.0, 1.0);
    for (int tiling = 0; tiling < kTilings; ++tiling) {
      const int shift = tiling * kShifts[input % kShifts.size()] % kTilings;
      const auto cell = static_cast<std::uint64_t>(place + static_cast<double>(shift) / kTilings);
      tiles[tiling] = tiles[tiling] * (kTileIntervals + 1) + cell;
    }
  }
  for (int tiling = 0; tiling < kTilings; ++tiling)
    tiles[tiling] = tiles[tiling] * kTilings + tiling;
  return tiles;
}

}  // namespace regait
