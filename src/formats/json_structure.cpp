#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "formats/json_field.hpp"
#include "regait/core/text.hpp"

namespace regait {
namespace {

constexpr std::size_t kMaxJsonDepth = 32;

/// An object or a list that is open.
struct JsonScope {
  bool is_object = false;
  std::size_t item_index = 0;
  std::string_view current_key = {};
  std::map<std::string, std::string_view> keys = {};  ///< from the folded key to its literal
};

/// `literal` includes its quotes.
std::string decode_key(std::string_view literal) {
  if (literal.contains('\\')) {
    const nlohmann::json key = nlohmann::json::parse(literal, nullptr, false);
    if (key.is_string()) return key.get<std::string>();
  }
  return std::string(literal.substr(1, literal.size() - 2));
}

/// A pass of its own, because the parser's callback takes quadratic time on lists and knows no
/// line numbers. Syntax errors are left to the parser.
class JsonStructureChecker {
 public:
  JsonStructureChecker(std::string_view text, const std::string& source)
      : text_(text), source_(source) {}

  void check() {
    std::string_view last_string;
    for (std::size_t index = 0; index < text_.size(); ++index) {
      const char character = text_[index];
      if (character == '"') {
        const std::size_t begin = std::exchange(index, find_string_end(index));
        last_string = text_.substr(begin, index + 1 - begin);
      } else if (character == '/') {
        index = find_comment_end(index);
      } else if (character == '{' || character == '[') {
        open_scope(character == '{');
      } else if (scopes_.empty()) {
        continue;
      } else if (character == '}' || character == ']') {
        scopes_.pop_back();
      } else if (character == ',') {
        ++scopes_.back().item_index;
      } else if (character == ':' && scopes_.back().is_object && !last_string.empty()) {
        add_key(std::exchange(last_string, {}));
      }
    }
  }

 private:
  [[nodiscard]] std::size_t find_string_end(std::size_t index) const {
    for (++index; index < text_.size() && text_[index] != '"'; ++index) {
      if (text_[index] == '\\') ++index;
    }
    return index;
  }

  [[nodiscard]] std::size_t find_comment_end(std::size_t index) const {
    if (text_.substr(index, 2) == "//")
      return std::min(text_.find_first_of("\r\n", index), text_.size());
    if (text_.substr(index, 2) == "/*")
      return std::min(text_.find("*/", index + 2), text_.size()) + 1;
    return index;
  }

  void open_scope(bool is_object) {
    if (scopes_.size() == kMaxJsonDepth) {
      throw InputError(fmt::format("{}: is nested over {} deep; check that it is the right file",
                                   source_, kMaxJsonDepth));
    }
    scopes_.push_back({is_object});
  }

  void add_key(std::string_view literal) {
    JsonScope& scope = scopes_.back();
    scope.current_key = literal;
    const auto [first, is_new] = scope.keys.emplace(folded(decode_key(literal)), literal);
    if (is_new) return;
    throw InputError(
        fmt::format("{}:{}: the key {} is given twice, first as {} on line {}; keep one", source_,
                    count_lines_to(literal), in_quotes(format_path()),
                    in_quotes(decode_key(first->second)), count_lines_to(first->second)));
  }

  [[nodiscard]] std::ptrdiff_t count_lines_to(std::string_view literal) const {
    return 1 + std::ranges::count(text_.substr(0, literal.data() - text_.data()), '\n');
  }

  /// Such as frames.motions[0].loop.
  [[nodiscard]] std::string format_path() const {
    std::string path;
    for (const JsonScope& scope : scopes_) {
      if (!scope.is_object) {
        path += fmt::format("[{}]", scope.item_index);
      } else if (!scope.current_key.empty()) {
        path += (path.empty() ? "" : ".") + decode_key(scope.current_key);
      }
    }
    return path;
  }

  std::string_view text_;
  const std::string& source_;
  std::vector<JsonScope> scopes_;
};

}  // namespace

void require_unique_keys(std::string_view text, const std::string& source) {
  JsonStructureChecker(text, source).check();
}

}  // namespace regait
