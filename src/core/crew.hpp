#pragma once

#include <atomic>
#include <chrono>

#include "core/packing.hpp"
#include "regait/core/parallel.hpp"
#include "regait/core/ranks.hpp"

namespace regait {

/// What lets a run go on where it stopped. A run follows from its jobs' results alone, so most are
/// resumed by going through them again with the results in hand.
struct Journal {
  std::vector<std::string> batches;  ///< the results of each map(), in order
  std::string state;                 ///< of a search whose jobs are too small to be worth noting
};
REGAIT_PACKS(Journal, batches, state)

/// Spreads jobs over threads and ranks, and notes their results in a journal. Every rank makes the
/// same calls in the same order, and gets all of the results.
class Crew {
 public:
  /// `threads` = 0 uses this rank's share of the cores.
  explicit Crew(int threads, Ranks* ranks = nullptr);

  /// What job(0) .. job(count - 1) return. A job may run on another rank or not at all, so it must
  /// have no other effect. A map within a job stays on this rank.
  template <class Job>
  auto map(int count, const Job& job) {
    return unpacked<Job>(run(count, packing(job)));
  }

  /// The same for long jobs, with progress counted in `unit`. If it is stopped, it gives the first
  /// results only. A lone job runs on the caller's thread of every rank, with no progress.
  template <class Job>
  auto map_until_stopped(int count, std::string_view unit, const Job& job) {
    return count == 1 ? std::vector{job(0)} : unpacked<Job>(run_long(count, unit, packing(job)));
  }

  /// Reports progress from now on to `callback`. Returns the callback for the work to use, with
  /// which every rank stops if any is told to.
  ProgressCallback watched_by(ProgressCallback callback);
  [[nodiscard]] bool was_stopped() const { return stopped_; }

  [[nodiscard]] bool leads() const { return ranks_ == nullptr || ranks_->index() == 0; }

  /// Every rank's text, the leader's first.
  std::vector<std::string> share(const std::string& mine);

  /// From now on this rank works alone.
  void part();

  /// Takes results from `earlier` while they last. `keep`, if given, is called every few seconds,
  /// and on a stop.
  void open_journal(Journal earlier, std::function<void()> keep);
  [[nodiscard]] const Journal& journal() const { return journal_; }

  /// Notes a search's state, if it is time to keep one or the search has been stopped.
  void offer_state(const std::function<std::string()>& state);

  /// For jobs that stay on this rank, and out of the journal.
  [[nodiscard]] const Workers& workers() const { return workers_; }
  [[nodiscard]] int threads() const { return threads_; }

 private:
  using Results = std::vector<std::string>;  ///< packed; empty where a job has not run
  using PackingJob = std::function<std::string(int)>;

  template <class Job>
  static PackingJob packing(const Job& job) {
    return [&job](int index) { return packed(job(index)); };
  }

  template <class Job>
  static auto unpacked(const Results& results) {
    std::vector<std::invoke_result_t<Job, int>> values(results.size());
    for (std::size_t index = 0; index < results.size(); ++index)
      unpack(results[index], values[index]);
    return values;
  }

  Results run(int count, const PackingJob& job);
  Results run_long(int count, std::string_view unit, const PackingJob& job);
  void run_round(Results& results, std::string_view unit, const PackingJob& job);

  [[nodiscard]] int rank_count() const;
  [[nodiscard]] std::vector<int> my_share(const Results& results) const;
  void pool(Results& results, const std::vector<int>& mine);
  bool agree_to_go_on(bool willing);

  [[nodiscard]] Results recalled(int count) const;
  void note(const Results& results);
  [[nodiscard]] bool is_time_to_keep() const;
  void keep_if_due();

  Ranks* ranks_;
  int threads_;
  Workers workers_;
  ProgressCallback on_progress_;
  std::atomic<bool> in_a_job_ = false;
  bool stopped_ = false;  ///< what follows is no part of the unbroken run, so it is not noted
  bool resumed_ = false;
  Journal journal_;
  std::size_t batch_ = 0;
  std::function<void()> keep_;
  std::chrono::steady_clock::time_point keep_at_;
};

}  // namespace regait
