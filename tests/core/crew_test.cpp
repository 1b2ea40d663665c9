#include "core/crew.hpp"

#include <gmock/gmock.h>

#include "regait/core/error.hpp"
#include "support/ranks.hpp"

namespace regait {
namespace {

using ::testing::ElementsAre;

TEST(Crew, runs_each_job_on_one_rank_and_gives_every_rank_all_results) {
  std::array<std::atomic<int>, 3> jobs_run{};
  testing::on_ranks(3, [&](Ranks& ranks) {
    Crew crew(2, &ranks);
    const auto sum_below = [&](int count) {
      ++jobs_run[ranks.index()];
      int sum = 0;
      for (const int each : crew.map(count, [](int index) { return index; })) sum += each;
      return sum;
    };
    EXPECT_THAT(crew.map(7, sum_below), ElementsAre(0, 0, 1, 3, 6, 10, 15));
    EXPECT_THAT(crew.map_until_stopped(2, "sum", sum_below), ElementsAre(0, 0));
  });
  EXPECT_THAT(std::vector<int>(jobs_run.begin(), jobs_run.end()), ElementsAre(4, 3, 2));
}

TEST(Crew, stops_on_every_rank_when_one_is_told_to) {
  testing::on_ranks(2, [](Ranks& ranks) {
    Crew crew(1, &ranks);
    const ProgressCallback go_on =
        crew.watched_by([&](const Progress&) { return ranks.index() == 0; });
    // Rank 1 finishes job 1 and no more, so job 3 is the first gap.
    EXPECT_THAT(crew.map_until_stopped(9, "job", [](int job) { return job; }),
                ElementsAre(0, 1, 2));
    EXPECT_FALSE(go_on({}));
  });
}

TEST(Crew, does_not_wait_for_a_rank_that_has_failed) {
  testing::on_ranks(3, [](Ranks& ranks) {
    if (ranks.index() == 2) return ranks.leave("no disk");
    EXPECT_THAT([&] { Crew(1, &ranks).map(5, [](int job) { return job; }); },
                ::testing::ThrowsMessage<RunError>(::testing::StrEq("rank 2 stopped: no disk")));
  });
}

TEST(Crew, takes_from_a_journal_what_was_done_before_the_stop_and_nothing_after) {
  Crew first(1);
  first.open_journal({}, [] {});
  const ProgressCallback go_on = first.watched_by([](const Progress& now) { return now.done < 2; });
  const auto early = [](int job) { return 10 + job; };
  first.map(2, early);
  first.map_until_stopped(4, "job", early);
  first.map(1, early);

  Crew second(1);
  second.open_journal(first.journal(), [] {});
  const auto late = [](int job) { return 20 + job; };
  EXPECT_THAT(second.map(2, late), ElementsAre(10, 11));
  EXPECT_THAT(second.map_until_stopped(4, "job", late), ElementsAre(10, 11, 22, 23));
  EXPECT_THAT(second.map(1, late), ElementsAre(20));
}

}  // namespace
}  // namespace regait
