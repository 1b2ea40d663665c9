#include "regait/core/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <functional>
#include <map>
#include <numeric>
#include <utility>

#include "regait/core/error.hpp"

namespace regait {
namespace {

constexpr std::size_t kLongestShownBytes = 80;

bool is_control(char letter) { return static_cast<unsigned char>(letter) < 0x20 || letter == 0x7F; }

/// Levenshtein distance, with a swap of two neighbours counted as one edit.
std::size_t edits_between(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> above = row;
  for (std::size_t i = 1; i <= from.size(); ++i) {
    const std::vector<std::size_t> two_above = std::exchange(above, row);
    row[0] = i;
    for (std::size_t j = 1; j <= to.size(); ++j) {
      const std::size_t change = from[i - 1] == to[j - 1] ? 0 : 1;
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + change});
      if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1]) {
        row[j] = std::min(row[j], two_above[j - 2] + 1);
      }
    }
  }
  return row.back();
}

template <class Predicate>
std::string filter_characters(std::string text, Predicate is_kept) {
  std::erase_if(text, std::not_fn(is_kept));
  return text;
}

std::string strip_separators(std::string_view name) {
  return filter_characters(folded(name), [](char character) { return character != '_'; });
}

/// A name with other digits is another model or joint, as sts3250 is to sts3215, and not a typo.
bool is_typo_of(const std::string& typed, const std::string& name, std::size_t edit_count) {
  const auto is_digit = [](char character) { return character >= '0' && character <= '9'; };
  const std::size_t length = std::max(typed.size(), name.size());
  const std::size_t max_edit_count = length >= 8 ? 2 : (length >= 3 ? 1 : 0);
  return edit_count <= max_edit_count &&
         filter_characters(typed, is_digit) == filter_characters(name, is_digit);
}

/// The one name that `typed` is the smallest typo of, or else the one that it begins, as when a
/// unit is left off.
std::optional<std::string> find_near_match(std::string_view typed,
                                           const std::vector<std::string>& valid) {
  const std::string stripped = strip_separators(typed.substr(0, kLongestShownBytes));
  std::map<std::pair<std::size_t, bool>, std::vector<std::string>> matches;  // nearest first
  for (const std::string& name : valid) {
    const std::string candidate = strip_separators(name);
    const std::size_t edit_count = edits_between(stripped, candidate);
    const bool is_typo = is_typo_of(stripped, candidate, edit_count);
    const bool is_prefix = stripped.size() >= 2 && candidate.starts_with(stripped);
    if (is_typo || is_prefix)
      matches[{is_typo ? edit_count : SIZE_MAX, !is_prefix}].push_back(name);
  }
  if (matches.empty() || matches.begin()->second.size() > 1) return std::nullopt;
  return matches.begin()->second.front();
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(" \t\r\n") - first + 1);
}

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& letter : result) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return result;
}

std::string folded(std::string_view text) {
  std::string result = lower_case(trimmed(text));
  std::ranges::replace_if(result, [](char letter) { return letter == ' ' || letter == '-'; }, '_');
  return result;
}

std::optional<double> parse_number(std::string_view text) {
  std::string number(trimmed(text));
  if (number.starts_with('+') && !number.starts_with("+-")) number.erase(0, 1);
  if (const std::size_t comma = number.find(','); comma != std::string::npos) {
    const std::size_t first_digit = number.starts_with('-') ? 1 : 0;
    const bool may_group_thousands = number.size() - comma == 4 && comma > first_digit &&
                                     comma - first_digit <= 3 && number[first_digit] != '0';
    if (may_group_thousands) return std::nullopt;
    number[comma] = '.';
  }
  double value = 0;
  const char* end = number.data() + number.size();
  const auto [stop, error] = std::from_chars(number.data(), end, value);
  if (error != std::errc() || stop != end || !std::isfinite(value)) return std::nullopt;
  return value;
}

bool has_control_characters(std::string_view text) { return std::ranges::any_of(text, is_control); }

std::string in_quotes(std::string_view text) {
  std::size_t length = std::min(text.size(), kLongestShownBytes);
  // Never cut inside a UTF-8 sequence.
  while (length > 0 && length < text.size() && (text[length] & 0xC0) == 0x80) --length;
  std::string shown(text.substr(0, length));
  std::ranges::replace_if(shown, is_control, '?');
  return fmt::format("'{}{}'", shown, length < text.size() ? "..." : "");
}

std::string suggestion(std::string_view typed, const std::vector<std::string>& valid) {
  const std::optional<std::string> match = find_near_match(typed, valid);
  return match ? fmt::format("did you mean '{}'? Valid: {}", *match, fmt::join(valid, ", "))
               : fmt::format("choose one of {}", fmt::join(valid, ", "));
}

int index_of_name(std::string_view typed, const std::vector<std::string>& valid,
                  std::string_view what) {
  const auto found = std::ranges::find(valid, folded(typed), folded);
  if (found == valid.end()) {
    throw InputError(
        fmt::format("unknown {} {}; {}", what, in_quotes(typed), suggestion(typed, valid)));
  }
  return static_cast<int>(found - valid.begin());
}

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (std::size_t at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

std::string digest(std::string_view text) {
  std::uint64_t hash = 0xCBF29CE484222325;  // FNV-1a
  for (const unsigned char byte : text) hash = (hash ^ byte) * 0x100000001B3;
  return fmt::format("{:016x}", hash);
}

std::string shell_word(std::string_view text) {
  constexpr std::string_view kPlain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:=%,+@";
  if (!text.empty() && text.find_first_not_of(kPlain) == std::string_view::npos) {
    return std::string(text);
  }
  std::string word = "'";
  for (const char letter : text) word += letter == '\'' ? "'\\''" : std::string(1, letter);
  return word + "'";
}

}  // namespace regait
