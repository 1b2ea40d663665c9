#include "regait/core/random.hpp"

#include <Random123/philox.h>

#include <algorithm>

namespace regait {
namespace {

std::uint32_t low_word(std::uint64_t value) { return static_cast<std::uint32_t>(value); }
std::uint32_t high_word(std::uint64_t value) { return static_cast<std::uint32_t>(value >> 32U); }

}  // namespace

void Random::refill() {
  using Philox = r123::Philox4x32;
  const Philox::key_type key{{low_word(seed_), high_word(seed_)}};
  for (std::size_t first = 0; first < words_.size(); first += 4, ++block_) {
    const Philox::ctr_type counter{
        {low_word(block_), high_word(block_), static_cast<std::uint32_t>(stream_), index_}};
    const Philox::ctr_type drawn = Philox()(counter, key);
    std::copy(drawn.begin(), drawn.end(), words_.begin() + first);
  }
  used_ = 0;
}

std::uint64_t run_seed(std::uint64_t study_seed, int run) {
  Random random(study_seed, Stream::kRunSeeds, static_cast<std::uint32_t>(run));
  const std::uint64_t high = random.bits();
  return (high << 32U) | random.bits();
}

}  // namespace regait
