#include "regait/formats/calibration_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "formats/calibration_toml.hpp"
#include "regait/core/text.hpp"
#include "regait/formats/files.hpp"
#include "regait/formats/robot_file.hpp"

namespace regait {
namespace {

/// Ranges are checked later, against the kind of servo.
constexpr double kAnyNumber = 20'000;

TypedTable joint_table(const toml::node& entry) {
  return {entry, {"channel", "id", "centre", "center", "per_degree", "min", "max"}};
}

/// Of two words for one thing, the one that was typed.
const char* spelling(const TypedTable& table, const char* usual, const char* other) {
  if (table.find(usual) != nullptr && table.find(other) != nullptr)
    throw InputError(fmt::format("{} and {} say the same thing; keep one", usual, other));
  return table.find(other) != nullptr ? other : usual;
}

JointCalibration joint_in(const toml::node& entry, std::string name) {
  const TypedTable table = joint_table(entry);
  const auto number = [&](const char* key) {
    if (const auto value = table.number(key, -kAnyNumber, kAnyNumber)) return *value;
    throw InputError(fmt::format(
        "{} has no {}; give channel or id, centre, per_degree, min and max", in_quotes(name), key));
  };
  const double channel = number(spelling(table, "channel", "id"));
  if (channel != std::floor(channel)) throw InputError("a channel or id is a whole number");
  return {name,
          static_cast<int>(channel),
          number(spelling(table, "centre", "center")),
          number("per_degree"),
          number("min"),
          number("max")};
}

std::string joint_named(std::string_view typed, const std::vector<std::string>& names) {
  if (std::ranges::contains(names, typed)) return std::string(typed);
  return names[index_of_name(typed, names, "joint")];
}

const toml::node* child(const toml::node* parent, std::string_view key) {
  if (parent == nullptr || !parent->is_table()) return nullptr;
  if (const toml::node* exact = parent->as_table()->get(key)) return exact;
  for (const auto& [typed, value] : *parent->as_table()) {
    if (folded(typed.str()) == folded(key)) return &value;
  }
  return nullptr;
}

/// toml++ counts lines and characters from 1, after any byte order mark.
std::size_t offset_of(std::string_view text, const toml::source_position& place) {
  std::size_t at = text.starts_with("\xEF\xBB\xBF") ? 3 : 0;
  for (unsigned line = 1; line < place.line; ++line)
    at = std::min(text.find('\n', at), text.size() - 1) + 1;
  for (unsigned column = 1; column < place.column; ++column) {
    for (++at; at < text.size() && (text[at] & 0xC0) == 0x80;) ++at;
  }
  return at;
}

std::string with_numbers(std::string text, const toml::node& entry, const JointCalibration& joint) {
  const TypedTable table = joint_table(entry);
  std::map<std::size_t, std::pair<std::size_t, double>, std::greater<>> changes;
  for (const auto& [key, value] : {std::pair("channel", 1.0 * joint.channel),
                                   {"id", 1.0 * joint.channel},
                                   {"centre", joint.centre},
                                   {"center", joint.centre},
                                   {"per_degree", joint.per_degree},
                                   {"min", joint.min},
                                   {"max", joint.max}}) {
    if (const toml::node* node = table.find(key))
      changes[offset_of(text, node->source().begin)] = {offset_of(text, node->source().end), value};
  }
  for (const auto& [begin, change] : changes)
    text.replace(begin, change.first - begin, fmt::format("{}", change.second));
  return text;
}

/// TOML has several ways to write a table, so there are several texts, of which one may be right.
std::vector<std::string> with_calibration(std::string text, const std::string& source,
                                          ServoKind kind, const JointCalibration& joint) {
  const toml::table file = parse_toml(text, source);
  const std::string_view name = facts_of(kind).name;
  const toml::node* block = child(child(&file, "calibration"), name);
  if (const toml::node* entry = child(block, joint.joint))
    return {with_numbers(text, *entry, joint)};
  const std::string newline = text.contains("\r\n") ? "\r\n" : "\n";
  if (!text.ends_with('\n')) text += newline;
  const std::string line = calibration_line(joint, kind) + newline;
  std::vector texts{
      fmt::format("{1}{0}# command = centre + per_degree x angle, in {2}{0}[calibration.{3}]{0}{4}",
                  newline, text, facts_of(kind).unit, name, line)};
  if (block == nullptr) return texts;
  unsigned last_line = block->source().begin.line;
  for (const auto& [key, entry] : *block->as_table()) {
    if (entry.as_table()->is_inline()) last_line = std::max(last_line, entry.source().end.line);
  }
  for (const std::string& path :
       {fmt::format("calibration.{}.", name), fmt::format("{}.", name), std::string()})
    texts.insert(texts.begin(),
                 std::string(text).insert(offset_of(text, {last_line + 1, 1}), path + line));
  return texts;
}

bool holds(const std::string& text, const std::string& source, ServoKind kind,
           const JointCalibration& joint) {
  try {
    const Robot robot = parse_robot(text, source);
    const Calibration* saved = calibration_of(robot, kind);
    return saved != nullptr && std::ranges::count(saved->joints, joint) == 1;
  } catch (const InputError&) {
    return false;
  }
}

void rewrite_robot_file(const std::filesystem::path& robot_file, ServoKind kind,
                        const JointCalibration& joint) {
  const std::string source = robot_file.string();
  const std::string before = read_text_file(robot_file, kMaxTomlBytes);
  parse_robot(before, source);
  const std::vector<std::string> texts = with_calibration(before, source, kind, joint);
  const auto after = std::ranges::find_if(
      texts, [&](const std::string& text) { return holds(text, source, kind, joint); });
  if (after == texts.end())
    throw InputError(fmt::format("{}: cannot take this line as it is laid out", source));
  const std::filesystem::path target = std::filesystem::canonical(robot_file);
  const std::filesystem::perms permissions = std::filesystem::status(target).permissions();
  write_file(target, *after, true);
  std::error_code ignored;  // a FAT card has none
  std::filesystem::permissions(target, permissions, ignored);
}

}  // namespace

std::vector<Calibration> calibrations_in(const toml::node& blocks, const Robot& robot) {
  const std::vector<std::string> kinds = servo_kind_names();
  const TypedTable table(blocks, kinds);
  std::vector<Calibration> calibrations;
  for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
    const toml::node* block = table.find(kinds[kind]);
    if (block == nullptr) continue;
    if (!block->is_table())
      throw PlacedError(block->source(),
                        fmt::format("start the block with [calibration.{}]", kinds[kind]));
    Calibration& calibration = calibrations.emplace_back(Calibration{static_cast<ServoKind>(kind)});
    for (const auto& entry : *block->as_table()) {
      at_place_of(entry.second, [&] {
        const JointCalibration joint =
            joint_in(entry.second, joint_named(entry.first.str(), joint_names(robot)));
        if (calibration.find(joint.joint) != nullptr)
          throw InputError(fmt::format("{} comes twice; keep one", in_quotes(joint.joint)));
        validate(joint, calibration.kind, calibration.joints);
        calibration.joints.push_back(joint);
      });
    }
  }
  return calibrations;
}

BoardSheet board_in(const toml::node& block, const std::vector<std::string>& top_keys) {
  const TypedTable table(block, {"baud", "pca9685_clock_mhz"}, top_keys);
  BoardSheet board;
  if (const auto baud = table.number("baud", kMinBaud, kMaxBaud))
    board.baud = static_cast<int>(*baud);
  const toml::node* clocks = table.find("pca9685_clock_mhz");
  if (clocks == nullptr) return board;
  if (!clocks->is_array())
    throw PlacedError(clocks->source(),
                      "give a clock for each board, as in pca9685_clock_mhz = [25.6, 26.1]");
  for (const toml::node& clock : *clocks->as_array()) {
    board.pca9685_clock_mhz.push_back(clock.is_string()
                                          ? parse_number(clock.as_string()->get()).value_or(0)
                                          : clock.value_or(0.0));
    at_place_of(clock, [&] {
      require_within("a PCA9685's clock in MHz", board.pca9685_clock_mhz.back(), 20, 30);
    });
  }
  return board;
}

std::string calibration_line(const JointCalibration& joint, ServoKind kind) {
  return fmt::format("{} = {{ {} = {}, centre = {}, per_degree = {}, min = {}, max = {} }}",
                     toml_quoted(joint.joint), facts_of(kind).channel_key, joint.channel,
                     joint.centre, joint.per_degree, joint.min, joint.max);
}

void save_calibration(const std::filesystem::path& robot_file, ServoKind kind,
                      const JointCalibration& joint) {
  // Whatever fails, the message keeps the measurement.
  const std::string remedy = fmt::format("add this line under [calibration.{}] yourself:\n{}",
                                         facts_of(kind).name, calibration_line(joint, kind));
  try {
    rewrite_robot_file(robot_file, kind, joint);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}; {}", error.what(), remedy));
  } catch (const std::runtime_error& error) {
    // A write error's own remedy, after its last semicolon, is for commands that have an --out.
    const std::string_view message = error.what();
    throw RunError(
        fmt::format("{}; correct that, and {}", message.substr(0, message.rfind("; ")), remedy));
  }
}

}  // namespace regait
