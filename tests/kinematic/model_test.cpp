#include "regait/kinematic/model.hpp"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <set>

#include "regait/gait/footfalls.hpp"
#include "regait/search/genetic_operators.hpp"
#include "support/hexapod_cases.hpp"
#include "support/plain_model.hpp"
#include "support/robots.hpp"

namespace regait {
namespace {

using testing::servobot;

/// The worked examples count 4800 units to the centimetre.
double units(double distance_m) { return distance_m * 480'000; }

ActivationCycle tripod() { return {{}, {{0x696, 4}, {0x969, 4}}}; }

void expect_fitness(const Robot& robot, const ActivationCycle& cycle, double fitness) {
  EXPECT_NEAR(units(KinematicModel(robot).score_of(cycle)), fitness, 1e-6);
  EXPECT_NEAR(units(testing::PlainModel(robot).distance_m(cycle)), fitness, 1e-6);
}

void expect_stroke(Stepper& stepper, Activation activation, LegSet support, double first,
                   double later) {
  for (const double reward : {first, later, later, later}) {
    const TickOutcome tick = stepper.step(activation);
    EXPECT_NEAR(units(tick.progress_m), reward, 1e-9);
    EXPECT_EQ(tick.support, support);
  }
}

TEST(WorkedExample, tripod_on_the_healthy_robot) {
  const auto stepper = KinematicModel(servobot()).stepper();
  expect_stroke(*stepper, 0x696, 0b011001, 4800, 5760);
  expect_stroke(*stepper, 0x969, 0b100110, 4800, 5760);
  expect_fitness(servobot(), tripod(), 1'656'000);
}

TEST(WorkedExample, tripod_with_more_play_less_throw_or_slow_lift) {
  expect_fitness(servobot({.play_mm = 8}), tripod(), 1'440'000);
  const Robot short_throw = servobot({.throw_ticks = {1, 4, 4, 4, 4, 4}});
  expect_stroke(*KinematicModel(short_throw).stepper(), 0x696, 0b011001, 4800, 1920);
  expect_fitness(short_throw, tripod(), 1'218'240);
  expect_fitness(testing::slow_lift_servobot(), tripod(), 1'123'200);
  expect_fitness(testing::slow_lift_servobot(),
                 {{}, {{0x696, 3}, {0x282, 1}, {0x969, 3}, {0x828, 1}}}, 1'656'000);
}

TEST(WorkedExample, diagonal_gait_without_the_middle_legs) {
  const Robot robot = servobot({.throw_ticks = {4, 4, -1, -1, 4, 4}});
  const auto stepper = KinematicModel(robot).stepper();
  expect_stroke(*stepper, 0x906, 0b100001, 2400, 2880);
  expect_stroke(*stepper, 0x609, 0b010010, 2400, 2880);
  expect_fitness(robot, {{}, {{0x906, 4}, {0x609, 4}}}, 828'000);
}

TEST(KinematicModel, an_empty_loop_adds_nothing) {
  expect_fitness(servobot(), {}, 0);
  expect_fitness(servobot(), {{{0x696, 200}}, {{0x969, 0}}}, 4800 + 3 * 5760);
}

TEST(KinematicModel, the_fastest_valid_robot_overflows_nothing) {
  Robot robot = load_robot("octopod");
  for (Leg& leg : robot.legs) {
    leg.throw_mm = kMaxLengthMm;
    leg.back_rate_mm_s = leg.forward_rate_mm_s = leg.up_rate_mm_s = leg.down_rate_mm_s =
        kMaxRateMmS;
    leg.play_mm = 0;
  }
  const KinematicModel model(robot);
  EXPECT_DOUBLE_EQ(model.score_of({{}, {{0x6969, 5}, {0x9696, 5}}}), kMaxRateMmS / 1000 * kTrialS);
  EXPECT_DOUBLE_EQ(model.score_of({{{0xAAAA, 5}}, {}}), kMaxLengthMm / 1000);
}

TEST(Footfalls, tell_a_tripod_from_a_gait_that_stalls) {
  const auto stepper = KinematicModel(servobot()).stepper();
  EXPECT_NEAR(settled_footfalls(tripod(), *stepper).speed_m_s, 0.046 / 0.4, 1e-12);
  EXPECT_TRUE(alternates_between(0b011001, 0b100110, tripod(), *stepper));
  const ActivationCycle one_push{{}, {{0x696, 1}}};
  EXPECT_EQ(settled_footfalls(one_push, *stepper).speed_m_s, 0);
  EXPECT_FALSE(alternates_between(0b011001, 0b100110, one_push, *stepper));
}

/// Uneven, and now and then damaged, very slow or very loose.
Robot awkward_robot(int index, Random& random) {
  Robot robot = testing::uneven_robot(11, index);
  Leg& leg = random.pick(robot.legs);
  if (index % 5 == 1) leg.throw_mm = 0;
  if (index % 5 == 2) leg.bears_weight = robot.legs.size() == 4;
  if (index % 5 == 3) leg = with_rates_scaled(leg, random.uniform(0, 0.1));
  if (index % 5 == 4) leg.play_mm = 40;
  return robot;
}

ActivationCycle random_cycle(int legs, Random& random) {
  Genome genome = random_genome(legs, random);
  const int longest = 1 << random.between(1, 8);
  const int used_genes = random.between(0, kLoopGenes);
  for (int gene = 0; gene <= kLoopGenes; ++gene) {
    genome.genes[gene].moves = gene <= used_genes ? genome.genes[gene].moves % longest : 0;
  }
  if (random.coin()) genome.inhibitors = genome.coordinators = 0;
  return decode(genome, legs);
}

void expect_agreement_with_plain_model(int robot_index) {
  Random random(robot_index);
  const Robot robot = awkward_robot(robot_index, random);
  std::vector<ActivationCycle> cycles(random.between(0, 150));  // ragged for every lane width
  for (auto& cycle : cycles) cycle = random_cycle(static_cast<int>(robot.legs.size()), random);
  const KinematicModel model(robot);
  std::vector<double> distances_m(cycles.size());
  model.score(cycles, distances_m);

  const testing::PlainModel plain(robot);
  const auto stepper = model.stepper();
  for (std::size_t index = 0; index < cycles.size(); ++index) {
    ASSERT_EQ(distances_m[index], plain.distance_m(cycles[index])) << "cycle " << index;
    if (index % 10 != 0) continue;
    stepper->reset();
    double stepped_m = 0;
    for (const Activation activation : played(cycles[index], kTrialTicks)) {
      stepped_m += stepper->step(activation).progress_m;
    }
    ASSERT_NEAR(stepped_m, distances_m[index], 1e-9) << "cycle " << index;
  }
}

TEST(KinematicModel, every_simd_target_agrees_exactly_with_the_plain_model) {
  std::set<std::string> tried;
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    tried.insert(simd_target());
    for (int robot = 0; robot < 120; ++robot) {
      SCOPED_TRACE(simd_target() + ", robot " + std::to_string(robot));
      expect_agreement_with_plain_model(robot);
    }
  }
  hwy::SetSupportedTargetsForTest(0);
  EXPECT_EQ(tried.size(), hwy::SupportedAndGeneratedTargets().size());
}

TEST(Optimum, matches_the_values_found_by_an_independent_program) {
  EXPECT_NEAR(testing::optimum_m({}), 3.452, 6e-4);
  EXPECT_NEAR(testing::optimum_m({.throw_ticks = {4, 4, 0, 0, 4, 4}}), 1.748, 6e-4);
  EXPECT_NEAR(testing::optimum_m({.throw_ticks = {-1, 4, 4, 4, 4, 4}}), 1.759, 6e-4);
  EXPECT_NEAR(testing::optimum_m({.throw_ticks = {4, 4, 1, 1, 4, 4}, .play_mm = 8}), 1.664, 6e-4);
}

}  // namespace
}  // namespace regait
