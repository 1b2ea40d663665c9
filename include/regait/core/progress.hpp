#pragma once

#include <functional>
#include <optional>
#include <string_view>

namespace regait {

struct Progress {
  std::string_view unit;  ///< what is counted, such as "generation"
  int done = 0;
  int total = 0;
  std::optional<double> best_speed_m_s = std::nullopt;
  std::string_view stage = {};  ///< such as "backward", where the work has several
  bool resumed = false;         ///< from a checkpoint
};

/// Called on the caller's thread. Return false to stop early and keep what has been found.
using ProgressCallback = std::function<bool(const Progress&)>;

/// Tells `callback`, if there is one, and says whether to go on.
inline bool keep_going(const ProgressCallback& callback, const Progress& progress) {
  return !callback || callback(progress);
}

}  // namespace regait
