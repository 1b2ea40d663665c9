#include <gmock/gmock.h>

#include "regait/core/text.hpp"
#include "regait/formats/files.hpp"
#include "regait/formats/frames_csv.hpp"
#include "regait/formats/gait_file.hpp"
#include "regait/formats/robot_file.hpp"
#include "support/expect.hpp"

namespace regait {
namespace {

using testing::refuses_with;

SavedGait fixture() {
  return parse_gait(read_text_file(FIXTURES_DIR "/gait-frames-format-1.json", 1000), "gait.json");
}

Robot with_servo(const std::string& lines) {
  return parse_robot(std::string(builtin_robot_text("quadruped")) + "\n[servo]\n" + lines,
                     "rex.toml");
}

TEST(GaitFile, reflexes_in_format_2_open_whole_and_survive_saving) {
  const std::string text = read_text_file(FIXTURES_DIR "/gait-reflexes-format-2.json", 2000);
  const SavedGait gait = parse_gait(text, "gait.json");
  const ReflexLoops loops = gait.frames.value().reflexes;
  EXPECT_EQ(loops.at(0).frames, gait.frames->motions[0].loop);
  EXPECT_TRUE((loops.at(1) == ReflexLoop{"high steps",
                                         {{0}, {0.3}, {0.6}, {0.3}, {0}, {-0.3}},
                                         std::vector(8, 4.0),
                                         std::vector(34, 5.0),
                                         std::vector(34, 6.0)}));
  EXPECT_EQ(gait.reflex_policy.value().choose({3, 0, 0}), 0);
  EXPECT_EQ(gait.reflex_policy->choose({-3, 0, 0}), kKnownController);
  EXPECT_TRUE(parse_gait(gait_text(gait), "gait.json") == gait);
  EXPECT_THAT(
      [&] {
        parse_gait(replaced(replaced(text, "[[0, 0, 1]]", "[[0], [1]]"), "[[-1], [1]]",
                            "[[0, 0], [0, 0]]"),
                   "gait.json");
      },
      refuses_with("reflex_policy"));
}

TEST(GaitFile, frames_in_format_1_open_whole_and_survive_saving) {
  const JointGait expected{
      {"hip", "=knee, \"left\""},
      {0, 0.5},
      {{Direction::kLeft, {{0.1, 0.5}}, {{0.2, 0.4}, {-0.2, 0.6}}, {{0, 0.5}}, {1.5}}}};
  EXPECT_TRUE(fixture().frames == expected);
  EXPECT_TRUE(parse_gait(gait_text(fixture()), "gait.json") == fixture());
}

TEST(FramesCsv, stands_starts_and_loops_and_keeps_names_as_text) {
  const JointGait gait = in_joint_order(*fixture().frames, {"=knee, \"left\"", "hip"});
  EXPECT_EQ(frames_csv(gait, gait.motions[0], 0.08),
            "time_s,\"'=knee, \"\"left\"\"\",hip\n0.00,0.5000,0.0000\n0.02,0.5000,0.1000\n"
            "0.04,0.4000,0.2000\n0.06,0.6000,-0.2000\n0.08,0.4000,0.2000\n");
}

TEST(RobotFile, a_servo_is_a_preset_or_datasheet_numbers_in_their_own_units) {
  EXPECT_NEAR(*with_servo("stall_torque_kg_cm = 10.2").servo.stall_torque_n_m, 1, 1e-3);
  EXPECT_NEAR(*with_servo("seconds_per_60_deg = 0.2").servo.speed_rad_s, 5.236, 1e-3);
  const ServoSheet changed = with_servo("name = 'AX-12A'\nstall_torque_n_m = 1.2").servo;
  EXPECT_EQ(changed.stall_torque_n_m, 1.2);
  EXPECT_NEAR(*changed.speed_rad_s, 6.178, 1e-3);
  EXPECT_THAT([] { with_servo("speed_rpm = 60\nspeed_rad_s = 6"); },
              refuses_with("rex.toml:", "keep one"));
  EXPECT_THAT([] { with_servo("name = 'mg90'"); }, refuses_with("rex.toml:", "did you mean"));
}

TEST(RobotFile, an_imported_robot_reads_back_whatever_its_names) {
  Robot robot = parse_robot(builtin_robot_text("quadruped"), "robot.toml");
  robot.name = "r\"ex\\ é'";
  robot.scene = "scene.xml";
  for (Leg& leg : robot.legs) leg.joints = {leg.name + "\"]", "# knee"};
  EXPECT_TRUE(parse_robot(robot_text(robot, {"two\nlines"}), "robot.toml") == robot);
}

}  // namespace
}  // namespace regait
