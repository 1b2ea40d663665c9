#pragma once

#include <barrier>
#include <thread>

#include "regait/core/ranks.hpp"

namespace regait::testing {

/// Runs `work` on `count` threads that stand in for MPI's ranks.
inline void on_ranks(int count, const std::function<void(Ranks&)>& work) {
  std::vector<std::string> table(count);
  std::barrier<> meeting(count);
  std::vector<std::jthread> threads;
  threads.reserve(count);
  for (int index = 0; index < count; ++index) {
    threads.emplace_back([&, index] {
      Ranks ranks(index, count, count, [&](const std::string& mine) {
        table[index] = mine;
        meeting.arrive_and_wait();
        std::vector<std::string> all = table;
        meeting.arrive_and_wait();
        return all;
      });
      work(ranks);
    });
  }
}

}  // namespace regait::testing
