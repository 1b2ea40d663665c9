#include "regait/search/annealing.hpp"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <atomic>

#include "regait/gait/footfalls.hpp"
#include "regait/kinematic/model.hpp"
#include "support/hexapod_cases.hpp"
#include "support/plain_model.hpp"
#include "support/robots.hpp"

namespace regait {
namespace {

using testing::servobot;

SearchResult evolve(const Robot& robot, Pace pace, const AnnealingOptions& options = {}) {
  return anneal_gait(robot, *kinematic_objective(robot, pace), options);
}

TEST(Annealing, comes_within_two_percent_of_the_exact_optimum_after_every_damage) {
  for (const auto& [name, steps] : testing::damage_series()) {
    const Robot robot = servobot(steps);
    const double distance_m =
        testing::PlainModel(robot).distance_m(evolve(robot, Pace::kFast).cycle);
    const double share = distance_m / testing::optimum_m(steps);
    EXPECT_GE(share, name == "healthy" ? 0.99 : 0.98) << name;
    EXPECT_LE(share, 1 + 1e-12) << name;
  }
}

TEST(Annealing, lowers_slow_legs_early) {
  EXPECT_GE(evolve(testing::slow_lift_servobot(), Pace::kFast).score_m, 3.45);
}

TEST(Annealing, times_a_stroke_that_takes_many_ticks) {
  Robot robot = servobot();
  for (Leg& leg : robot.legs) leg.back_rate_mm_s = leg.forward_rate_mm_s = 13;
  const double tripod_m = testing::PlainModel(robot).distance_m({{}, {{0x696, 37}, {0x969, 37}}});
  const SearchResult result = evolve(robot, Pace::kFast);
  EXPECT_GE(result.score_m, tripod_m);
  EXPECT_GT(settled_footfalls(result.cycle, *KinematicModel(robot).stepper()).speed_m_s,
            0.9 * tripod_m / kTrialS);
}

TEST(Annealing, the_safe_pace_avoids_the_shuffle_that_play_ruins) {
  constexpr std::array kQuarterThrow{1, 4, 4, 4, 4, 4};
  const Robot measured = servobot({.throw_ticks = kQuarterThrow});
  const testing::PlainModel loose(servobot({.throw_ticks = kQuarterThrow, .play_mm = 8}));
  EXPECT_LT(loose.distance_m(evolve(measured, Pace::kFast).cycle), 1.3);
  EXPECT_GT(loose.distance_m(evolve(measured, Pace::kSafe).cycle), 2.0);
}

TEST(Annealing, gives_the_same_gait_on_any_thread_count_and_simd_width) {
  const Robot robot = testing::uneven_robot(2, 5);
  const auto run = [&](std::uint64_t seed, int threads) {
    return evolve(robot, Pace::kSafe, {.seed = seed, .generations = 60, .threads = threads}).cycle;
  };
  const ActivationCycle first = run(7, 1);
  EXPECT_NE(run(8, 1), first);
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    EXPECT_EQ(run(7, 2), first) << simd_target();
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(Annealing, never_does_worse_than_a_gait_it_was_given) {
  const Robot robot = testing::uneven_robot(2, 5);
  const SearchResult known = evolve(robot, Pace::kFast);
  EXPECT_LT(evolve(robot, Pace::kFast, {.generations = 1}).score_m, known.score_m);
  EXPECT_GE(evolve(robot, Pace::kFast, {.generations = 1, .known = {known.cycle}}).score_m,
            known.score_m);
}

TEST(Annealing, keeps_its_best_gait_when_stopped) {
  const SearchResult result = evolve(
      servobot(), Pace::kFast, {.on_progress = [](const Progress& now) { return now.done < 50; }});
  EXPECT_TRUE(result.interrupted);
  EXPECT_LT(result.generations, kAnnealingGenerations / 10);
  EXPECT_GE(result.score_m, 3.45);
}

TEST(Annealing, counts_every_gait_that_it_scores) {
  struct Counting final : Objective {
    void score(std::span<const ActivationCycle> cycles, std::span<double> scores_m) const override {
      count += std::ssize(cycles);
      model.score(cycles, scores_m);
    }
    KinematicModel model{servobot()};
    mutable std::atomic<std::int64_t> count = 0;
  } counting;
  const SearchResult result = anneal_gait(servobot(), counting, {.generations = 55});
  EXPECT_EQ(result.evaluations, counting.count);
}

TEST(Annealing, keeps_a_useless_leg_still) {
  const Robot robot = servobot({.throw_ticks = {4, 4, 0, -1, 4, 4}});
  const ActivationCycle cycle = evolve(robot, Pace::kSafe).cycle;
  for (const Activation activation : expanded(cycle.loop)) {
    EXPECT_EQ(activation & back_bit(2), cycle.loop[0].activation & back_bit(2));
    EXPECT_EQ(activation & bits_of(0b1000), up_bit(3));
  }
}

TEST(Annealing, its_gaits_keep_up_their_speed_after_the_scored_trial) {
  for (int index = 0; index < 12; ++index) {
    const Robot robot = testing::uneven_robot(3, index);
    const SearchResult result = evolve(robot, Pace::kFast, {.generations = 300});
    const double settled_m_s =
        settled_footfalls(result.cycle, *KinematicModel(robot).stepper()).speed_m_s;
    EXPECT_GT(settled_m_s, 0.95 * result.score_m / kTrialS) << index;
  }
}

}  // namespace
}  // namespace regait
