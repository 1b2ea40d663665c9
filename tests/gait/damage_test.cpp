#include "regait/gait/damage.hpp"

#include <gmock/gmock.h>

#include "support/expect.hpp"
#include "support/hexapod_cases.hpp"

namespace regait {
namespace {

using testing::refuses_with;
using testing::servobot;

Leg leg_after(const char* text) {
  const Damage damage = parse_damage(text, servobot());
  return damaged(servobot(), damage).legs[damage.leg];
}

TEST(Damage, each_kind_changes_what_it_names) {
  EXPECT_FALSE(leg_after("0:missing").bears_weight);
  EXPECT_FALSE(leg_after("0:limp").bears_weight);
  EXPECT_FALSE(leg_after("0:weak=0%").bears_weight);
  EXPECT_TRUE(leg_after("0:throw=0%").bears_weight);
  EXPECT_EQ(leg_after("0:throw=25%").throw_mm, 12);
  EXPECT_EQ(leg_after("0:locked").throw_mm, 0);
  EXPECT_EQ(leg_after("0:locked").up_height_mm, 0);
  EXPECT_DOUBLE_EQ(leg_after("0:weak=20%").back_rate_mm_s, 24);
  const Leg shorter = leg_after("0:short=75%");
  EXPECT_DOUBLE_EQ(shorter.down_height_mm, 15);
  EXPECT_DOUBLE_EQ(shorter.up_height_mm, 30);
  EXPECT_DOUBLE_EQ(shorter.throw_mm, 36);
}

TEST(Damage, reads_as_people_type_it) {
  const Robot robot = servobot();
  EXPECT_EQ(to_string(parse_damage("Left Rear: THROW = 12,5 %", robot), robot),
            "left_rear:throw=12.5%");
}

TEST(Damage, a_name_wins_over_an_index) {
  Robot robot = servobot();
  for (int leg = 0; leg < 6; ++leg) robot.legs[leg].name = std::to_string(leg + 1);
  EXPECT_EQ(parse_damage("1:missing", robot).leg, 0);
}

TEST(Damage, a_slip_gets_its_remedy) {
  const auto reading = [](const char* text) { return [text] { parse_damage(text, servobot()); }; };
  EXPECT_THAT(reading("left_raer:missing"), refuses_with("did you mean 'left_rear'"));
  EXPECT_THAT(reading("6:missing"), refuses_with("no leg 6", "to 5"));
  EXPECT_THAT(reading("0:mising"), refuses_with("did you mean 'missing'"));
  EXPECT_THAT(reading("0"), refuses_with("LEG:KIND"));
  EXPECT_THAT(reading("0:missing=5%"), refuses_with("no amount"));
  for (const char* text :
       {"0:throw", "0:throw=0.5", "0:throw=-1%", "0:throw=101%", "0:throw=nan%"}) {
    EXPECT_THAT(reading(text), refuses_with(text, "0% to 100%"));
  }
}

}  // namespace
}  // namespace regait
