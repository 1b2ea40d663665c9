#include "regait/formats/terrain_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <numbers>

#include "formats/csv_table.hpp"
#include "regait/core/error.hpp"
#include "regait/core/text.hpp"
#include "regait/formats/files.hpp"

namespace regait {
namespace {

constexpr std::size_t kMaxTerrainBytes = std::size_t{8} << 20U;

/// "m" comes last, because the others end in it.
constexpr std::array<std::pair<std::string_view, double>, 4> kUnitsInAMetre{
    {{"mm", 1000}, {"cm", 100}, {"in", 1 / 0.0254}, {"m", 1}}};

struct Column {
  std::size_t index;
  std::string_view unit;
  double units_in_a_metre;
};

/// Matches "x_m", "X (m)", "height mm" and the like.
std::optional<Column> find_column(const CsvRow& header, std::string_view quantity) {
  std::optional<Column> found;
  for (std::size_t index = 0; index < header.cells.size(); ++index) {
    std::string name = folded(header.cells[index]);
    std::erase_if(name, [](char letter) { return std::string_view("_()[]#").contains(letter); });
    for (const auto& [unit, count] : kUnitsInAMetre) {
      if (name != fmt::format("{}{}", quantity, unit)) continue;
      if (found) throw InputError(fmt::format("two columns give {}; keep one", quantity));
      found = {index, unit, count};
    }
  }
  return found;
}

std::string cell_of(const CsvRow& row, const Column& column) {
  return column.index < row.cells.size() ? row.cells[column.index] : "";
}

/// A row of "m", "(m)" or "[m]" under the headings.
bool repeats_unit(const CsvRow& row, const Column& column) {
  std::string text = folded(cell_of(row, column));
  std::erase_if(text, [](char letter) { return std::string_view("()[]").contains(letter); });
  return text == column.unit;
}

double metres_in(const CsvRow& row, const Column& column, std::string_view name, char separator) {
  std::string text = cell_of(row, column);
  if (text.ends_with(column.unit)) text.resize(text.size() - column.unit.size());
  // In metres, a comma that grouped thousands would put the value out of range.
  if (separator != ',' && column.units_in_a_metre == 1) std::ranges::replace(text, ',', '.');
  const std::optional<double> value = parse_number(text);
  if (!value) {
    throw InputError(fmt::format("{} is {}; give a plain number of {}, such as 0.25", name,
                                 in_quotes(cell_of(row, column)), column.unit));
  }
  return *value / column.units_in_a_metre;
}

/// Nothing if no row is a header when split at `separator`. Rows above the header are titles.
std::optional<std::vector<TerrainPoint>> points_in(std::string_view text, char separator,
                                                   const std::string& source) {
  std::vector<TerrainPoint> points;
  std::optional<Column> x;
  std::optional<Column> height;
  std::size_t columns = 0;
  for (const CsvRow& row : csv_rows(text, separator)) {
    try {
      if (!x || !height) {
        x = find_column(row, "x");
        height = find_column(row, "height");
        columns = row.cells.size();
      } else if (!row.cells.front().starts_with('#') &&
                 !(repeats_unit(row, *x) && repeats_unit(row, *height))) {
        if (row.cells.size() > columns) {
          throw InputError(fmt::format(
              "this row has {} cells under {} headings; if it has decimal commas, write points "
              "instead, or separate the cells with semicolons",
              row.cells.size(), columns));
        }
        const TerrainPoint point{metres_in(row, *x, "x", separator),
                                 metres_in(row, *height, "height", separator)};
        Terrain::validate_next(points, point);
        points.push_back(point);
      }
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}:{}: {}", source, row.line, error.what()));
    }
  }
  if (!x || !height) return std::nullopt;
  return points;
}

double length_m(std::string_view amount) {
  for (const auto& [unit, count] : kUnitsInAMetre) {
    if (!amount.ends_with(unit)) continue;
    if (const auto value = parse_number(amount.substr(0, amount.size() - unit.size())))
      return *value / count;
  }
  throw InputError("give a length with its unit, as in 20mm");
}

/// The paper's slope is 2 m long, and so is a ramp.
double ramp_rise_m(std::string_view amount) {
  const auto degrees =
      amount.ends_with("deg") ? parse_number(amount.substr(0, amount.size() - 3)) : std::nullopt;
  if (!degrees) throw InputError("give an angle with its unit, as in 5deg");
  require_within("the angle", *degrees, -60, 60);
  return 2 * std::tan(*degrees * std::numbers::pi / 180);
}

Terrain named_terrain(std::string_view text) {
  const std::size_t equals = text.find('=');
  const bool has_amount = equals != std::string_view::npos;
  const std::string amount = has_amount ? lower_case(trimmed(text.substr(equals + 1))) : "";
  switch (index_of_name(text.substr(0, equals), {"flat", "slope", "ramp", "step", "rough"},
                        "terrain")) {
    case 0:
      if (has_amount) throw InputError("flat takes no amount; leave out the '='");
      return {};
    case 1:
      return has_amount ? Terrain::slope(length_m(amount)) : Terrain::slope();
    case 2:
      return Terrain::slope(ramp_rise_m(amount));
    case 3:
      return Terrain::step(length_m(amount));
    default:
      return Terrain::rough(length_m(amount));
  }
}

}  // namespace

Terrain parse_terrain(std::string_view text, const std::string& source) {
  for (const char separator : {',', ';', '\t', '|'}) {
    if (!text.contains(separator)) continue;
    const auto points = points_in(text, separator, source);
    if (!points) continue;
    if (points->size() < 2) {
      throw InputError(fmt::format("{}: has {} points under its headings; give at least 2", source,
                                   points->size()));
    }
    return Terrain(*points);
  }
  throw InputError(
      fmt::format("{}:1: no line names both columns with a unit of m, cm, mm or in; begin with the "
                  "line x_m,height_m",
                  source));
}

Terrain load_terrain(const std::string& name_or_path) {
  const std::filesystem::path path = name_or_path;
  std::error_code ignored;
  const bool looks_like_a_path = name_or_path.find_first_of("./") < name_or_path.find('=');
  if (!looks_like_a_path) {
    try {
      return named_terrain(name_or_path);
    } catch (const InputError& error) {
      if (!std::filesystem::is_regular_file(path, ignored)) {
        throw InputError(fmt::format("terrain {}: {}", in_quotes(name_or_path), error.what()));
      }
    }
  }
  return parse_terrain(read_text_file(path, kMaxTerrainBytes), name_or_path);
}

}  // namespace regait
