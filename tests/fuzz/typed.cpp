// What people type.
#include <cmath>

#include "parsers.hpp"
#include "regait/biped/parameters.hpp"
#include "regait/core/text.hpp"
#include "regait/formats/readings.hpp"
#include "regait/formats/robot_file.hpp"
#include "regait/formats/terrain_file.hpp"
#include "regait/gait/damage.hpp"

namespace regait::fuzz {
namespace {

constexpr double kMostM = 10;

void require_finite_floor(const Terrain& floor) {
  for (const TerrainPoint& point : floor.points())
    require(std::isfinite(point.x_m) && std::isfinite(point.height_m));
}

void require_reachable(double length_m) { require(std::abs(length_m) <= kMostM); }

}  // namespace

void specs(const std::string& text) {
  static const Robot whole = load_robot("servobot");
  if_accepted([&] { return parse_damage(text, whole); },
              [](const Damage& damage) {
                const Damage again = parse_damage(to_string(damage, whole), whole);
                require(again.leg == damage.leg && again.kind == damage.kind);
                require(damaged(whole, damage).legs.size() == whole.legs.size());
              });
  if_accepted(
      [&] {
        BipedFaults faults;
        add_fault(text, faults);
        return faults;
      },
      [](const BipedFaults& faults) {
        const auto [offset_rad, push_n] = faults;
        require(std::isfinite(offset_rad) && std::isfinite(push_n));
      });
  // With a slash it would name a file.
  if (!text.contains('/')) if_accepted([&] { return load_terrain(text); }, require_finite_floor);
}

void readings(const std::string& text) {
  if_accepted([&] { return parse_forward_m(text, kMostM); }, require_reachable);
  if_accepted([&] { return parse_left_m(text, kMostM); }, require_reachable);
  if_accepted([&] { return parse_turn_deg(text); },
              [](double turn_deg) { require(std::isfinite(turn_deg)); });
  if_accepted([&] { return parse_trial_output(text, kMostM).value_or(Reading()); },
              [](const Reading& reading) {
                require_reachable(reading.forward_m);
                require_reachable(reading.left_m.value_or(0));
              });
}

void terrain(const std::string& text) {
  if_accepted([&] { return parse_terrain(text, "terrain.csv"); }, require_finite_floor);
}

}  // namespace regait::fuzz
