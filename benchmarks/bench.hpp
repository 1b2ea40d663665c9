#pragma once

#include <chrono>
#include <cstdint>

namespace regait::bench {

/// No setting was tuned on seeds from here up.
inline constexpr std::uint64_t kFirstSeed = 1'000'000;

class Stopwatch {
 public:
  [[nodiscard]] double elapsed_s() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - began_).count();
  }

 private:
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
};

/// Each prints one table of docs/figures.md.
void throughput();
void race();
void optimum();
void uneven();
void safe_pace();
void biped_speed();
void slope();
void hard_ground();

}  // namespace regait::bench
