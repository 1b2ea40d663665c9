#include "regait/formats/robot_file.hpp"

#include <gmock/gmock.h>

#include "regait/formats/files.hpp"
#include "support/expect.hpp"

namespace regait {
namespace {

using testing::refuses_with;

std::string clean() { return read_text_file(FIXTURES_DIR "/robot-format-1.toml", 10'000); }

std::string edited(const std::string& from, const std::string& to) {
  std::string text = clean();
  EXPECT_NE(text.find(from), std::string::npos) << from;
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

auto reading(const std::string& text) {
  return [text] { return parse_robot(text, "rex.toml"); };
}

TEST(RobotFile, format_1_opens_whole) {
  const Robot robot = reading(clean())();
  EXPECT_EQ(robot.name, "rex");
  EXPECT_EQ(robot.contact_tolerance_mm, 1.5);
  EXPECT_EQ(robot.balance_margin_mm, 12);
  ASSERT_EQ(robot.legs.size(), 4);
  EXPECT_EQ(robot.legs[0], (Leg{"fr", 70, -50, 65, 50, 20, 0, 150, 160, 170, 180, 2.5}));
  EXPECT_DOUBLE_EQ(robot.legs[1].throw_mm, 50.8);
  EXPECT_EQ(robot.legs[2].down_height_mm, 1);
  EXPECT_EQ(robot.legs[3].throw_mm, 25);
}

TEST(RobotFile, a_calibration_in_format_1_opens_whole) {
  const Robot robot = load_robot(FIXTURES_DIR "/robot-calibrated-format-1.toml");
  const std::vector<Calibration> expected{
      {ServoKind::kPulse, {{"fr_swing", 3, 1480, -10.2, 1150, 1820}}},
      {ServoKind::kDynamixel2, {{"rl_lift", 12, 2000, 11.5, 1700, 2414}}}};
  EXPECT_THAT(robot.calibrations, ::testing::UnorderedElementsAreArray(expected));
  EXPECT_EQ(robot.board.baud, 57600);
}

TEST(RobotFile, the_built_in_robots_have_six_four_and_eight_legs) {
  EXPECT_EQ(load_robot("servobot").legs.size(), 6);
  EXPECT_EQ(load_robot("quadruped").legs.size(), 4);
  EXPECT_EQ(load_robot("Octopod").legs.size(), 8);
  EXPECT_THAT([] { load_robot("servbot"); }, refuses_with("did you mean 'servobot'"));
}

TEST(RobotFile, reads_the_same_as_people_save_and_type_it) {
  for (const std::string& text :
       {"\xEF\xBB\xBF" + clean(), edited("\n", "\r\n"), edited("\n", "  \n\n"),
        edited("throw_mm", "Throw_MM"), edited("[[leg]]", "[[LEG]]"), edited("play_mm", "play-mm"),
        edited("2.5", "\"2,5\""), edited("throw_mm = 50", "throw_cm = 5"), edited("format = 1", ""),
        edited("back_rate_mm_s = 150", "back_rate_cm_s = 15")}) {
    EXPECT_EQ(reading(text)(), reading(clean())()) << text;
  }
}

TEST(RobotFile, a_bad_measurement_gets_its_file_line_and_range) {
  for (const std::string value : {"-4", "1e9", "nan", "inf", "true", "\"far\"", "[1]"}) {
    EXPECT_THAT(reading(edited("throw_mm = 50", "throw_mm = " + value)),
                refuses_with("rex.toml:7: throw_mm is", "from 0 to 1000"));
  }
  EXPECT_THAT(reading(edited("throw_in = 2", "throw_in = 40")),
              refuses_with("rex.toml:25: throw_in is 40", "to 39.37"));
}

TEST(RobotFile, a_slip_gets_its_line_and_remedy) {
  const auto expect = [](const char* from, const char* to, const char* place, const char* remedy) {
    EXPECT_THAT(reading(edited(from, to)), refuses_with(place, remedy));
  };
  expect("throw_mm", "thorw_mm", "rex.toml:7:", "did you mean 'throw_mm'");
  expect("[[leg]]", "[[legs]]", "rex.toml:16:", "did you mean 'leg'");
  expect("[[leg]]", "[leg]", "rex.toml:21:", "double brackets");
  expect("2.5", "2,5", "rex.toml:14:", "decimal point");
  expect("2.5", "2.5 mm", "rex.toml:14:", "number alone");
  expect("\n", "\r", "rex.toml:1:", "bare CR");
  expect("= 2.5", "=\u00A02.5", "rex.toml:14:", "no-break space");
  expect("\"rex\"", "\"\"", "rex.toml:2:", "needs some text");
  expect("down_height_mm", "balance_margin_mm", "rex.toml:31:", "to the top of the file");
  expect("2.5", "2.5;", "rex.toml:14:", "without ;");
  expect("\"fr\"", "front", "rex.toml:17:", "quotes");
  expect("format = 1", "My robot", "rex.toml:1:", "note with #");
  expect("format = 1", "format = 2\nwheels = 4", "rex.toml:1:", "update regait");
  expect("play_mm = 2.5", "", "rex.toml:16:", "has no play_mm");
  expect("play_mm = 2.5", "play_mm = 2.5\nplay_cm = 1", "rex.toml:1", "same key");
  expect("\"fl\"", "\"FR\"", "rex.toml:21:", "two legs are named");
  expect("= -50", "= 50", "rex.toml:21:", "minus sign");
  expect("throw=50%", "borken", "rex.toml:37:", "unknown damage");
  expect("down_height_mm = 1", "down_height_mm = 30", "rex.toml:27:", "below its down_height_mm");
  expect("= -70", "= 170", "rex.toml:", "cannot stand");
}

TEST(RobotFile, refuses_too_few_legs_and_too_deep_nesting) {
  EXPECT_THAT(reading(""), refuses_with("rex.toml", "no legs"));
  EXPECT_THAT(reading(clean().substr(0, clean().rfind("[[leg]]"))),
              refuses_with("3 legs; give 4 to 8"));
  std::string key = "a";
  for (int level = 0; level < 4000; ++level) key += ".a";
  EXPECT_THAT(reading(key + " = 1"), refuses_with("rex.toml:1:"));
  EXPECT_THAT(reading(key + key + " = 1"), refuses_with("dots and brackets"));
}

}  // namespace
}  // namespace regait
