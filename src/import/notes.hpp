#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "regait/import/note.hpp"

namespace regait {

/// Gathers notes, so that one that is said of many parts is listed once.
class Notes {
 public:
  void repair(const std::string& what, const std::string& remedy, const std::string& part = {}) {
    add(repairs, what, remedy, part);
  }
  void guess(const std::string& what, const std::string& remedy, const std::string& part = {}) {
    add(guesses, what, remedy, part);
  }

  std::vector<ImportNote> repairs;
  std::vector<ImportNote> guesses;

 private:
  static void add(std::vector<ImportNote>& notes, const std::string& what,
                  const std::string& remedy, const std::string& part) {
    auto found = std::ranges::find(notes, what, &ImportNote::what);
    if (found == notes.end()) found = notes.insert(found, {what, {}, remedy});
    if (!part.empty()) found->parts.push_back(part);
  }
};

}  // namespace regait
