#pragma once

#include <cstdint>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "regait/core/error.hpp"

namespace regait {

/// Keeps keys in the order written, so that saved files read from the top down.
using Json = nlohmann::ordered_json;

/// Indented, with a final newline.
std::string json_text(const Json& json);

/// On one line, for files that are mostly numbers.
std::string compact_json_text(const Json& json);

/// How large a list's numbers may be, and what to say of one that is larger.
struct NumberLimit {
  double largest;
  std::string_view complaint;
};

/// A value in a JSON file that knows its place. Each accessor throws InputError with that place
/// if the value is not what is asked for.
class JsonField {
 public:
  JsonField(const nlohmann::json& value, std::string source, std::string place = {})
      : value_(&value), source_(std::move(source)), place_(std::move(place)) {}

  /// Keys and words are matched in any letter case.
  [[nodiscard]] bool has(const std::string& key) const { return find(key) != nullptr; }
  [[nodiscard]] bool is(std::string_view word) const;
  [[nodiscard]] bool equals(const nlohmann::json& value) const { return *value_ == value; }
  [[nodiscard]] bool is_text() const { return value_->is_string(); }
  JsonField operator[](const std::string& key) const;
  [[nodiscard]] std::vector<JsonField> items(std::size_t fewest, std::size_t most) const;
  [[nodiscard]] std::string text() const;
  [[nodiscard]] double number() const;
  [[nodiscard]] std::uint64_t whole(std::uint64_t low, std::uint64_t high) const;
  [[nodiscard]] std::vector<double> numbers(std::size_t fewest, std::size_t most,
                                            const NumberLimit& limit) const;
  [[nodiscard]] std::vector<std::vector<double>> rows(std::size_t fewest, std::size_t most,
                                                      std::size_t width,
                                                      const NumberLimit& limit) const;

  [[noreturn]] void refuse(std::string_view complaint) const;

  /// Runs `check`, and gives any complaint of its own this field's place.
  template <class Check>
  auto checked(Check check) const {
    try {
      return check();
    } catch (const InputError& error) {
      if (std::string_view(error.what()).starts_with(source_ + ":")) throw;
      refuse(std::string("is wrong: ") + error.what());
    }
  }

 private:
  [[nodiscard]] const nlohmann::json* find(const std::string& key) const;

  const nlohmann::json* value_;
  std::string source_;
  std::string place_;
};

/// Throws InputError, with the line, if an object has a key twice in any letter case, or if `text`
/// is nested too deep to parse safely.
void require_unique_keys(std::string_view text, const std::string& source);

/// Whether the text is JSON that says it is a `kind`. Throws as require_unique_keys does.
bool says_it_is(std::string_view kind, std::string_view text, const std::string& source);

/// Reads a file that says it is a `kind` in a format up to `newest`. Throws InputError.
nlohmann::json parse_saved_json(std::string_view text, const std::string& source,
                                std::string_view kind, int newest);

}  // namespace regait
