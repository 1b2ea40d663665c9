#include "regait/formats/readings.hpp"

#include "support/expect.hpp"

namespace regait {
namespace {

using testing::refuses_with;

TEST(Readings, are_read_as_people_type_them) {
  for (const char* text :
       {"1.2", "1,2 m", "120cm", " 1200 MM ", "+1.2m forward", "about 1.2 metres"})
    EXPECT_NEAR(parse_forward_m(text, 10), 1.2, 1e-12) << text;
  EXPECT_NEAR(parse_forward_m("4 ft", 10), 1.2192, 1e-12);
  EXPECT_NEAR(parse_forward_m("30 cm back", 10), -0.3, 1e-12);
  for (const char* text : {"-0.1", "10cm right", "right 10 cm", "10 cm to the right", "−100mm"})
    EXPECT_NEAR(parse_left_m(text, 10), -0.1, 1e-12) << text;
  for (const char* text : {"8", "8°", "8 deg left", "8 ccw"})
    EXPECT_EQ(parse_turn_deg(text), 8) << text;
}

TEST(Readings, that_could_mean_two_things_are_refused) {
  for (const char* text :
       {"", "far", "1,200", "1 m 20", "1.2 m cm", "-3 back", "+3 back", "1.2.3", "nan", "2 left"})
    EXPECT_THAT([&] { parse_forward_m(text, 10); }, refuses_with("cannot read")) << text;
  EXPECT_THAT([] { parse_forward_m("120", 10); }, refuses_with("give the unit"));
}

TEST(Readings, a_commands_output_may_have_chatter_but_must_have_a_distance) {
  EXPECT_EQ(
      parse_trial_output("go\n{\"forward_m\": 1, \"turn_deg\": -8, \"left_m\": null}\r\nbye", 10),
      (Reading{1, std::nullopt, -8}));
  EXPECT_EQ(parse_trial_output("{\n  \"forward_m\": 0\n}", 10), Reading{0});
  EXPECT_EQ(parse_trial_output("{\"fell\": true}", 10), std::nullopt);
  for (const char* text :
       {"", "1.2", "{}", "{\"forward_m\": NaN}", "{\"forward_m\": null}", "{\"forward_m\": 1e9}"})
    EXPECT_THAT([&] { parse_trial_output(text, 10); }, refuses_with("forward_m")) << text;
}

TEST(Readings, an_unlikely_length_needs_its_unit) {
  EXPECT_THAT([] { parse_left_m("3", 10, 0.6); }, refuses_with("3 cm or 3 m"));
  EXPECT_THAT([] { parse_left_m("3 right", 10, 0.6); }, refuses_with("give the unit"));
  EXPECT_THAT([] { parse_forward_m("3", 10, 2); }, refuses_with("give the unit"));
  EXPECT_EQ(parse_left_m("3 m right", 10, 0.6), -3);
  EXPECT_EQ(parse_left_m("0.5", 10, 0.6), 0.5);
}

TEST(Readings, a_fall_is_recognised_in_any_spelling_and_on_any_line) {
  for (const char* text :
       {R"({"fell": 1, "forward_m": 0.3})", R"({"fell": "true", "forward_m": 0.3})",
        R"({"Fell": "Yes", "forward_m": 0.3})", R"({"fell": 1.0})",
        "{\"fell\": true}\n{\"forward_m\": 0.3}", "{\"forward_m\": 0.3}\n{\"fell\": true}"})
    EXPECT_EQ(parse_trial_output(text, 10), std::nullopt) << text;
  for (const char* value : {"false", "0", "null", "\"False\""}) {
    EXPECT_EQ(parse_trial_output(std::string(R"({"forward_m": 0.3, "fell": )") + value + "}", 10),
              Reading{0.3});
  }
  for (const char* text :
       {R"({"fell": "maybe", "forward_m": 0.3})", R"({"fell": 0.5, "forward_m": 0.3})",
        R"({"fell": [], "forward_m": 0.3})", R"({"fallen": true, "forward_m": 0.3})"})
    EXPECT_THAT([&] { parse_trial_output(text, 10); }, refuses_with("fell")) << text;
}

TEST(Readings, a_key_is_converted_or_refused_or_reported_as_unused) {
  std::vector<std::string> unused_keys;
  const Reading reading =
      parse_trial_output(
          R"({"forward_mm": 300, "left_cm": -4, "turn_rad": 0.5, "left_motor_c": 41, "yaw": 2})",
          10, &unused_keys)
          .value();
  EXPECT_NEAR(reading.forward_m, 0.3, 1e-12);
  EXPECT_NEAR(reading.left_m.value(), -0.04, 1e-12);
  EXPECT_NEAR(reading.turn_deg.value(), 28.6479, 1e-4);
  EXPECT_EQ(unused_keys, (std::vector<std::string>{"left_motor_c", "yaw"}));
  for (const std::string key : {"left", "left_deg", "right_m", "turn", "heading_deg"}) {
    EXPECT_THAT([&] { parse_trial_output(R"({"forward_m": 1, ")" + key + "\": 2}", 10); },
                refuses_with("'" + key + "'"));
  }
}

TEST(Readings, a_quantity_that_is_given_twice_is_refused) {
  for (const char* text :
       {R"({"forward_m": 0.3, "forward_m": 3})", R"({"forward_m": 0.3, "Forward_M": 3})",
        R"({"forward_m": 0.3, "left_m": 0, "left_cm": 3})",
        R"({"fell": true, "forward_m": 0.3, "fell": false})"})
    EXPECT_THAT([&] { parse_trial_output(text, 10); }, refuses_with("print only one")) << text;
}

TEST(Readings, the_last_object_with_a_distance_is_the_reading) {
  for (const char* text :
       {"{\"forward_m\": 0.1}\n{\"forward_m\": 0.3}\n{\"log\": \"done\", \"log\": 2}\n",
        "{\"forward_m\": 0.3}\n{\"fell\": false}\n{\"state\": {\"forward_m\": 9}}",
        "start\n{\n  \"forward_m\": 0.3\n}\n{\"level\": \"info\"}\n",
        "{\"forward_m\": 0.3,\n \"left_m\": null\n}\nbye"})
    EXPECT_EQ(parse_trial_output(text, 10), Reading{0.3}) << text;
  // A progress line must not stand in for a final reading that is malformed.
  EXPECT_THAT([] { parse_trial_output("{\"forward_m\": 0.1}\n{\"forward_m\": NaN}", 10); },
              refuses_with("NaN"));
}

TEST(Readings, output_without_a_distance_is_quoted_in_the_message) {
  EXPECT_THAT([] { parse_trial_output(R"({"distance": 1})", 10); },
              refuses_with(R"(it printed '{"distance": 1}')"));
}

}  // namespace
}  // namespace regait
