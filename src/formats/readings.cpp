#include "regait/formats/readings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <sstream>

#include "formats/reading_units.hpp"
#include "regait/core/error.hpp"
#include "regait/core/text.hpp"

namespace regait {
namespace {

using Words = std::map<std::string, double, std::less<>>;

struct Measure {
  double value = 0;
  bool has_unit = false;
};

/// One number, and at most one unit and one direction on either side of it.
Measure parse_measure(std::string_view typed, const UnitFactors& units, const Words& directions,
                      std::string_view example) {
  const std::string text = replaced(lower_case(typed), "−", "-");
  const std::size_t begin = std::min(text.find_first_of("+-.,0123456789"), text.size());
  const std::size_t end = std::min(text.find_first_not_of("+-.,0123456789", begin), text.size());
  std::optional<double> value = parse_number(text.substr(begin, end - begin));
  const char sign = begin < text.size() ? text[begin] : ' ';
  int unit_count = 0;
  int direction_count = sign == '-' ? 1 : 0;
  std::istringstream words(fmt::format("{} {}", text.substr(0, begin), text.substr(end)));
  for (std::string word; value && words >> word;) {
    if (word.ends_with('.')) word.pop_back();
    if (word == "to" || word == "the" || word == "about") continue;
    const bool is_unit = units.contains(word);
    const bool fits =
        (is_unit || directions.contains(word)) && ++(is_unit ? unit_count : direction_count) == 1;
    value = fits ? std::optional(*value * (is_unit ? units : directions).at(word)) : std::nullopt;
  }
  // As in "+3 back", where the sign and the word disagree.
  if (!value || (sign == '+' && *value < 0))
    throw InputError(
        fmt::format("cannot read {}; type one number, as in {}", in_quotes(typed), example));
  return {*value, unit_count > 0};
}

/// `max_unitless_m` is the largest length that is accepted without a unit.
double parse_length_m(std::string_view text, const Words& directions, double max_m,
                      double max_unitless_m, std::string_view example) {
  const auto [length_m, has_unit] = parse_measure(text, make_length_units(), directions, example);
  if (std::abs(length_m) > max_m) {
    throw InputError(
        fmt::format("{:g} m is further than this robot can have gone; give the unit, as in {}",
                    std::abs(length_m), example));
  }
  if (!has_unit && std::abs(length_m) > max_unitless_m) {
    throw InputError(fmt::format(
        "{0:g} m is unlikely for this walk; give the unit, as in {0:g} cm or {0:g} m", length_m));
  }
  return length_m;
}

Words sides() { return {{"left", 1}, {"l", 1}, {"right", -1}, {"r", -1}}; }

}  // namespace

double parse_forward_m(std::string_view text, double max_m, double max_unitless_m) {
  return parse_length_m(
      text, {{"forward", 1}, {"forwards", 1}, {"back", -1}, {"backward", -1}, {"backwards", -1}},
      max_m, max_unitless_m, "1.2 m or 120 cm");
}

double parse_left_m(std::string_view text, double max_m, double max_unitless_m) {
  return parse_length_m(text, sides(), max_m, max_unitless_m, "10 cm left or 0.1 m right");
}

double parse_turn_deg(std::string_view text) {
  Words directions = sides();
  directions.insert(
      {{"ccw", 1}, {"anticlockwise", 1}, {"counterclockwise", 1}, {"cw", -1}, {"clockwise", -1}});
  const double turn_deg =
      parse_measure(text, make_angle_units(), directions, "8 left or 15 right").value;
  require_within("the turn in degrees", turn_deg, -kMaxTurnDeg, kMaxTurnDeg);
  return turn_deg;
}

}  // namespace regait
