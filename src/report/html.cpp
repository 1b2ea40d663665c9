#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/embedded.hpp"
#include "formats/json_field.hpp"
#include "regait/core/text.hpp"
#include "report/page.hpp"

namespace regait::report {
namespace {

/// Five figures of the largest number are more than a screen shows, and keep the page small.
template <class Numbers>
Json numbers_json(const Numbers& numbers) {
  double largest = 1e-9;
  for (const double number : numbers) largest = std::max(largest, std::abs(number));
  const double scale = std::pow(10, std::max(0.0, 4 - std::floor(std::log10(largest))));
  Json list = Json::array();
  for (const double number : numbers) list.push_back(std::round(number * scale) / scale);
  return list;
}

Json placement_json(const Placement& placement) {
  return Json::array({numbers_json(placement.position_m), numbers_json(placement.rotation)});
}

Json part_json(const RigidPart& part, const Stage& stage) {
  constexpr std::array kKinds{"sphere", "capsule", "cylinder", "box", "ellipsoid", "hull"};
  Json json{{"parent", part.parent},
            {"placement", placement_json(part.placement)},
            {"axis", numbers_json(part.axis)},
            {"slides", part.slides},
            {"missing", part.missing},
            {"damaged", std::ranges::contains(stage.damaged_legs, part.leg)},
            {"values", numbers_json(part.values)},
            {"solids", Json::array()}};
  for (const Solid& solid : part.solids) {
    Json points = Json::array();
    for (const Point3& point_m : solid.points_m) points.push_back(numbers_json(point_m));
    json["solids"].push_back({{"kind", kKinds[static_cast<int>(solid.kind)]},
                              {"half_m", numbers_json(solid.half_m)},
                              {"placement", placement_json(solid.placement)},
                              {"points_m", points}});
  }
  return json;
}

Json stage_json(const Stage& stage) {
  Json json{{"title", stage.title},
            {"caption", stage.caption},
            {"frame_s", stage.recording.frame_s},
            {"learner_acts", stage.learner_acts},
            {"floor", Json::array()}};
  for (const TerrainPoint& point : stage.floor)
    json["floor"].push_back({point.x_m, point.height_m});
  for (const RigidPart& part : stage.recording.parts)
    json["parts"].push_back(part_json(part, stage));
  for (const Placement& placement : stage.recording.trunk)
    json["trunk"].push_back(placement_json(placement));
  return json;
}

Json plot_json(const Plot& plot, const std::string& data_folder) {
  constexpr std::array kLayouts{"plain", "log", "time", "map"};
  constexpr std::array kMarks{"line", "dashes", "dots", "limit", "bars", "spans", "points"};
  Json json{{"title", plot.title},
            {"file", fmt::format("{}/{}.csv", data_folder, plot.data)},
            {"x_label", plot.x_label},
            {"y_label", plot.y_label},
            {"layout", kLayouts[static_cast<int>(plot.layout)]},
            {"x_step", plot.x_step},
            {"rows", plot.rows},
            {"wide", plot.wide},
            {"series", Json::array()}};
  for (const Series& series : plot.series) {
    json["series"].push_back({{"name", series.name},
                              {"mark", kMarks[static_cast<int>(series.mark)]},
                              {"damaged", series.damaged},
                              {"x", numbers_json(series.x)},
                              {"y", numbers_json(series.y)},
                              {"low", numbers_json(series.low)},
                              {"high", numbers_json(series.high)}});
  }
  return json;
}

/// JSON without '<' cannot end its script element.
std::string script_text(const Page& page, const std::string& data_folder) {
  Json sections = Json::array();
  for (const Section& section : page.sections) {
    Json& json = sections.emplace_back(Json{{"heading", section.heading},
                                            {"text", section.text},
                                            {"table", section.table},
                                            {"tab", section.tab},
                                            {"folded", section.folded},
                                            {"stages", Json::array()},
                                            {"plots", Json::array()}});
    for (const Stage& stage : section.stages) json["stages"].push_back(stage_json(stage));
    for (const Plot& plot : section.plots) json["plots"].push_back(plot_json(plot, data_folder));
  }
  return replaced(compact_json_text(sections), "<", "\\u003c");
}

std::string escaped(std::string_view text) {
  return replaced(replaced(text, "&", "&amp;"), "<", "&lt;");
}

std::string command_html(const Command& command) {
  return fmt::format("<p>{}</p><pre>{}</pre>\n", escaped(command.purpose), escaped(command.line));
}

}  // namespace

std::string html_of(const Page& page, const std::string& data_folder) {
  // The answer is plain HTML, so that it shows where scripts do not run, as in a mail's preview.
  std::string advice;
  for (const std::string& warning : page.warnings)
    advice += fmt::format("<p class=\"warning\">{}</p>\n", escaped(warning));
  for (const Command& command : page.next) advice += command_html(command);
  std::string scripts;
  for (const char* name :
       {"three.min.js", "OrbitControls.js", "ConvexHull.js", "ConvexGeometry.js", "Projector.js",
        "SVGRenderer.js", "chart.min.js", "theme.js", "plot.js", "stage.js", "page.js"})
    scripts += fmt::format("<script>\n{}</script>\n", embedded(name));
  return fmt::format(
      fmt::runtime(embedded("page.html")), fmt::arg("title", escaped(page.title)),
      fmt::arg("style", embedded("page.css")), fmt::arg("answer", escaped(page.answer)),
      fmt::arg("advice", advice), fmt::arg("origin", command_html({page.origin, page.command})),
      fmt::arg("sections", script_text(page, data_folder)), fmt::arg("scripts", scripts));
}

}  // namespace regait::report
