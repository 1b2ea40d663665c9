#pragma once

#include <cstdint>

#include "regait/core/progress.hpp"
#include "regait/core/ranks.hpp"
#include "regait/tasks/output.hpp"

namespace regait {

inline constexpr int kMaxRuns = 10'000;

struct ReproduceOptions {
  int runs = 50;
  std::uint64_t seed = 0;
  int threads = 0;  ///< 0: every core
  OutputOptions output = {};
  ProgressCallback on_progress = {};
  Ranks* ranks = nullptr;  ///< share the work
};

}  // namespace regait
