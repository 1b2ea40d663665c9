#include "regait/core/parallel.hpp"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <thread>

#include "regait/core/error.hpp"

// The thread sanitizer defines these, and they are null in any other program. It cannot see into
// oneTBB's library, so this file is never instrumented and states oneTBB's guarantees instead.
extern "C" [[gnu::weak]] void __tsan_acquire(void* address);
extern "C" [[gnu::weak]] void __tsan_release(void* address);

namespace regait {
namespace {

/// What precedes release() happens before what follows acquire().
struct HappensBefore {
  void release() {
    if (__tsan_release != nullptr) __tsan_release(this);
  }
  void acquire() {
    if (__tsan_acquire != nullptr) __tsan_acquire(this);
  }
};

template <class Action>
class ScopeExit {
 public:
  explicit ScopeExit(Action action) : action_(action) {}
  ~ScopeExit() { action_(); }

 private:
  Action action_;
};

}  // namespace

struct Workers::Arena : tbb::task_arena {
  using tbb::task_arena::task_arena;
};

Workers::Workers(int threads) {
  require_within("threads", threads, 0, kMaxThreads);
  if (threads == 1) return;
  // oneTBB prints a warning when it is asked for more threads than there are cores.
  const int cores = tbb::info::default_concurrency();
  arena_ = std::make_unique<Arena>(threads == 0 ? cores : std::min(threads, cores));
}

Workers::~Workers() = default;

void Workers::for_each(int count, const std::function<void(int)>& job) const {
  if (arena_ && count > 1) {
    // The caller is ordered with each job, but no job with another.
    HappensBefore fork;
    HappensBefore join;
    const ScopeExit after_jobs([&] { join.acquire(); });
    fork.release();
    arena_->execute([&] {
      tbb::parallel_for(0, count, [&](int index) {
        fork.acquire();
        const ScopeExit after_job([&] { join.release(); });
        job(index);
      });
    });
  } else {
    for (int index = 0; index < count; ++index) job(index);
  }
}

int Workers::for_each_until_stopped(int count, std::string_view unit,
                                    const ProgressCallback& on_progress,
                                    const std::function<void(int)>& job) const {
  const std::thread::id caller = std::this_thread::get_id();
  std::atomic<int> next = 0;
  std::atomic<int> finished = 0;
  std::atomic<bool> stopped = false;
  // Jobs are claimed in order, so those that ran are always the first ones.
  for_each(count, [&](int /*any*/) {
    if (stopped) return;
    job(next++);
    const int done = ++finished;
    if (std::this_thread::get_id() == caller && !keep_going(on_progress, {unit, done, count})) {
      stopped = true;
    }
  });
  return finished;
}

}  // namespace regait
