#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace regait {

struct CsvRow {
  int line = 0;
  std::vector<std::string> cells;
};

/// The rows that hold anything, with cells split at `separator`.
std::vector<CsvRow> csv_rows(std::string_view text, char separator);

/// `text` as one cell. Text that a spreadsheet would run as a formula gets an apostrophe before it.
std::string csv_cell(std::string text);

}  // namespace regait
