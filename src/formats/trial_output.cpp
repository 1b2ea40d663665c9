// Finds the reading in what a trial command prints.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <ranges>
#include <utility>

#include "formats/reading_units.hpp"
#include "regait/core/error.hpp"
#include "regait/core/text.hpp"
#include "regait/formats/readings.hpp"

namespace regait {
namespace {

constexpr int kMaxOutputDepth = 8;

/// Names that a command may have used by mistake, each with the key that is read instead.
constexpr std::array<std::pair<std::string_view, std::string_view>, 11> kMistakenNames{{
    {"right", "left_m"},
    {"drift", "left_m"},
    {"lateral", "left_m"},
    {"sideways", "left_m"},
    {"turned", "turn_deg"},
    {"heading", "turn_deg"},
    {"yaw", "turn_deg"},
    {"fall", "fell"},
    {"fallen", "fell"},
    {"fell_over", "fell"},
    {"toppled", "fell"},
}};

/// A key such as "left_cm", split into "left" and "cm". `unit` is empty if the key ends in none.
struct QuantityKey {
  std::string name;
  std::string unit;
};

QuantityKey split_key(std::string_view key) {
  static const UnitFactors lengths = make_length_units();
  static const UnitFactors angles = make_angle_units();
  const std::string text = folded(key);
  const std::size_t separator = text.rfind('_');
  if (separator == std::string::npos) return {text, ""};
  const std::string unit = text.substr(separator + 1);
  if (!lengths.contains(unit) && !angles.contains(unit)) return {text, ""};
  return {text.substr(0, separator), unit};
}

struct PrintedObject {
  nlohmann::json values;
  std::vector<std::string> keys;  ///< in the order printed, with any duplicates

  [[nodiscard]] std::vector<std::string> find_keys(std::string_view name) const {
    std::vector<std::string> matches;
    std::ranges::copy_if(keys, std::back_inserter(matches),
                         [&](const std::string& key) { return split_key(key).name == name; });
    return matches;
  }

  /// The key that gives the quantity `name`, unless it is absent or null.
  [[nodiscard]] std::optional<std::string> find_unique_key(std::string_view name) const {
    const std::vector<std::string> matches = find_keys(name);
    if (matches.size() > 1) {
      throw InputError(fmt::format("its output has both {} and {} in one object; print only one",
                                   in_quotes(matches[0]), in_quotes(matches[1])));
    }
    if (matches.empty() || values.at(matches.front()).is_null()) return std::nullopt;
    return matches.front();
  }
};

std::optional<PrintedObject> parse_printed_object(std::string_view text) {
  if (!trimmed(text).starts_with('{')) return std::nullopt;
  std::vector<std::string> keys;
  nlohmann::json values = nlohmann::json::parse(
      text,
      [&](int depth, nlohmann::json::parse_event_t event, const nlohmann::json& value) {
        if (depth == 1 && event == nlohmann::json::parse_event_t::key)
          keys.push_back(value.get<std::string>());
        return depth < kMaxOutputDepth;
      },
      false);
  if (!values.is_object()) return std::nullopt;
  return PrintedObject{std::move(values), std::move(keys)};
}

bool reports_fall(const PrintedObject& object) {
  const std::optional<std::string> key = object.find_unique_key("fell");
  if (!key) return false;
  const nlohmann::json& value = object.values.at(*key);
  const std::string word = value.is_string() ? folded(value.get<std::string>()) : value.dump();
  if (word == "true" || word == "yes" || word == "1" || value == 1) return true;
  if (word == "false" || word == "no" || word == "0" || value == 0) return false;
  throw InputError(fmt::format("its output has {} for {}; print true or false",
                               in_quotes(value.dump()), in_quotes(*key)));
}

/// Collects the readings of an output, object by object.
struct OutputScan {
  bool fell = false;
  std::optional<PrintedObject> reading;
  std::string_view malformed;  ///< a line after `reading` that names a reading but is not JSON

  /// Returns whether `text` is a JSON object.
  bool add_object(std::string_view text) {
    std::optional<PrintedObject> object = parse_printed_object(text);
    if (!object) return false;
    fell = fell || reports_fall(*object);
    const auto has_unit = [](const std::string& key) { return !split_key(key).unit.empty(); };
    if (std::ranges::any_of(object->find_keys("forward"), has_unit)) reading = std::move(object);
    return true;
  }

  void add_lines(std::string_view output) {
    const char* block_begin = nullptr;  // of an object that is printed over several lines
    for (const auto range : std::views::split(output, '\n')) {
      std::string_view text(range);
      if (text.starts_with('{')) block_begin = text.data();
      if (text.starts_with('}') && block_begin != nullptr)
        text = {std::exchange(block_begin, nullptr), text.data() + text.size()};
      const bool names_reading = text.contains("\"forward_") || text.contains("\"fell\"");
      if (add_object(text)) {
        if (names_reading) malformed = {};
      } else if (names_reading && trimmed(text).starts_with('{')) {
        malformed = text;
      }
    }
  }
};

/// In the base unit of `units`. `expected_key` is the documented key, such as "left_m".
std::optional<double> read_quantity(const PrintedObject& object, std::string_view expected_key,
                                    const UnitFactors& units, double max_value) {
  const std::optional<std::string> key = object.find_unique_key(split_key(expected_key).name);
  if (!key) return std::nullopt;
  const auto unit = units.find(split_key(*key).unit);
  if (unit == units.end()) {
    throw InputError(fmt::format("the unit of {} in its output is unknown; print \"{}\"",
                                 in_quotes(*key), expected_key));
  }
  const nlohmann::json& printed = object.values.at(*key);
  if (!printed.is_number()) {
    throw InputError(fmt::format("its output has {} for {}; print a number, without quotes",
                                 in_quotes(printed.dump()), in_quotes(*key)));
  }
  const double value = printed.get<double>() * unit->second;
  require_within(expected_key, value, -max_value, max_value);
  return value;
}

/// Throws InputError for a key that seems to stand for one that `object` lacks.
std::vector<std::string> find_unused_keys(const PrintedObject& object) {
  std::vector<std::string> unused;
  for (const std::string& key : object.keys) {
    const std::string name = split_key(key).name;
    if (name == "forward" || name == "left" || name == "turn" || name == "fell") continue;
    for (const auto& [mistaken_name, expected_key] : kMistakenNames) {
      if (name == mistaken_name && object.find_keys(split_key(expected_key).name).empty()) {
        throw InputError(fmt::format("its output has {}, which is not read; print \"{}\"",
                                     in_quotes(key), expected_key));
      }
    }
    unused.push_back(key);
  }
  return unused;
}

}  // namespace

std::optional<Reading> parse_trial_output(std::string_view output, double max_m,
                                          std::vector<std::string>* unused_keys) {
  OutputScan scan;
  if (!scan.add_object(output)) scan.add_lines(output);
  if (scan.fell) return std::nullopt;
  const std::optional<double> forward_m =
      scan.reading && scan.malformed.empty()
          ? read_quantity(*scan.reading, "forward_m", make_length_units(), max_m)
          : std::nullopt;
  if (!forward_m) {
    throw InputError(fmt::format(
        R"(it printed {}, and not a JSON object such as {{"forward_m": 1.2}} or {{"fell": true}})",
        in_quotes(trimmed(scan.malformed.empty() ? output : scan.malformed))));
  }
  const Reading reading{*forward_m,
                        read_quantity(*scan.reading, "left_m", make_length_units(), max_m),
                        read_quantity(*scan.reading, "turn_deg", make_angle_units(), kMaxTurnDeg)};
  const std::vector<std::string> unused = find_unused_keys(*scan.reading);
  if (unused_keys != nullptr) unused_keys->append_range(unused);
  return reading;
}

}  // namespace regait
