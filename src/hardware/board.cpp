#include "hardware/board.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace regait {

std::string Board::fail_safe() const {
  return "These servos have no fail-safe: if the link is lost they hold where they are, so keep "
         "their power switch in reach.";
}

std::string names_of_bits(int bits, std::span<const char* const> names) {
  std::vector<std::string> set;
  for (std::size_t bit = 0; bit < 16; ++bit) {
    if ((bits >> bit & 1) != 0)
      set.push_back(bit < names.size() ? names[bit] : fmt::format("bit {}", bit));
  }
  return fmt::format("{}", fmt::join(set, ", "));
}

std::vector<Target> make_release_targets(const std::vector<int>& channels) {
  std::vector<Target> targets(channels.size());
  std::ranges::transform(channels, targets.begin(), [](int channel) { return Target{channel, 0}; });
  return targets;
}

}  // namespace regait
