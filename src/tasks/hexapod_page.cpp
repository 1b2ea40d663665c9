#include <fmt/format.h>

#include <algorithm>

#include "report/walk.hpp"
#include "tasks/command_line.hpp"
#include "tasks/pages.hpp"

namespace regait {
namespace {

using report::Mark;
using report::Plot;
using report::Section;
using report::Series;

using Column = std::pair<const char*, Spread HexapodCase::*>;

/// Figure 5 has every case, and the others their own and the healthy one.
Section figure_section(const HexapodReport& report, int figure, const char* title,
                       const std::array<Column, 2>& columns, const char* default_name,
                       double HexapodCase::* default_cm) {
  Plot plot{.data = fmt::format("figure{}", figure),
            .title = "Medians, with quartiles",
            .x_label = "distance in 30 s (cm)",
            .y_label = "case",
            .series = {{columns[0].first, Mark::kBars},
                       {columns[1].first, Mark::kBars},
                       {default_name, Mark::kBars}},
            .wide = true};
  for (const HexapodCase& row : report.cases) {
    if (row.runs == 0 || (figure != 5 && row.figure != figure && &row != &report.cases.front()))
      continue;
    plot.rows.push_back(row.name + (row.from_scratch ? " *" : ""));
    for (std::size_t column = 0; column < columns.size(); ++column) {
      const Spread& cm = row.*columns[column].second;
      plot.series[column].x.push_back(cm.median);
      plot.series[column].low.push_back(cm.lower_quartile);
      plot.series[column].high.push_back(cm.upper_quartile);
    }
    plot.series.back().x.push_back(row.*default_cm);
  }
  return {.heading = fmt::format("Figure {}: {}", figure, title),
          .text = {"* starts from a random population; the others carry on from the runs that "
                   "found the tripod."},
          .plots = {plot}};
}

}  // namespace

report::Page hexapod_page(const ReproduceOptions& options, const HexapodReport& report) {
  const Claim& tripod = report.claims[0];
  const Claim& improves = report.claims[1];
  report::Page page{
      .title = "Cyclic genetic algorithms (Parker and Cyliax), reproduced",
      .answer = fmt::format("On the kinematic model, the paper's method finds the tripod in {} of "
                            "{} runs, and improves every damaged case in {} of those.",
                            tripod.held, tripod.runs, improves.held),
      .warnings = {"The paper's text gives no distances or leg measurements, so compare the shapes "
                   "of its figures, not their numbers."},
      .next = {{"To evolve and keep a gait by that method:",
                CommandLine(options.output, "gait servobot --method paper").text()}}};
  const HexapodCase& shown = report.cases.back();
  Section walk =
      report::walk_sections("no-middle-legs", report.shown_robot,
                            {{"After training", shown.name + ", first run", report.shown_walk}})
          .front();
  walk.heading = "Figure 1: the robot";
  walk.text.emplace_back("Figure 2 of the paper is a diagram of the chromosome, with no data.");
  walk.plots.resize(1);
  Section claims{.heading = "The paper's claims", .table = {{"Claim", "Holds in"}}};
  for (const Claim& claim : report.claims)
    claims.table.push_back({claim.statement, fmt::format("{} of {} runs", claim.held, claim.runs)});
  const std::array<Column, 2> training{
      {{"before", &HexapodCase::before_cm}, {"after", &HexapodCase::after_cm}}};
  page.sections = {
      claims, walk,
      figure_section(report, 3, "leg 0 loses its throw", training, "regait's default",
                     &HexapodCase::best_fast_cm),
      figure_section(report, 4, "legs 2 and 3 lose their throw", training, "regait's default",
                     &HexapodCase::best_fast_cm),
      figure_section(report, 5, "the same gaits on a simulated stand-in for the robot",
                     {{{"model", &HexapodCase::after_cm}, {"stand-in", &HexapodCase::stand_in_cm}}},
                     "regait's default on the stand-in", &HexapodCase::best_safe_stand_in_cm)};
  sign(page, report.seed,
       CommandLine(options.output, "reproduce hexapod")
           .option("--runs", report.runs)
           .seed(report.seed)
           .text(),
       false);
  return page;
}

}  // namespace regait
