#include "core/crew.hpp"

#include <algorithm>
#include <mutex>
#include <thread>
#include <utility>

namespace regait {
namespace {

using namespace std::chrono_literals;
using std::chrono::steady_clock;

constexpr auto kKeepEvery = 3s;

/// A large journal is kept less often, so that keeping it takes at most this part of the time.
constexpr int kOneKeepingIn = 100;

/// Ranks wait for each other at the end of a round of long jobs, so a round holds many.
constexpr int kFewestJobsAThreadInARound = 32;

int threads_for(int threads, const Ranks* ranks) {
  if (threads != 0) return threads;
  const int sharing = ranks == nullptr ? 1 : ranks->on_this_machine();
  return std::clamp(static_cast<int>(std::thread::hardware_concurrency()) / sharing, 1,
                    Workers::kMaxThreads);
}

class RaisedFlag {
 public:
  explicit RaisedFlag(std::atomic<bool>& flag) : flag_(flag) { flag_ = true; }
  ~RaisedFlag() { flag_ = false; }

 private:
  std::atomic<bool>& flag_;
};

bool is_whole(const std::vector<std::string>& results) {
  return std::ranges::none_of(results, &std::string::empty);
}

}  // namespace

Crew::Crew(int threads, Ranks* ranks)
    : ranks_(ranks), threads_(threads_for(threads, ranks)), workers_(threads_) {}

Crew::Results Crew::run(int count, const PackingJob& job) {
  if (in_a_job_ || count == 0) {
    Results results(count);
    workers_.for_each(count, [&](int index) { results[index] = job(index); });
    return results;
  }
  Results results = recalled(count);
  if (!is_whole(results)) {
    const std::vector<int> mine = my_share(results);
    const RaisedFlag busy(in_a_job_);
    workers_.for_each(static_cast<int>(mine.size()),
                      [&](int place) { results[mine[place]] = job(mine[place]); });
    pool(results, mine);
    note(results);
  }
  ++batch_;
  return results;
}

Crew::Results Crew::run_long(int count, std::string_view unit, const PackingJob& job) {
  Results results = recalled(count);
  while (!is_whole(results)) {
    run_round(results, unit, job);
    if (stopped_) break;
  }
  ++batch_;
  results.erase(std::ranges::find_if(results, &std::string::empty), results.end());
  return results;
}

void Crew::run_round(Results& results, std::string_view unit, const PackingJob& job) {
  const auto count = static_cast<int>(results.size());
  const auto earlier =
      count - static_cast<int>(std::ranges::count_if(results, &std::string::empty));
  const auto began = steady_clock::now();
  std::vector<int> mine = my_share(results);
  std::mutex results_mutex;
  bool willing = true;
  const auto on_progress = [&](const Progress& here) {
    const std::scoped_lock lock(results_mutex);
    if (is_time_to_keep()) note(results);
    willing = keep_going(on_progress_,
                         {unit, std::min(count, earlier + here.done * rank_count()), count});
    return willing && (rank_count() == 1 || here.done < kFewestJobsAThreadInARound * threads_ ||
                       steady_clock::now() < began + kKeepEvery);
  };
  const RaisedFlag busy(in_a_job_);
  mine.resize(workers_.for_each_until_stopped(static_cast<int>(mine.size()), unit, on_progress,
                                              [&](int place) {
                                                std::string result = job(mine[place]);
                                                const std::scoped_lock lock(results_mutex);
                                                results[mine[place]] = std::move(result);
                                              }));
  pool(results, mine);
  note(results);
  agree_to_go_on(willing);
}

int Crew::rank_count() const {
  return ranks_ != nullptr && ranks_->together() ? ranks_->count() : 1;
}

/// The jobs that have not run are dealt out like cards.
std::vector<int> Crew::my_share(const Results& results) const {
  const int seat = rank_count() == 1 ? 0 : ranks_->index();
  std::vector<int> mine;
  int dealt = 0;
  for (int index = 0; index < std::ssize(results); ++index) {
    if (results[index].empty() && dealt++ % rank_count() == seat) mine.push_back(index);
  }
  return mine;
}

void Crew::pool(Results& results, const std::vector<int>& mine) {
  if (rank_count() == 1) return;
  std::map<int, std::string> finished;
  for (const int index : mine) finished[index] = results[index];
  for (const std::string& message : share(packed(finished))) {
    unpack(message, finished);
    for (auto& [index, result] : finished) results[index] = std::move(result);
  }
}

std::vector<std::string> Crew::share(const std::string& mine) {
  return rank_count() == 1 ? std::vector{mine} : ranks_->share(mine);
}

void Crew::part() {
  if (ranks_ != nullptr) ranks_->leave();
}

bool Crew::agree_to_go_on(bool willing) {
  const bool all = std::ranges::all_of(share(willing ? "" : "stop"), &std::string::empty);
  // At once, because finishing may take longer than whoever stopped it will wait.
  if (!all && !std::exchange(stopped_, true) && keep_) keep_();
  return all;
}

ProgressCallback Crew::watched_by(ProgressCallback callback) {
  on_progress_ = [this, callback = std::move(callback)](Progress progress) {
    progress.resumed = resumed_;
    return keep_going(callback, progress);
  };
  return [this](const Progress& progress) {
    return agree_to_go_on(keep_going(on_progress_, progress));
  };
}

void Crew::open_journal(Journal earlier, std::function<void()> keep) {
  journal_ = std::move(earlier);
  resumed_ = !journal_.batches.empty() || !journal_.state.empty();
  batch_ = 0;
  keep_ = std::move(keep);
  keep_at_ = steady_clock::now() + kKeepEvery;
}

Crew::Results Crew::recalled(int count) const {
  Results results(count);
  if (!stopped_ && batch_ < journal_.batches.size()) unpack(journal_.batches[batch_], results);
  return results;
}

void Crew::note(const Results& results) {
  if (!keep_ || stopped_) return;
  journal_.batches.resize(batch_ + 1);
  journal_.batches.back() = packed(results);
  keep_if_due();
}

void Crew::offer_state(const std::function<std::string()>& state) {
  if (!keep_ || !(stopped_ || is_time_to_keep())) return;
  journal_.state = state();
  if (stopped_) keep_();
  keep_if_due();
}

bool Crew::is_time_to_keep() const { return keep_ && steady_clock::now() >= keep_at_; }

void Crew::keep_if_due() {
  if (!is_time_to_keep()) return;
  const auto began = steady_clock::now();
  keep_();
  const auto now = steady_clock::now();
  keep_at_ = now + std::max<steady_clock::duration>(kKeepEvery, kOneKeepingIn * (now - began));
}

}  // namespace regait
