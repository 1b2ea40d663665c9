#include "formats/toml_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <sstream>

#include "regait/core/text.hpp"

namespace regait {
namespace {

/// Each dot or bracket can nest one level, and toml++ recurses over the levels.
constexpr std::ptrdiff_t kMaxDotsAndBrackets = 5000;

std::string_view line_of(std::string_view text, std::size_t number) {
  for (; number > 1 && text.contains('\n'); --number) {
    text.remove_prefix(text.find('\n') + 1);
  }
  return text.substr(0, text.find('\n'));
}

std::string_view remedy_for(std::string_view whole_line) {
  const std::string_view line = trimmed(whole_line.substr(0, whole_line.find('#')));
  if (trimmed(whole_line).contains('\r')) {
    return "its lines end in a bare CR; save the file with LF or CRLF line endings";
  }
  if (line.contains("\u00A0")) {
    return "it holds a no-break space; type an ordinary one";
  }
  if (line.starts_with('<'))
    return "this looks like XML; make a robot file from it with 'regait import'";
  if (line.starts_with('{')) return "this looks like JSON; give the TOML file here";
  if (line.starts_with('[')) {
    return "a block that comes several times takes double brackets, as in [[leg]]";
  }
  const std::size_t equals = line.find('=');
  if (equals == std::string_view::npos) return "write key = value, or start a note with #";
  if (trimmed(line.substr(0, equals)).contains(' ')) {
    return "join the words of a key with _";
  }
  const std::string_view value = trimmed(line.substr(equals + 1));
  if (value.empty()) return "give the key a value";
  if (value.starts_with('{'))
    return "write { key = number, ... } on one line, with decimal points and no units";
  if (value.ends_with(';') || value.ends_with(',')) return "end the line without ; or ,";
  if (parse_number(value) && !value.contains(',')) {
    return "give each key once in a block, and write numbers as in 0.5 or 48";
  }
  if (value.find_first_of("+-.0123456789") != 0) {
    return "give each key once in a block, and put text in straight quotes, as in name = \"rex\"";
  }
  if (value.contains(',')) {
    return "write a number with a decimal point and no comma, as in 48.5";
  }
  return "write the number alone; its unit is part of the key, as in throw_mm = 48";
}

/// The key in millimetres, and the millimetres in one of the unit that was typed.
std::pair<std::string, double> in_millimetres(const std::string& key) {
  constexpr std::array<std::pair<std::string_view, double>, 3> kUnits{
      {{"_cm", 10}, {"_in", 25.4}, {"_m", 1000}}};
  for (const auto& [unit, size_mm] : kUnits) {
    for (const std::string per : {"", "_s"}) {
      const std::string ending = std::string(unit) + per;
      if (key.ends_with(ending) && !key.starts_with("stall_torque")) {
        return {fmt::format("{}_mm{}", key.substr(0, key.size() - ending.size()), per), size_mm};
      }
    }
  }
  return {key, 1};
}

std::optional<double> number_in(const toml::node& node) {
  if (const auto* text = node.as_string()) return parse_number(text->get());
  if (const auto* whole = node.as_integer()) return static_cast<double>(whole->get());
  return node.value_exact<double>();
}

}  // namespace

PlacedError::PlacedError(const toml::source_region& place, std::string_view message)
    : InputError(
          fmt::format("{}:{}: {}", place.path ? *place.path : "", place.begin.line, message)) {}

toml::table parse_toml(std::string_view text, const std::string& source) {
  const auto nests = [](char letter) { return letter == '.' || letter == '[' || letter == '{'; };
  if (std::ranges::count_if(text, nests) > kMaxDotsAndBrackets) {
    throw InputError(
        fmt::format("{}: has over {} dots and brackets; check that it is the right file", source,
                    kMaxDotsAndBrackets));
  }
  try {
    return toml::parse(text, std::string_view(source));
  } catch (const toml::parse_error& error) {
    if (error.description().contains("utf-8")) {
      throw PlacedError(error.source(), "is not UTF-8 text; save it as UTF-8");
    }
    const std::string_view line = line_of(text, error.source().begin.line);
    throw PlacedError(error.source(),
                      fmt::format("cannot read {}; {} ({})", in_quotes(trimmed(line)),
                                  remedy_for(line), error.description()));
  }
}

std::string toml_quoted(const std::string& text) {
  std::ostringstream stream;
  stream << toml::toml_formatter(toml::value(text), toml::format_flags::allow_unicode_strings);
  return stream.str();
}

TypedTable::TypedTable(const toml::node& node, const std::vector<std::string>& keys,
                       const std::vector<std::string>& top_keys) {
  if (!node.is_table()) throw PlacedError(node.source(), "expected a block of key = value lines");
  for (const auto& [typed, value] : *node.as_table()) {
    const auto [typed_in_mm, typed_unit_mm] = in_millimetres(folded(typed.str()));
    const auto match = std::ranges::find(
        keys, typed_in_mm, [](const std::string& each) { return in_millimetres(each).first; });
    const std::string key = match == keys.end() ? typed_in_mm : *match;
    const double scale = typed_unit_mm / in_millimetres(key).second;
    if (match == keys.end()) {
      if (std::ranges::contains(top_keys, key)) {
        throw PlacedError(typed.source(),
                          fmt::format("move {} to the top of the file, above every [block]", key));
      }
      throw PlacedError(typed.source(), fmt::format("unknown key {}; {}", in_quotes(typed.str()),
                                                    suggestion(key, keys)));
    }
    const auto [entry, is_new] = entries_.emplace(key, Entry{&value, typed.str(), scale});
    if (!is_new) {
      throw PlacedError(typed.source(),
                        fmt::format("{} and {} on line {} are the same key; keep one spelling",
                                    in_quotes(typed.str()), in_quotes(entry->second.typed_key),
                                    entry->second.node->source().begin.line));
    }
  }
}

const toml::node* TypedTable::find(std::string_view key) const {
  const auto found = entries_.find(key);
  return found == entries_.end() ? nullptr : found->second.node;
}

std::optional<double> TypedTable::number(std::string_view key, double low, double high) const {
  const auto found = entries_.find(key);
  if (found == entries_.end()) return std::nullopt;
  const auto& [node, typed_key, scale] = found->second;
  const std::optional<double> value = number_in(*node);
  if (value && *value * scale >= low && *value * scale <= high) return *value * scale;
  throw PlacedError(node->source(),
                    fmt::format("{} is {}; give a number from {:g} to {:g}", typed_key,
                                value ? fmt::format("{}", *value) : "not a plain number",
                                low / scale, high / scale));
}

std::optional<std::string> TypedTable::text(std::string_view key) const {
  const toml::node* node = find(key);
  if (node == nullptr) return std::nullopt;
  if (!node->is_string() || trimmed(node->as_string()->get()).empty()) {
    throw PlacedError(node->source(), fmt::format("{} needs some text, in quotes", key));
  }
  return std::string(trimmed(node->as_string()->get()));
}

void require_format(const toml::table& file, int newest) {
  for (const auto& [key, value] : file) {
    if (folded(key.str()) != "format") continue;
    const double format = number_in(value).value_or(0);
    if (format > newest) {
      throw PlacedError(value.source(),
                        fmt::format("format is {}, but this regait reads up to {}; update regait",
                                    format, newest));
    }
    if (!(format >= 1)) {
      throw PlacedError(value.source(), fmt::format("format is not a version; give {}", newest));
    }
  }
}

}  // namespace regait
