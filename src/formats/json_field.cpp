#include "formats/json_field.hpp"

#include <fmt/core.h>

#include <cmath>

#include "regait/core/error.hpp"
#include "regait/core/text.hpp"

namespace regait {

std::string json_text(const Json& json) {
  // A path need not be UTF-8.
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string compact_json_text(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::vector<double> JsonField::numbers(std::size_t fewest, std::size_t most,
                                       const NumberLimit& limit) const {
  std::vector<double> values;
  for (const JsonField& item : items(fewest, most)) {
    values.push_back(item.number());
    if (std::abs(values.back()) > limit.largest) item.refuse(limit.complaint);
  }
  return values;
}

std::vector<std::vector<double>> JsonField::rows(std::size_t fewest, std::size_t most,
                                                 std::size_t width,
                                                 const NumberLimit& limit) const {
  std::vector<std::vector<double>> values;
  for (const JsonField& row : items(fewest, most))
    values.push_back(row.numbers(width, width, limit));
  return values;
}

void JsonField::refuse(std::string_view complaint) const {
  throw InputError(
      fmt::format("{}: {} {}", source_, place_.empty() ? "the file" : place_, complaint));
}

const nlohmann::json* JsonField::find(const std::string& key) const {
  if (!value_->is_object()) return nullptr;
  if (const auto exact = value_->find(key); exact != value_->end()) return &*exact;
  for (const auto& [typed, value] : value_->items()) {
    if (folded(typed) == key) return &value;
  }
  return nullptr;
}

bool JsonField::is(std::string_view word) const {
  return is_text() && folded(text()) == folded(word);
}

JsonField JsonField::operator[](const std::string& key) const {
  const nlohmann::json* value = find(key);
  if (value == nullptr) refuse(fmt::format("has no \"{}\"; add it, or make the file again", key));
  return {*value, source_, place_.empty() ? key : place_ + "." + key};
}

std::vector<JsonField> JsonField::items(std::size_t fewest, std::size_t most) const {
  if (!value_->is_array() || value_->size() < fewest || value_->size() > most) {
    refuse(fewest == most ? fmt::format("must be a list of {} items", most)
                          : fmt::format("must be a list of {} to {} items", fewest, most));
  }
  std::vector<JsonField> fields;
  fields.reserve(value_->size());
  for (const nlohmann::json& item : *value_) {
    fields.emplace_back(item, source_, fmt::format("{}[{}]", place_, fields.size()));
  }
  return fields;
}

std::string JsonField::text() const {
  if (!value_->is_string()) refuse("must be text in quotes");
  return value_->get<std::string>();
}

double JsonField::number() const {
  if (!value_->is_number()) refuse("must be a number, without quotes");
  return value_->get<double>();
}

std::uint64_t JsonField::whole(std::uint64_t low, std::uint64_t high) const {
  // Some tools write every number with a decimal point.
  const bool is_whole =
      value_->is_number_unsigned() || (value_->is_number() && number() >= 0 && number() < 0x1p53 &&
                                       number() == std::floor(number()));
  if (!is_whole || value_->get<std::uint64_t>() < low || value_->get<std::uint64_t>() > high) {
    refuse(fmt::format("must be a whole number from {} to {}{}", low, high,
                       is_text() ? ", without quotes" : ""));
  }
  return value_->get<std::uint64_t>();
}

bool says_it_is(std::string_view kind, std::string_view text, const std::string& source) {
  require_unique_keys(text, source);
  const nlohmann::json json = nlohmann::json::parse(text, nullptr, false, true);
  const JsonField file(json, source);
  return file.has("kind") && file["kind"].is(kind);
}

nlohmann::json parse_saved_json(std::string_view text, const std::string& source,
                                std::string_view kind, int newest) {
  require_unique_keys(text, source);
  nlohmann::json json;
  try {
    json = nlohmann::json::parse(text, nullptr, true, true);
  } catch (const nlohmann::json::exception& error) {
    const std::string_view reason = error.what();
    throw InputError(fmt::format("{}: is not a whole {} file ({:.200}); mend it or make it again",
                                 source, kind, reason.substr(reason.find(' ') + 1)));
  }
  const JsonField file(json, source);
  if (!file.has("kind") || !file["kind"].is(kind)) {
    file.refuse(fmt::format("is not a {0} file; give the one that has \"kind\": \"{0}\"", kind));
  }
  const std::uint64_t format = file["format"].whole(1, UINT32_MAX);
  if (format > static_cast<std::uint64_t>(newest)) {
    file["format"].refuse(
        fmt::format("is {}, but this regait reads up to {}; update regait", format, newest));
  }
  return json;
}

}  // namespace regait
