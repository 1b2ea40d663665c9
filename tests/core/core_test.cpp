#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "regait/core/parallel.hpp"
#include "regait/core/random.hpp"
#include "regait/core/statistics.hpp"
#include "regait/core/text.hpp"
#include "support/expect.hpp"

namespace regait {
namespace {

using ::testing::Each;
using ::testing::StartsWith;

TEST(Random, gives_the_published_philox_answer_for_a_zero_key_and_counter) {
  Random random(0);
  for (const std::uint32_t word : {0x6627e8d5U, 0xe169c58dU, 0xbc57ac4cU, 0x9b00dbd8U}) {
    EXPECT_EQ(random.bits(), word);
  }
}

TEST(Random, streams_differ_by_seed_purpose_and_index) {
  const std::uint32_t base = Random(1, Stream::kAnnealing, 1).bits();
  EXPECT_NE(Random(1 + (1ULL << 32U), Stream::kAnnealing, 1).bits(), base);
  EXPECT_NE(Random(1, Stream::kCyclicSearch, 1).bits(), base);
  EXPECT_NE(Random(1, Stream::kAnnealing, 2).bits(), base);
  EXPECT_NE(run_seed(1, 2), run_seed(2, 1));
}

TEST(Random, between_covers_both_ends_evenly) {
  Random random(3);
  std::array<int, 5> counts{};
  for (int draw = 0; draw < 50'000; ++draw) ++counts.at(random.between(-2, 2) + 2);
  for (const int count : counts) EXPECT_NEAR(count, 10'000, 400);
}

TEST(Statistics, spread_of_four_values_matches_a_hand_calculation) {
  const Spread spread = spread_of({4, 1, 10, 5});
  EXPECT_DOUBLE_EQ(spread.median, 4.5);
  EXPECT_DOUBLE_EQ(spread.lower_quartile, 3.25);
  EXPECT_DOUBLE_EQ(spread.upper_quartile, 6.25);
  EXPECT_DOUBLE_EQ(spread.mean, 5);
  EXPECT_DOUBLE_EQ(spread.standard_error, std::sqrt(14.0) / 2);
}

TEST(Workers, run_each_job_once_and_pass_exceptions_on) {
  const Workers workers(2);
  std::vector<int> runs(1000);
  workers.for_each(1000, [&](int job) { ++runs[job]; });
  EXPECT_THAT(runs, Each(1));
  EXPECT_THROW(workers.for_each(8, [](int) { throw RunError("job"); }), RunError);
  EXPECT_THAT([] { Workers(-1); }, testing::refuses_with("threads is -1"));
}

TEST(Workers, leave_no_gap_in_the_jobs_when_stopped) {
  std::vector<int> runs(1'000'000);
  const int done = Workers(2).for_each_until_stopped(
      1'000'000, "job", [](const Progress& progress) { return progress.done < 10; },
      [&](int job) { ++runs[job]; });
  ASSERT_GE(done, 10);
  ASSERT_LT(done, 1'000'000);
  EXPECT_EQ(std::ranges::count(runs, 1), done);
  EXPECT_EQ(std::ranges::find(runs, 0) - runs.begin(), done);
}

TEST(Text, numbers_take_either_decimal_mark_unless_it_may_group_thousands) {
  EXPECT_EQ(parse_number(" 1.5 "), 1.5);
  EXPECT_EQ(parse_number("-1,5"), -1.5);
  EXPECT_EQ(parse_number("+0,125"), 0.125);
  for (const char* text : {"1,200", "1,2,3", "1.2.3", "12mm", "nan", "inf", "", "+-1"}) {
    EXPECT_EQ(parse_number(text), std::nullopt) << text;
  }
}

TEST(Text, suggestion_names_the_nearest) {
  const std::vector<std::string> valid{"name", "play_mm", "throw_mm", "up_rate_mm_s"};
  EXPECT_THAT(suggestion("thorw_mm", valid), StartsWith("did you mean 'throw_mm'"));
  EXPECT_THAT(suggestion("Up Rate", valid), StartsWith("did you mean 'up_rate_mm_s'"));
}

TEST(Text, shell_word_keeps_any_text_one_word) {
  EXPECT_EQ(shell_word("runs/a-1/gait.json"), "runs/a-1/gait.json");
  EXPECT_EQ(shell_word("it's $(x)"), "'it'\\''s $(x)'");
  EXPECT_EQ(shell_word(""), "''");
}

}  // namespace
}  // namespace regait
