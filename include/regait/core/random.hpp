#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <numbers>

namespace regait {

/// Names what a stream is for, so that no two parts of a run share draws.
enum class Stream : std::uint32_t {
  kGeneral = 0,
  kCyclicSearch = 1,
  kAnnealing = 2,
  kRunSeeds = 3,
  kTerrain = 4,
  kPlant = 5,
  kLearner = 6,
  kPlanner = 7,
  kVariation = 8,
  kRefinement = 9,
  kExamination = 10,
  kBelief = 11,
  kAdvice = 12,
  kHiddenRobot = 13,
  kAlternatives = 14,
  kPractice = 15,
};

/// Philox4x32-10 draws, the same on every platform. The standard distributions are not.
/// Draw once per statement: compilers order the arguments of a call differently.
class Random {
 public:
  explicit Random(std::uint64_t seed, Stream stream = Stream::kGeneral, std::uint32_t index = 0)
      : seed_(seed), stream_(stream), index_(index) {}

  std::uint32_t bits() {
    if (used_ == words_.size()) refill();
    return words_[used_++];
  }

  /// Uniform in [0, count), with a bias below count / 2^32.
  int below(int count) {
    return static_cast<int>((std::uint64_t{bits()} * static_cast<std::uint32_t>(count)) >> 32U);
  }

  /// Uniform in [low, high].
  int between(int low, int high) { return low + below(high - low + 1); }

  /// Uniform in [0, 1).
  double unit() { return bits() * 0x1p-32; }

  double uniform(double low, double high) { return low + (high - low) * unit(); }

  /// Mean 0 and variance 1, as a sum of four uniform draws: bounded, and free of libm's rounding.
  double normal() {
    double sum = -2;
    for (int draw = 0; draw < 4; ++draw) sum += unit();
    return sum * std::numbers::sqrt3;
  }

  bool chance(double probability) { return unit() < probability; }
  bool coin() { return (bits() & 1U) != 0; }

  template <class Range>
  decltype(auto) pick(Range& range) {
    return range[below(static_cast<int>(range.size()))];
  }

 private:
  void refill();

  std::uint64_t seed_;
  Stream stream_;
  std::uint32_t index_;
  std::uint64_t block_ = 0;
  std::array<std::uint32_t, 32> words_{};
  std::size_t used_ = words_.size();
};

/// The seed of run number `run` in a study. Studies with nearby seeds share no runs.
std::uint64_t run_seed(std::uint64_t study_seed, int run);

}  // namespace regait
