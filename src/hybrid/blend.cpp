#include "hybrid/blend.hpp"

#include <cmath>
#include <limits>

namespace regait {

Blend blend_of(std::span<const double> squared_distances) {
  struct Neighbour {
    int index = 0;
    double squared = std::numeric_limits<double>::infinity();
  };
  std::array<Neighbour, kBlendedAnchors + 1> nearest;
  for (int index = 0; index < std::ssize(squared_distances); ++index) {
    const double squared = squared_distances[index];
    if (squared >= nearest.back().squared) continue;
    int place = kBlendedAnchors;
    for (; place > 0 && nearest[place - 1].squared > squared; --place)
      nearest[place] = nearest[place - 1];
    nearest[place] = {index, squared};
  }
  if (std::isinf(nearest[0].squared)) return {Share{0, 1}};

  // The slack keeps the weights positive and finite when distances tie or vanish.
  constexpr double kSlack = 1e-9;
  const double reach = std::sqrt(nearest.back().squared) * 1.0001 + kSlack;
  Blend blend;
  double total = 0;
  for (int place = 0; place < kBlendedAnchors && std::isfinite(nearest[place].squared); ++place) {
    const double distance = std::sqrt(nearest[place].squared);
    blend[place] = {nearest[place].index, (1 - distance / reach) / (distance + kSlack)};
    total += blend[place].weight;
  }
  for (Share& share : blend) share.weight /= total;
  return blend;
}

}  // namespace regait
