#include <gtest/gtest.h>

#include <cmath>

#include "regait/servo/player.hpp"

namespace regait {
namespace {

constexpr int kStopFrameLimit = 45;  // 0.9 s

/// One servo at 10 us a degree, with a 4 s start, a 2 s loop and a 2 s stop of the same sine.
Program compile_sine_program(double max_speed_rad_s) {
  const auto make_frames = [](int count) {
    std::vector<Frame> frames;
    frames.reserve(count);
    for (int index = 0; index < count; ++index)
      frames.push_back({0.5 * std::sin(2 * std::numbers::pi * index / 100)});
    return frames;
  };
  return compile_program(
      {{"a"}, {0}, {{Direction::kForward, make_frames(200), make_frames(100), make_frames(100)}}},
      {{{.name = "a", .max_speed_rad_s = max_speed_rad_s}}, {{-0.8}}},
      {ServoKind::kPulse, {{"a", 0, 1500, 10, 1000, 2000}}}, {"a board"});
}

/// The commands from the frame before a stop request that comes `stop_frame` frames into the walk.
std::vector<int> record_stop(const Program& program, int stop_frame) {
  Player player(program);
  player.walk(Direction::kForward);
  std::vector<int> commands(1);
  while (!player.walking()) commands.front() = player.step().front();
  for (int frame = 0; frame < stop_frame; ++frame) {
    if (frame == 350) player.finish_and_release();
    commands.front() = player.step().front();
  }
  player.stand();
  for (int frame = 0; frame < 3 * kStopFrameLimit; ++frame)
    commands.push_back(player.step().front());
  return commands;
}

void expect_still_in_time(const std::vector<int>& commands, int max_step_us) {
  for (int frame = 1; frame < std::ssize(commands); ++frame) {
    ASSERT_LE(std::abs(commands[frame] - commands[frame - 1]),
              frame <= kStopFrameLimit ? max_step_us : 0);
  }
}

TEST(Stop, from_every_frame_of_the_start_loop_and_stop_the_robot_stands_in_time) {
  const Program program = compile_sine_program(1.6);  // 18.3 us a frame
  for (int stop_frame = 0; stop_frame < 500; ++stop_frame) {
    const std::vector<int> commands = record_stop(program, stop_frame);
    expect_still_in_time(commands, 18);
    ASSERT_EQ(commands.back(), 1500) << stop_frame;
  }
}

TEST(Stop, a_servo_too_slow_for_its_table_keeps_its_speed_and_is_still_in_time) {
  const Program program = compile_sine_program(0.2);  // 2.3 us a frame
  for (int stop_frame = 0; stop_frame < 500; ++stop_frame)
    expect_still_in_time(record_stop(program, stop_frame), 2);
}

TEST(Stop, a_robot_that_is_standing_up_pauses_at_once_and_then_sits) {
  const Program program = compile_sine_program(6);
  Player player(program);
  player.walk(Direction::kForward);
  int command = 0;
  while (command < 1200) command = player.step().front();
  player.sit_and_release();
  for (int frame = 0; frame < 10; ++frame) EXPECT_EQ(player.step().front(), command);
  while (!player.released()) {
    for (const int later : player.step()) EXPECT_LE(later, command);
  }
}

}  // namespace
}  // namespace regait
