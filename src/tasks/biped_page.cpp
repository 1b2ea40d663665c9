#include <fmt/format.h>

#include <algorithm>
#include <numbers>
#include <span>

#include "report/biped_stage.hpp"
#include "tasks/biped_sections.hpp"
#include "tasks/command_line.hpp"
#include "tasks/pages.hpp"

namespace regait {
namespace {

using report::Layout;
using report::Mark;
using report::Page;
using report::Plot;
using report::Section;
using report::Series;
using Part = BipedStudy::Part;

Section motion_section(const std::string& figure, Section section, const BipedMotion& motion) {
  constexpr double kStepS = 0.02;
  std::array<std::vector<double>, 3> rows;
  for (const auto& [state, tip_height_m] : motion.samples) {
    if (state.time_s < static_cast<double>(rows[0].size()) * kStepS) continue;
    rows[0].push_back(state.rate_rad_s[kStanceRoll] * 180 / std::numbers::pi);
    rows[1].push_back(100 * tip_height_m);
    rows[2].push_back(state.foot_x_m);
  }
  const auto add = [&](const char* name, const char* title, const char* label,
                       const std::vector<double>& values) {
    section.plots.push_back({fmt::format("{}-{}", figure, name),
                             title,
                             "time (s)",
                             label,
                             {{.name = "ours", .y = values}},
                             Layout::kTime,
                             kStepS,
                             {},
                             true});
  };
  add("roll", "The stance leg's roll", "angular velocity (°/s)", rows[0]);
  add("tip", "The free leg's tip", "height (cm)", rows[1]);
  add("position", "The robot's position", "forward (m)", rows[2]);
  return section;
}

Section curves_section(const BipedReport& report) {
  Section section{
      .heading = "Figure 4: learning curves",
      .text = {fmt::format("Trials until three in a row pass 100 steps, at most {}, or {} for "
                           "regait's default. Bands are "
                           "quartiles over the runs.",
                           kPaperTrialLimit, kDefaultTrialLimit)},
      .table = {{"Learner", "Paper", "Ours, mean ± s.e.", "Median", "Solved", "On top"}}};
  Plot plot{.data = "figure4",
            .title = "Walking steps, pooled over a twentieth of the trials so far",
            .x_label = "trial",
            .y_label = "steps (mean of the runs)",
            .layout = Layout::kLogX,
            .wide = true};
  for (const BipedStudy& study : report.studies) {
    if (study.part == Part::kFigure6) continue;
    section.table.push_back(
        {study.part == Part::kFigure4 ? study.name : "two-step, " + study.name,
         study.paper_trials ? fmt::format("about {}", *study.paper_trials) : "",
         fmt::format("{:.0f} ± {:.0f}", study.trials.mean, study.trials.standard_error),
         fmt::format("{:.0f}", study.trials.median), std::to_string(study.solved_runs),
         std::to_string(study.crossing_runs)});
    if (study.part != Part::kFigure4) continue;
    Series& curve = plot.series.emplace_back(
        Series{study.name, plot.series.size() % 2 == 0 ? Mark::kLine : Mark::kDashes});
    // A logarithmic axis crowds the late trials, so they are pooled.
    for (std::size_t first = 0, count = 1; first < study.steps.size(); first += count) {
      count = std::min(first / 20 + 1, study.steps.size() - first);
      const auto mean = [&](double Spread::* part) {
        return spread_of(std::span(study.steps).subspan(first, count), part).mean;
      };
      add_point(curve, static_cast<double>(2 * first + count + 1) / 2, mean(&Spread::mean),
                {.lower_quartile = mean(&Spread::lower_quartile),
                 .upper_quartile = mean(&Spread::upper_quartile)});
    }
  }
  section.plots = {plot};
  return section;
}

Section weights_section(const BipedReport& report) {
  Plot rate{"figure6a", "(a) Learning rate", "initial selection weight",
            "1 / trials to a mean of 70 steps"};
  Plot share{"figure6b", "(b) Steps left to the linear controller", "initial selection weight",
             "share of the steps (%)"};
  const auto add = [](Plot& plot, const std::string& name, double x, double y) {
    auto series = std::ranges::find(plot.series, name, &Series::name);
    if (series == plot.series.end()) series = plot.series.insert(series, {name, Mark::kDots});
    series->x.push_back(x);
    series->y.push_back(y);
  };
  for (const BipedStudy& study : report.studies) {
    if (study.part != Part::kFigure6) continue;
    const double weight = study.learner.paper.initial_selection_weight;
    add(rate, study.name, weight, study.learning_rate());
    add(share, study.name + ", flat", weight, 100 * study.on_flat.share());
    if (study.on_slope.steps > 0)
      add(share, study.name + ", slope", weight, 100 * study.on_slope.share());
  }
  share.series.push_back({.name = "paper, flat: over 80%", .mark = Mark::kLimit, .y = {80}});
  return {.heading = "Figure 6: the selection module's initial weight",
          .text = {"The paper's two-step hybrid learns fastest between -0.01 and -0.005."},
          .plots = {rate, share}};
}

}  // namespace

Page biped_page(const ReproduceOptions& options, const BipedReport& report) {
  std::vector<std::string> results;
  for (const BipedStudy& study : report.studies) {
    if (study.part != Part::kFigure4 || study.learner.method == LearningMethod::kHme) continue;
    results.push_back(fmt::format(
        "{} {:.0f} ± {:.0f}{}", study.name, study.trials.mean, study.trials.standard_error,
        study.paper_trials ? fmt::format(" (paper: {})", *study.paper_trials) : ""));
  }
  const BipedModel model({}, Terrain::slope());
  Page page{
      .title = "Hybrid reinforcement learning (Yamada et al.), reproduced",
      .answer = fmt::format("Mean trials to learn the slope, over {} simulated runs: {}.",
                            report.runs, fmt::join(results, "; ")),
      .warnings = {"The body and the tile ranges were calibrated to the linear controller's fall "
                   "and to Sarsa's 800 trials, so those two are not evidence."},
      .next = {{"To train and keep a policy:", CommandLine(options.output, "learn biped").text()}}};
  page.sections = {
      {.heading = "Figure 1: the robot",
       .text = {"The body is orange while the learner acts, and uneven ground is green. Figure 3 "
                "of the paper is a diagram of "
                "the learner, with no data."},
       .stages = {report::biped_stage("Linear controller", report.linear, model),
                  report::biped_stage("Two-step hybrid", report.trained, model)}},
      motion_section(
          "figure2",
          {"Figure 2: the linear controller",
           {"In the paper it walks on the flat, and falls on the slope as its rocking dies away."}},
          report.linear),
      curves_section(report),
      motion_section("figure5",
                     {"Figure 5: after two-step learning",
                      {"In the paper the free foot lifts irregularly on the slope, and the linear "
                       "controller takes over again on top."}},
                     report.trained),
      weights_section(report),
      gains_section(report.constant_gains)};
  sign(page, report.seed,
       CommandLine(options.output, "reproduce biped")
           .option("--runs", report.runs)
           .seed(report.seed)
           .text(),
       false);
  return page;
}

}  // namespace regait
