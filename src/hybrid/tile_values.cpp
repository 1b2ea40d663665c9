#include "hybrid/tile_values.hpp"

namespace regait {

std::vector<double> values_at(const TileTable& table, const Tiles& tiles) {
  std::vector<double> values(table.untouched.size());
  for (const std::uint64_t tile : tiles) {
    const auto found = table.tiles.find(tile);
    const std::vector<double>& weights =
        found == table.tiles.end() ? table.untouched : found->second;
    for (std::size_t column = 0; column < values.size(); ++column)
      values[column] += weights[column];
  }
  return values;
}

int greedy(const std::vector<double>& values, int first, int count, Random& random) {
  int best = first;
  int equals = 1;
  for (int index = first + 1; index < first + count; ++index) {
    if (values[index] > values[best]) equals = 0;
    if (values[index] >= values[best]) {
      ++equals;
      if (equals == 1 || random.below(equals) == 0) best = index;
    }
  }
  return best;
}

int hybrid_choice(const std::vector<double>& values, int actions, Random& random) {
  if (greedy(values, actions, 2, random) == actions) return kKnownController;
  return greedy(values, 0, actions, random);
}

}  // namespace regait
