#include "regait/gait/activation_cycle.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

namespace regait {
namespace {

TEST(ActivationCycle, plays_its_start_once_and_its_loop_for_ever) {
  EXPECT_THAT(played({{{7, 2}}, {{1, 1}, {9, 0}, {2, 2}}}, 7),
              ::testing::ElementsAre(7, 7, 1, 2, 2, 1, 2));
  EXPECT_THAT(played({{{7, 2}}, {}}, 7), ::testing::ElementsAre(7, 7));
}

TEST(ActivationCycle, compacts_to_one_period_without_a_needless_start) {
  const ActivationCycle wordy{{{2, 1}, {2, 1}}, {{1, 1}, {2, 2}, {1, 1}, {2, 1}, {2, 1}}};
  EXPECT_EQ(compacted(wordy), (ActivationCycle{{}, {{2, 2}, {1, 1}}}));
}

RC_GTEST_PROP(ActivationCycle, plays_the_same_when_compacted,
              (const std::vector<bool>& start, const std::vector<bool>& loop)) {
  ActivationCycle cycle;
  for (const bool bit : start) cycle.start.push_back({bit ? Activation{1} : Activation{2}, 2});
  for (const bool bit : loop) cycle.loop.push_back({bit ? Activation{1} : Activation{2}, 1});
  RC_ASSERT(played(compacted(cycle), 500) == played(cycle, 500));
}

}  // namespace
}  // namespace regait
