#include "regait/gait/balance.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "support/expect.hpp"
#include "support/hexapod_cases.hpp"
#include "support/robots.hpp"

namespace regait {
namespace {

using testing::refuses_with;
using ::testing::UnorderedElementsAre;

TEST(Balance, servobot_stands_on_three_opposite_pairs_and_two_tripods) {
  EXPECT_THAT(Balance(testing::servobot()).smallest_sets(Stability::kMarginal),
              UnorderedElementsAre(0b100001, 0b010010, 0b001100, 0b011001, 0b100110));
}

TEST(Balance, servobot_is_static_when_no_two_neighbours_are_both_lifted) {
  const Balance balance(testing::servobot());
  constexpr std::array kRing{0, 2, 4, 5, 3, 1, 0};
  for (LegSet set = 0; set < 64; ++set) {
    bool gap = false;
    for (std::size_t place = 0; place < 6; ++place) {
      gap = gap || (!contains(set, kRing[place]) && !contains(set, kRing[place + 1]));
    }
    EXPECT_EQ(balance.stability(set) == Stability::kStatic, !gap) << int{set};
  }
}

/// The depth of the balance point in the hips' polygon, by trying 720 directions.
double sampled_depth_mm(const Robot& robot, LegSet set) {
  double depth_mm = 1e9;
  for (int step = 0; step < 720; ++step) {
    const double forward = std::cos(step * std::numbers::pi / 360);
    const double left = std::sin(step * std::numbers::pi / 360);
    double reach_mm = -1e9;
    for (int index = 0; index < std::ssize(robot.legs); ++index) {
      const Leg& leg = robot.legs[index];
      if (!contains(set, index)) continue;
      reach_mm = std::max(reach_mm, leg.hip_forward_mm * forward + leg.hip_left_mm * left);
    }
    depth_mm = std::min(depth_mm, reach_mm);
  }
  return depth_mm;
}

TEST(Balance, agrees_with_sampled_directions_on_uneven_robots) {
  for (int index = 0; index < 9; ++index) {
    Robot robot = testing::uneven_robot(5, index);
    robot.balance_margin_mm = 10;
    const Balance balance(robot);
    for (unsigned set = 1; set < 1U << robot.legs.size(); ++set) {
      const double depth_mm = sampled_depth_mm(robot, set);
      if (std::abs(std::abs(depth_mm) - 10) < 1) continue;  // within the sampling error
      EXPECT_EQ(balance.stability(set) == Stability::kStatic, depth_mm > 10);
      EXPECT_EQ(balance.stability(set) == Stability::kFalls, depth_mm < -10);
    }
  }
}

TEST(Balance, a_robot_that_cannot_stand_is_told_why) {
  Robot one_sided = testing::servobot();
  for (const int leg : {0, 2, 4}) one_sided.legs[leg].bears_weight = false;
  EXPECT_THAT([&] { require_standing(one_sided); },
              refuses_with("cannot stand", "legs that are left"));

  Robot measured_from_behind = testing::servobot();
  for (Leg& leg : measured_from_behind.legs) leg.hip_forward_mm += 150;
  EXPECT_THAT([&] { require_standing(measured_from_behind); },
              refuses_with("cannot stand", "50 mm outside"));
}

}  // namespace
}  // namespace regait
