#include "regait/formats/terrain_file.hpp"

#include <gmock/gmock.h>

#include "regait/formats/biped_file.hpp"
#include "support/expect.hpp"

namespace regait {
namespace {

using testing::refuses_with;

auto reading_terrain(const std::string& text) {
  return [text] { return parse_terrain(text, "hill.csv"); };
}

TEST(Terrain, is_straight_between_points_and_level_beyond_them) {
  const Terrain terrain({{-5, 1}, {1, 1}, {3, 2}, {3, 0}, {9, 0}});
  EXPECT_EQ(terrain.height_m(-50), 1);
  EXPECT_EQ(terrain.height_m(2.5), 1.75);
  EXPECT_EQ(terrain.height_m(3), 0);
  EXPECT_EQ(terrain.begin_m(), 1);
  EXPECT_EQ(terrain.end_m(), 3);
}

TEST(Terrain, names_give_their_shapes) {
  EXPECT_TRUE(load_terrain("Flat").points().empty());
  EXPECT_DOUBLE_EQ(load_terrain("slope").height_m(2), 0.05);
  EXPECT_DOUBLE_EQ(load_terrain("slope=-0.2m").height_m(4), -0.2);
  EXPECT_DOUBLE_EQ(load_terrain("ramp=45deg").height_m(1.5), 0.5);
  EXPECT_DOUBLE_EQ(load_terrain("step=2,5 CM").height_m(1.001), 0.025);
  const Terrain rough = load_terrain("rough=10mm");
  EXPECT_GT(rough.points().size(), 10);
  for (const TerrainPoint& point : rough.points()) EXPECT_LE(std::abs(point.height_m), 0.005);
  EXPECT_THAT([] { load_terrain("slpoe"); }, refuses_with("did you mean 'slope'"));
  EXPECT_THAT([] { load_terrain("step=20"); }, refuses_with("with its unit"));
  EXPECT_THAT([] { load_terrain("absent.csv"); }, refuses_with("cannot be read"));
}

TEST(TerrainFile, reads_the_same_as_people_save_it) {
  const std::vector<TerrainPoint> expected{{1.25, 0}, {3, 0.125}};
  for (const char* text :
       {"x_m,height_m\n1.25,0\n3,0.125", "\xEF\xBB\xBFX_M, Height_M\r\n1.25, 0\r\n\r\n3,0.125\r\n",
        "My hill; north side\n\nx_m;height_m\n1,250;0\n;\n3;0,125\n",
        "x_m,height_mm\n(m),(mm)\n1.25 m,0mm\n3,125 mm\n",
        "height (mm)\tnote\tx (cm)\r0\ta\t125\r125\t\t300\r",
        "\"x_m\",\"height_m\",\n\"1,25\",0,\n# the top\n3,1.25e-1,\n"}) {
    EXPECT_TRUE(reading_terrain(text)().points() == expected) << text;
  }
}

TEST(TerrainFile, a_fault_gets_its_line_and_remedy) {
  EXPECT_THAT(reading_terrain("x_m,height_m\r\n1,0\r\n\r\n3,0,1\r\n"),
              refuses_with("hill.csv:4:", "decimal commas"));
  EXPECT_THAT(reading_terrain("x_m,height_m\n1,0\n3,nan"),
              refuses_with("hill.csv:3:", "height is 'nan'"));
  EXPECT_THAT(reading_terrain("x_m,height_m\n1,0\n3,5mm"), refuses_with("height is '5mm'"));
  EXPECT_THAT(reading_terrain("x_m,height_m\n1,0\n3\n"),
              refuses_with("hill.csv:3:", "height is ''"));
  EXPECT_THAT(reading_terrain("x_m,height_m\n3,0\n1,0\n"), refuses_with("hill.csv:3:", "in order"));
  EXPECT_THAT(reading_terrain("x_m,height_m\n1,0\n1e9,0\n"), refuses_with("hill.csv:3:", "to 100"));
  EXPECT_THAT(reading_terrain("x_m,x_mm,height_m\n"), refuses_with("hill.csv:1:", "two columns"));
  EXPECT_THAT(reading_terrain("1,0\n3,0.1\n"), refuses_with("x_m,height_m"));
  EXPECT_THAT(reading_terrain("x_m,height_m\n1,0\n"), refuses_with("at least 2"));
}

TEST(BipedFile, format_1_opens_whole) {
  EXPECT_TRUE((load_biped(FIXTURES_DIR "/biped-format-1.toml") ==
               BipedParameters{.leg_length_m = 0.9, .hip_width_m = 0.15, .pitch_kp_n_m_rad = 380}));
}

}  // namespace
}  // namespace regait
