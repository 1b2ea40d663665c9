#pragma once

#include <array>
#include <span>

namespace regait {

inline constexpr int kBlendedAnchors = 4;

struct Share {
  int index = 0;
  double weight = 0;
};

/// The nearest anchors, nearest first, with weights that sum to 1.
using Blend = std::array<Share, kBlendedAnchors>;

/// Weights go as (1 - d / R) / d, where R is the distance to the first anchor left out: the blend
/// is exact at an anchor, and has no jump where the nearest ones change.
Blend blend_of(std::span<const double> squared_distances);

}  // namespace regait
