#include "regait/formats/gait_file.hpp"

#include <gmock/gmock.h>

#include "regait/core/text.hpp"
#include "regait/formats/files.hpp"
#include "regait/formats/robot_file.hpp"
#include "support/expect.hpp"

namespace regait {
namespace {

using testing::refuses_with;

constexpr const char* kFixture = FIXTURES_DIR "/gait-format-1.json";

Robot rex() { return load_robot(FIXTURES_DIR "/robot-format-1.toml"); }
std::string clean_gait() { return read_text_file(kFixture, 10'000); }

auto reading_gait(const std::string& text) {
  return [text] { return parse_gait(text, "gait.json"); };
}

auto reading_edited(const std::string& from, const std::string& to) {
  std::string text = clean_gait();
  return reading_gait(text.replace(text.find(from), from.size(), to));
}

TEST(GaitFile, format_1_opens_whole_and_saves_the_same) {
  Genome genome{3, 32, {{{1, 1}, {0x96, 2}, {0x69, 3}}}};
  genome.genes.back().activation = 0xFF;
  const SavedGait expected{{"fr", "fl", "rr", "rl"},
                           {{{1, 1}}, {{0x96, 2}, {0x69, 3}}},
                           {"0.1.0",
                            "rex.toml",
                            {"fl:weak=80%"},
                            "paper",
                            "fast",
                            "runs/rex-1/gait.json",
                            UINT64_MAX,
                            500,
                            0.05},
                           {genome}};
  EXPECT_EQ(load_gait(kFixture, rex()), expected);
  EXPECT_EQ(reading_gait(gait_text(expected))(), expected);
  EXPECT_EQ(reading_gait("\xEF\xBB\xBF" + clean_gait())(), expected);
}

TEST(GaitFile, the_origin_keeps_its_digest_faults_and_violations) {
  SavedGait gait = load_gait(kFixture, rex());
  gait.origin.robot_digest = "0123456789abcdef";
  gait.origin.faults = {{2, FaultKind::kSlipped, 1, -0.35}, {0, FaultKind::kWeak, -1, 0.2}};
  gait.origin.finished = false;
  gait.origin.violations = {"it veers"};
  const std::string text = gait_text(gait);
  EXPECT_EQ(reading_gait(text)(), gait);
  EXPECT_THAT(reading_gait(replaced(text, "-0.35", "-35")), refuses_with("faults[0].amount"));
  EXPECT_THAT(reading_gait(replaced(text, "false", "0")), refuses_with("true or false"));
}

TEST(GaitFile, legs_are_matched_by_name) {
  Robot robot = rex();
  std::swap(robot.legs[0], robot.legs[1]);
  EXPECT_EQ(load_gait(kFixture, robot).cycle, (ActivationCycle{{{4, 1}}, {{0x99, 2}, {0x66, 3}}}));
  EXPECT_THAT([] { load_gait(kFixture, load_robot("quadruped")); },
              refuses_with("'fr'", "right_front"));
}

TEST(GaitFile, reads_the_same_with_comments_and_in_any_letter_case) {
  const SavedGait clean = reading_gait(clean_gait())();
  EXPECT_EQ(reading_edited("\"origin\"", "// 6\" legs\n \"Origin\"")(), clean);
  EXPECT_EQ(reading_edited("\"regait gait\"", "/* mine */ \"Regait Gait\"")(), clean);
}

TEST(GaitFile, a_fault_gets_its_place) {
  EXPECT_THAT(reading_edited("\"ticks\": 3", "\"ticks\": -3"),
              refuses_with("gait.json: loop[1].ticks"));
  EXPECT_THAT(reading_edited("\"ticks\": 3", "\"ticks\": 60000"), refuses_with("loop lasts over"));
  EXPECT_THAT(reading_edited("01101001", "0110100"),
              refuses_with("loop[1].activation", "8 binary"));
  EXPECT_THAT(reading_edited("\"loop\"", "\"lop\""), refuses_with("has no \"loop\""));
  EXPECT_THAT(reading_edited("\"format\": 1", "\"format\": 99"), refuses_with("update regait"));
  EXPECT_THAT(reading_gait("[]"), refuses_with("is not a regait gait"));
  EXPECT_THAT(reading_gait(std::string(100'000, '[')), refuses_with("nested"));
}

TEST(GaitFile, no_truncation_is_read_as_a_gait) {
  const std::string text = clean_gait();
  for (std::size_t length = 0; length + 1 < text.size(); ++length) {
    EXPECT_THAT(reading_gait(text.substr(0, length)), refuses_with("gait.json"));
  }
}

TEST(Activations, are_one_a_line_with_bit_0_rightmost) {
  EXPECT_EQ(activations_text({{{1, 1}}, {{0x96, 2}, {0x40, 1}}}, 4),
            "00000001\nloop\n10010110\n10010110\n01000000\n");
}

}  // namespace
}  // namespace regait
