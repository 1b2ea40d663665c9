#include <fmt/format.h>

#include <algorithm>

#include "report/biped_stage.hpp"
#include "tasks/biped_sections.hpp"
#include "tasks/command_line.hpp"
#include "tasks/pages.hpp"

namespace regait {
namespace {

using report::Mark;
using report::Page;
using report::Plot;
using report::Section;
using report::Series;

/// A run that has ended keeps its last value. Trials from another set-up have no distance here.
Plot learning_plot(const LearnReport& report, Plot plot, double (*value)(const TrialResult&),
                   Spread Examination::* baseline) {
  Series learner{report.runs.size() > 1 ? "learner" : "learner, one run", Mark::kDots};
  std::size_t most = 0;
  for (const LearnRun& run : report.runs) most = std::max(most, run.course.results.size());
  for (std::size_t trial = 0; trial < most; ++trial) {
    std::vector<double> values;
    for (const LearnRun& run : report.runs) {
      const std::vector<TrialResult>& results = run.course.results;
      if (!results.empty() && !results[std::min(trial, results.size() - 1)].elsewhere)
        values.push_back(value(results[std::min(trial, results.size() - 1)]));
    }
    const Spread spread = spread_of(values);
    if (!values.empty()) add_point(learner, static_cast<double>(trial + 1), spread.median, spread);
  }
  if (most > 30) learner.mark = Mark::kLine;
  plot.series = {learner};
  const auto linear = std::ranges::find(report.constant_gains, 1.0, &ConstantGain::multiple);
  const auto best =
      std::ranges::max_element(report.constant_gains, {}, [](const ConstantGain& gain) {
        return std::tuple(gain.multiple != 1, gain.examination.crossed, gain.examination.stayed_up,
                          gain.examination.mean_distance_m);
      });
  for (const auto& gain : {linear, best}) {
    Series level{
        gain == linear ? "linear controller" : fmt::format("best other gain, {} A", gain->multiple),
        Mark::kDashes};
    const Spread& spread = gain->examination.*baseline;
    for (const std::size_t trial : {std::size_t{1}, std::max<std::size_t>(most, 2)})
      add_point(level, static_cast<double>(trial), spread.median, spread);
    plot.series.push_back(level);
  }
  return plot;
}

Section route_section(const Examination& frozen, const Terrain& terrain) {
  Series share{"frozen policy", Mark::kDots};
  for (const auto& [stretch, steps] : frozen.along) {
    share.x.push_back((stretch + 0.5) * kStretchM);
    share.y.push_back(100 * (1 - steps.share()));
  }
  Series floor{"floor", Mark::kLine, {share.x.front()}, {100 * terrain.height_m(share.x.front())}};
  for (const auto& [x_m, height_m] : terrain.points()) {
    if (x_m < share.x.front() || x_m > share.x.back()) continue;
    floor.x.push_back(x_m);
    floor.y.push_back(100 * height_m);
  }
  floor.x.push_back(share.x.back());
  floor.y.push_back(100 * terrain.height_m(share.x.back()));
  return {.heading = "Where the learner takes over",
          .text = {fmt::format("Over {} fresh starts, in stretches of {:.0f} cm.", kFreshStarts,
                               100 * kStretchM)},
          .plots = {{"takeover",
                     "Steps that the learner decides",
                     "along the route (m)",
                     "share of the steps (%)",
                     {share}},
                    {"floor", "The floor", "along the route (m)", "height (cm)", {floor}}}};
}

std::string learning_answer(const LearnReport& report) {
  const LearnRun& run = report.runs[report.saved_run];
  const std::string trials =
      report.runs.size() == 1
          ? fmt::format("{} in {} simulated trials, with {} falls.",
                        run.course.solved ? "Solved" : "Not solved", run.course.trials,
                        run.course.falls)
          : fmt::format(
                "{} of {} simulated runs were solved, in a median of {:.0f} trials (quartiles "
                "{:.0f} to {:.0f}).",
                std::ranges::count_if(report.runs,
                                      [](const LearnRun& each) { return each.course.solved; }),
                report.runs.size(), report.trials.median, report.trials.lower_quartile,
                report.trials.upper_quartile);
  if (run.handed_back) {
    return fmt::format(
        "{} It did not beat the linear controller, so the policy is that controller, which gets "
        "across from {} of fresh starts.",
        trials, percent(run.base_success));
  }
  return fmt::format(
      "{} The {} policy gets across from {} of {} fresh starts, and the linear controller from {}.",
      trials, report.runs.size() == 1 ? "frozen" : "best", percent(run.frozen.crossed),
      kFreshStarts, percent(run.base_success));
}

CommandLine learn_line(const LearnOptions& options) {
  CommandLine line(options.output, "learn biped");
  return line.option("--terrain", options.terrain)
      .option("--fault", options.faults)
      .option("--body", options.body);
}

}  // namespace

Page learn_page(const LearnOptions& options, const LearnReport& report, const BipedModel& model) {
  Page page{
      .title = fmt::format("The stilt biped, terrain {}{}{}", report.terrain,
                           report.faults.empty() ? "" : " with ", fmt::join(report.faults, ", ")),
      .answer = learning_answer(report),
      .next = {{"To train it further:",
                learn_line(options)
                    .option("--from", report.file.parent_path())
                    .option("--trials",
                            std::min<int>(kMaxTrials, static_cast<int>(report.runs[report.saved_run]
                                                                           .course.results.size()) +
                                                          20))
                    .text()}}};
  page.sections = {
      {.heading = "The walk",
       .text = {"Both from the first fresh start. The body is orange while the learner acts, and "
                "uneven ground is green."},
       .stages = {report::biped_stage("Linear controller", report.before, model),
                  report::biped_stage("Learned policy", report.after, model)}},
      {.heading = "Learning",
       .text = {fmt::format("Method {}. Lines are medians and bands are quartiles: over the runs "
                            "for the learner, and over fresh starts for the others.",
                            to_string(report.method))},
       .plots = {learning_plot(
                     report, {"distance", "How far each trial got", "trial", "distance (m)"},
                     [](const TrialResult& result) { return result.distance_m; },
                     &Examination::distance_m),
                 learning_plot(
                     report, {"steps", "How long each trial lasted", "trial", "steps"},
                     [](const TrialResult& result) { return 1.0 * result.steps; },
                     &Examination::steps)}},
      route_section(report.runs[report.saved_run].frozen, model.terrain()),
      gains_section(report.constant_gains)};
  CommandLine line =
      learn_line(options).option("--from", options.from).option("--trials", options.trials);
  if (options.from.empty())
    line.option("--method", to_string(options.method))
        .option("--runs", options.runs)
        .seed(options.seed);
  sign(page, report.seed, line.text(), report.interrupted);
  return page;
}

}  // namespace regait
