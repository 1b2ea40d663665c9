#include "regait/gait/servo.hpp"

#include <numbers>

#include "regait/core/text.hpp"

namespace regait {
namespace {

/// Position servos on a serial bus. Their sheets give newton-metres and turns a minute.
ServoSheet bus_servo(const char* name, double stall_n_m, double rpm, double step_deg) {
  return {name, stall_n_m, rpm * std::numbers::pi / 30, step_deg};
}

/// Pulse-driven servos, at about 0.09 degrees a microsecond. They wait for the next 20 ms pulse,
/// and have looser gears.
ServoSheet hobby_servo(const char* name, double stall_kg_cm, double seconds_per_60_deg,
                       double dead_band_us) {
  return {name,
          stall_kg_cm * kNewtonMetresInAKgCm,
          std::numbers::pi / 3 / seconds_per_60_deg,
          0.09 * dead_band_us,
          15,
          1};
}

std::vector<ServoSheet> presets() {
  return {bus_servo("ax-12a", 1.5, 59, 0.29),     bus_servo("ax-18a", 1.8, 97, 0.29),
          bus_servo("mx-28", 2.5, 55, 0.09),      bus_servo("xl330-m288", 0.52, 103, 0.09),
          bus_servo("xl430-w250", 1.5, 61, 0.09), bus_servo("sts3215", 1.91, 52, 0.09),
          hobby_servo("sg90", 1.8, 0.1, 10),      hobby_servo("mg90s", 2.2, 0.08, 5),
          hobby_servo("mg996r", 11, 0.14, 5),     hobby_servo("ds3218", 21.5, 0.14, 3),
          hobby_servo("hs-422", 4.1, 0.16, 8),    hobby_servo("hs-645mg", 9.6, 0.2, 8)};
}

std::string bare(std::string_view name) {
  std::string letters = folded(name);
  std::erase(letters, '_');
  return letters;
}

}  // namespace

std::vector<std::string> servo_preset_names() {
  std::vector<std::string> names;
  for (const ServoSheet& sheet : presets()) names.push_back(sheet.name);
  return names;
}

ServoSheet servo_preset(std::string_view name) {
  for (const ServoSheet& sheet : presets()) {
    if (bare(sheet.name) == bare(name)) return sheet;
  }
  return presets()[index_of_name(name, servo_preset_names(), "servo")];
}

}  // namespace regait
