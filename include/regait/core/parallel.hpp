#pragma once

#include <functional>
#include <memory>

#include "regait/core/progress.hpp"

namespace regait {

/// Runs independent jobs on a fixed number of threads. Jobs write their results by index and key
/// their random streams by index, so that no result depends on the thread count.
class Workers {
 public:
  static constexpr int kMaxThreads = 1024;

  /// `threads` = 0 uses every core.
  explicit Workers(int threads);
  ~Workers();
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;

  /// Calls job(0) .. job(count - 1) and waits. An exception from a job is thrown again here.
  void for_each(int count, const std::function<void(int)>& job) const;

  /// The same for long jobs, with progress counted in `unit`. Once told to stop, it finishes the
  /// jobs under way. Returns n, where jobs 0 .. n - 1 ran.
  int for_each_until_stopped(int count, std::string_view unit, const ProgressCallback& on_progress,
                             const std::function<void(int)>& job) const;

 private:
  struct Arena;
  std::unique_ptr<Arena> arena_;
};

}  // namespace regait
