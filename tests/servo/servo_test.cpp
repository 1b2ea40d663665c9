#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <sstream>

#include "regait/core/random.hpp"
#include "regait/servo/packets.hpp"
#include "regait/servo/player.hpp"
#include "support/expect.hpp"

namespace regait {
namespace {

Bytes hex(const std::string& text) {
  std::istringstream words(text);
  Bytes bytes;
  for (int byte = 0; words >> std::hex >> byte;) bytes.push_back(byte);
  return bytes;
}

// The expected packets are the examples in each maker's manual.
TEST(Packets, maestro_matches_the_users_guide) {
  EXPECT_EQ(maestro::set_target({2, 6000}), hex("84 02 70 2E"));
  EXPECT_EQ(maestro::set_targets({{4, 6000}, {3, 0}}), hex("9F 02 03 00 00 70 2E"));
  EXPECT_EQ(maestro::set_speed({5, 140}), hex("87 05 0C 01"));
  EXPECT_EQ(maestro::set_targets({{3, 0}, {4, 6000}, {7, 6000}}),
            hex("9F 02 03 00 00 70 2E 84 07 70 2E"));
}

TEST(Packets, ssc32_matches_the_users_guide) {
  const Bytes move = ssc32::group_move(std::vector<Target>{{5, 1600}, {10, 750}}, 2500);
  EXPECT_EQ(std::string(move.begin(), move.end()), "#5P1600#10P750T2500\r");
}

TEST(Packets, protocol_1_matches_the_manual) {
  const BusProtocol bus(1);
  EXPECT_EQ(bus.ping(1), hex("FF FF 01 02 01 FB"));
  EXPECT_EQ(bus.read(1, 43, 1), hex("FF FF 01 04 02 2B 01 CC"));
  EXPECT_EQ(bus.sync_write(30, {{0, hex("10 00 50 01")}, {1, hex("20 02 60 03")}}),
            hex("FF FF FE 0E 83 1E 04 00 10 00 50 01 01 20 02 60 03 67"));
  // Noise, the adapter's echo, a spoiled answer, and then the manual's two.
  Bytes received = hex(
      "00 FF FF FF 01 04 02 2B 01 CC FF FF 01 03 00 21 DB FF FF 01 03 00 20 DB FF FF 01 02 24 D8");
  EXPECT_EQ(bus.take_status(received, bus.read(1, 43, 1))->data, hex("20"));
  EXPECT_EQ(bus.take_status(received, {})->error, 0x24);
  EXPECT_TRUE(received.empty());
}

TEST(Packets, protocol_2_matches_the_manual) {
  const BusProtocol bus(2);
  EXPECT_EQ(bus.ping(1), hex("FF FF FD 00 01 03 00 01 19 4E"));
  EXPECT_EQ(bus.read(1, 132, 4), hex("FF FF FD 00 01 07 00 02 84 00 04 00 1D 15"));
  EXPECT_EQ(bus.sync_write(116, {{1, little_endian(150, 4)}, {2, little_endian(170, 4)}}),
            hex("FF FF FD 00 FE 11 00 83 74 00 04 00 01 96 00 00 00 02 AA 00 00 00 82 87"));
  const Bytes stuffed = bus.sync_write(116, {{1, hex("FF FF FD 00")}});
  EXPECT_EQ(Bytes(stuffed.begin() + 5, stuffed.end() - 2),
            hex("0D 00 83 74 00 04 00 01 FF FF FD FD 00"));
  Bytes received = hex("FF FF FD 00 01 08 00 55 00 A6 00 00 00 8C");
  EXPECT_FALSE(bus.take_status(received, {}));
  received.push_back(0xC0);
  EXPECT_EQ(from_little_endian(bus.take_status(received, {})->data), 166);
}

TEST(Packets, noise_is_never_kept_without_end) {
  EXPECT_TRUE(rc::check([](Bytes received) {
    for (const int version : {1, 2}) {
      while (BusProtocol(version).take_status(received, {})) {
      }
      RC_ASSERT(received.size() <= 64U);
    }
  }));
}

struct Case {
  JointGait gait;
  Rig rig;
  Calibration calibration;
  double units = 1;
};

/// Any scale and sign, and limits that the gait may or may not keep to.
Case random_case(Random& random) {
  Case made;
  made.units = std::array{1.0, 4.0, 25.0 / 122}[random.below(3)];
  const double reach_rad = random.uniform(0.05, 0.6);
  for (int joint = 0, joints = random.between(1, 8); joint < joints; ++joint) {
    made.rig.joints.push_back({std::to_string(joint)});
    JointCalibration& added =
        made.calibration.joints.emplace_back(JointCalibration{std::to_string(joint), joint});
    added.centre = random.uniform(1300, 1700);
    added.per_degree = random.uniform(2, 20);
    added.per_degree *= random.coin() ? 1 : -1;
    added.min = added.centre - random.uniform(100, 700);
    added.max = added.centre + random.uniform(100, 700);
  }
  const auto frames = [&](int fewest, double most_rad) {
    std::vector<Frame> drawn(random.between(fewest, 12), Frame(made.rig.joints.size()));
    for (Frame& frame : drawn)
      std::ranges::generate(frame, [&] { return random.uniform(-most_rad, most_rad); });
    return drawn;
  };
  made.rig.crouches = frames(0, 1);
  made.gait.stand = frames(1, reach_rad).front();
  for (const Direction direction : {Direction::kForward, Direction::kLeft})
    made.gait.motions.push_back(
        {direction, frames(0, reach_rad), frames(1, reach_rad), frames(0, reach_rad)});
  return made;
}

Program compiled(const Case& made) {
  return compile_program(made.gait, made.rig, made.calibration,
                         {"a board", 255, [&](int) { return made.units; }});
}

void expect_limits_kept(const Case& made, const Program& program, Random& random) {
  Player player(program);
  player.start_from(0, random.between(-40'000, 40'000));
  for (int frame = 0; frame < 1500; ++frame) {
    const int wish = frame == 0 ? 0 : random.below(400);
    if (wish < 4) player.walk(static_cast<Direction>(wish));
    if (wish == 4) player.stand();
    if (wish == 5) player.sit_and_release();
    const auto commands = player.step();
    for (std::size_t joint = 0; joint < commands.size(); ++joint) {
      ASSERT_GE(commands[joint] / made.units, made.calibration.joints[joint].min);
      ASSERT_LE(commands[joint] / made.units, made.calibration.joints[joint].max);
    }
  }
}

TEST(Player, no_gait_and_no_calibration_gives_a_command_out_of_limits) {
  int refused = 0;
  for (int seed = 0; seed < 400; ++seed) {
    Random random(seed);
    const Case made = random_case(random);
    Program program;
    try {
      program = compiled(made);
    } catch (const InputError&) {
      ++refused;
      continue;
    }
    expect_limits_kept(made, program, random);
    // What is accepted is played as it is, not clipped.
    const JointGait played = as_played(made.gait, program);
    for_each_frame(played, [&](const Frame& frame, const FramePlace& place) {
      if (place.section != "loop") return;
      const Frame& wanted = motion_of(made.gait, place.motion->direction).loop[place.index];
      for (std::size_t joint = 0; joint < frame.size(); ++joint) {
        const double per_rad = made.calibration.joints[joint].per_degree * 57.29578 * made.units;
        ASSERT_LT(std::abs((frame[joint] - wanted[joint]) * per_rad), 1);
      }
    });
    // Nor does a table that was spoiled afterward get past the player.
    for (std::uint8_t& byte : program.motions[0].sections[1].bytes) byte = random.between(1, 255);
    expect_limits_kept(made, program, random);
  }
  EXPECT_GT(refused, 50);
  EXPECT_LT(refused, 300);
}

Case two_joints() {
  return {
      {{"a", "b"}, {0, 0}, {{Direction::kForward, {{0.1, 0}}, {{0.2, 0}, {0.3, 0}}, {{0.1, 0.1}}}}},
      {{{"a"}, {"b"}}, {{0.1, 0.1}, {-0.5, 0.2}, {2, 2}}},
      {ServoKind::kPulse, {{"a", 0, 1500, 10, 1000, 2000}, {"b", 1, 1400, -10, 1000, 2000}}}};
}

TEST(Player, enables_one_at_a_time_then_stands_walks_stops_sits_and_releases) {
  const Program program = compiled(two_joints());
  Player player(program);
  EXPECT_TRUE(player.step().empty());
  player.walk(Direction::kForward);
  std::vector<std::vector<int>> seen;
  int walked = 0;
  do {
    const auto commands = player.step();
    const std::vector<int> now(commands.begin(), commands.end());
    if (seen.empty() || now != seen.back()) seen.push_back(now);
    if (player.walking() && ++walked == 4) player.finish_and_release();
  } while (!player.released());
  const std::vector rest{1214, 1285};  // the last crouch within the limits
  EXPECT_EQ(seen[0], std::vector{rest[0]});
  EXPECT_EQ(seen[1], rest);
  const std::vector<std::vector<int>> walk{{1500, 1400}, {1557, 1400}, {1615, 1400}, {1672, 1400},
                                           {1615, 1400}, {1672, 1400}, {1557, 1343}};
  const auto found = std::search(seen.begin(), seen.end(), walk.begin(), walk.end());
  ASSERT_NE(found, seen.end());
  for (auto at = seen.begin() + 2; at != seen.end() - 1; ++at) {
    if (at <= found || at >= found + std::ssize(walk)) {
      EXPECT_LE(std::abs(at->front() - (at - 1)->front()), 9);
    }
  }
  EXPECT_EQ(seen.end()[-2], rest);
  EXPECT_TRUE(seen.back().empty());
}

TEST(Program, a_refusal_names_the_joint_the_frame_and_the_excess) {
  Case made = two_joints();
  made.gait.motions[0].loop[1][1] = 45 * kDegreeRad;
  EXPECT_THAT(
      [&] { compiled(made); },
      testing::refuses_with("frame 2 of the forward loop sends 'b' 5.00 degrees (50.0 us) past"));
}

}  // namespace
}  // namespace regait
