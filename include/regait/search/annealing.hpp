#pragma once

#include <cstdint>
#include <vector>

#include "regait/core/progress.hpp"
#include "regait/gait/objective.hpp"
#include "regait/gait/pace.hpp"
#include "regait/search/bookmark.hpp"
#include "regait/search/result.hpp"

namespace regait {

/// The population shrinks as the search goes on, so its length is counted in gaits scored.
inline constexpr int kGaitsAGeneration = 512;
inline constexpr int kAnnealingGenerations = 2000;

/// The safe pace walks each gait on four robots, so it tries fewer in the same time.
constexpr int annealing_generations(Pace pace) {
  return pace == Pace::kSafe ? 700 : kAnnealingGenerations;
}

struct AnnealingOptions {
  std::uint64_t seed = 0;
  int generations = kAnnealingGenerations;
  int threads = 0;  ///< 0: every core
  /// Gaits to carry on from. The result scores at least as well as each of them.
  std::vector<ActivationCycle> known = {};
  ProgressCallback on_progress = {};
  Bookmark bookmark = {};
};

/// The default search: population annealing over free-form cycles, started from gaits built on the
/// robot's own balanced sets of legs. docs/search.md describes it.
SearchResult anneal_gait(const Robot& robot, const Objective& objective,
                         const AnnealingOptions& options);

}  // namespace regait
