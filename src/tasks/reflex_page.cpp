#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "report/walk.hpp"
#include "tasks/biped_sections.hpp"
#include "tasks/command_line.hpp"
#include "tasks/pages.hpp"

namespace regait {
namespace {

using report::Layout;
using report::Mark;
using report::Plot;
using report::Section;
using report::Series;

std::string caption_of(const Crossing& crossing, bool holds_heading) {
  if (crossing.fell) return fmt::format("It falls after {:.1f} s.", crossing.time_s);
  if (holds_heading)
    return fmt::format("It turns by up to {:.0f} degrees.", crossing.widest_turn_deg);
  return crossing.through ? fmt::format("It is through in {:.1f} s.", crossing.time_s)
                          : fmt::format("It is not through after {:.1f} s.", crossing.time_s);
}

std::vector<bool> reflex_frames(const RouteWalk& walk) {
  std::vector<bool> acts(walk.recording.trunk.size());
  for (const WalkedCycle& cycle : walk.crossing.cycles) {
    const auto first = std::min(std::lround(cycle.time_s / kFrameS), std::ssize(acts));
    std::fill(acts.begin() + first, acts.end(), cycle.loop != 0);
  }
  return acts;
}

Section reflex_section(const ReflexReport& report, const Terrain& terrain, const RouteWalk& walk) {
  Series spans{"in use", Mark::kSpans};
  Series ground{"under the trunk"};
  Series places{"a reflex acts", Mark::kPoints};
  for (const WalkedCycle& cycle : walk.crossing.cycles) {
    spans.x.push_back(cycle.time_s);
    spans.y.push_back(cycle.loop);
    spans.high.push_back(cycle.time_s + cycle.duration_s);
    if (cycle.loop == 0) continue;
    places.x.push_back(cycle.x_m);
    places.y.push_back(100 * terrain.height_m(cycle.x_m));
  }
  std::vector<TerrainPoint> points = terrain.points();
  const double first_m = walk.crossing.cycles.front().x_m;
  const double last_m = std::max(walk.crossing.distance_m, terrain.end_m());
  points.insert(points.begin(), {first_m, terrain.height_m(first_m)});
  points.push_back({last_m, terrain.height_m(last_m)});
  for (const auto& [x_m, height_m] : points) {
    ground.x.push_back(x_m);
    ground.y.push_back(100 * height_m);
  }
  return {.heading = "Where the reflexes act",
          .text = {"In the walk above. Each dot is a cycle that is not the gait's own."},
          .plots = {
              {"route", "Along the route", "along the route (m)", "height (cm)", {ground, places}},
              {"loops",
               "The loop in each cycle",
               "time (s)",
               "loop",
               {spans},
               Layout::kTime,
               0,
               report.loops}}};
}

Section comparison_section(const ReflexReport& report) {
  Section section{
      .heading = "Beside the alternatives",
      .text = {fmt::format(
          "From fresh starts. A failure counts as the {:.1f} s that are allowed. As-built "
          "robots differ in their servos, mass and grip.",
          report.limit_s)},
      .table = {{"Choice", "Starts", "Gets through", "Mean time (s)", "Widest turn (°)",
                 "Gait's share on the level"}}};
  for (const RouteScore& score : list_route_scores(report)) {
    section.table.push_back({score.name, std::to_string(score.starts), percent(score.success),
                             fmt::format("{:.1f}", score.time_s),
                             fmt::format("{:.0f}", score.widest_turn_deg),
                             score.known_share_flat ? percent(*score.known_share_flat) : ""});
  }
  return section;
}

Section trials_section(const ReflexReport& report) {
  Series through{"through", Mark::kPoints};
  Series failed{.name = "not through", .mark = Mark::kPoints, .damaged = true};
  int number = 0;
  for (const Crossing& trial : report.runs[report.saved_run].trials) {
    Series& series = trial.through ? through : failed;
    series.x.push_back(++number);
    series.y.push_back(report.holds_heading ? trial.widest_turn_deg : trial.time_s);
  }
  return {.heading = "Learning",
          .text = {fmt::format("Method {}. Every trial on the route is here.",
                               to_string(report.method))},
          .plots = {{"trials",
                     "Each trial",
                     "trial",
                     report.holds_heading ? "widest turn (°)" : "time (s)",
                     {through, failed}}}};
}

}  // namespace

std::vector<RouteScore> list_route_scores(const ReflexReport& report) {
  const ReflexRun& run = report.runs[report.saved_run];
  std::vector<RouteScore> scores{run.frozen, run.as_built, report.baselines.front(),
                                 report.base_as_built};
  scores.append_range(std::span(report.baselines).subspan(1));
  return scores;
}

std::string answer_of(const ReflexReport& report) {
  const ReflexRun& run = report.runs[report.saved_run];
  const auto solved =
      std::ranges::count_if(report.runs, [](const ReflexRun& each) { return each.course.solved; });
  const std::string trials =
      report.runs.size() == 1
          ? fmt::format("{} in {} simulated trials.", run.course.solved ? "Solved" : "Not solved",
                        run.course.trials)
          : fmt::format("{} of {} simulated runs were solved, in a median of {:g} trials.", solved,
                        report.runs.size(), spread_of(report.runs, [](const ReflexRun& each) {
                                              return each.course.trials;
                                            }).median);
  const char* task =
      report.holds_heading ? "holds its heading within 10 degrees" : "gets through in time";
  const std::string base = percent(report.baselines.front().success);
  if (run.handed_back)
    return fmt::format("{} No reflexes beat the gait, which {} from {} of fresh starts.", trials,
                       task, base);
  return fmt::format(
      "{} With {} reflexes the robot {} from {} of {} fresh starts ({} as built), and without them "
      "from {} ({} as built).",
      trials, report.runs.size() == 1 ? "its" : "the best run's", task, percent(run.frozen.success),
      run.frozen.starts, percent(run.as_built.success), base,
      percent(report.base_as_built.success));
}

std::vector<Command> steps_after_reflexes(const LearnOptions& options, const ReflexReport& report) {
  const std::filesystem::path folder = report.file.parent_path();
  return {{"Next, export the gait with its reflexes, and fill in regait_read_imu():",
           CommandLine(options.output, "export")
               .word(folder / "gait.json")
               .option("--robot", options.robot.name_or_path)
               .option("--damage", options.robot.damage)
               .option("--to", "arduino")
               .option("--out", folder / "walker")
               .text()}};
}

report::Page reflex_page(const LearnOptions& options, const ReflexReport& report,
                         const Terrain& terrain, const std::array<RouteWalk, 2>& walks) {
  report::Page page{
      .title = fmt::format("Reflexes for {}, terrain {}", report.robot.name, report.terrain),
      .answer = answer_of(report),
      .next = report.next};
  const auto titled = [&](const char* title, const RouteWalk& walk) {
    return report::Walk{title, caption_of(walk.crossing, report.holds_heading), walk.recording};
  };
  Section walking =
      report::walk_sections("route", report.robot,
                            {titled("The gait alone", walks[0]), titled("With reflexes", walks[1])})
          .front();
  walking.text.insert(walking.text.begin(),
                      "Both from the first fresh start. The trunk is orange while a reflex acts.");
  for (std::size_t index = 0; index < walks.size(); ++index) {
    walking.stages[index].learner_acts = reflex_frames(walks[index]);
    for (const auto& [x_m, height_m] : terrain.points())
      walking.stages[index].floor.push_back({x_m, height_m - terrain.height_m(0)});
  }
  page.sections = {walking, reflex_section(report, terrain, walks[1]), comparison_section(report),
                   trials_section(report)};
  CommandLine line(options.output, "learn");
  line.word(options.robot.name_or_path)
      .option("--gait", options.gait)
      .option("--damage", options.robot.damage)
      .option("--terrain", options.terrain)
      .option("--seconds", options.seconds ? fmt::format("{}", *options.seconds) : "")
      .option("--method", to_string(options.method))
      .option("--trials", options.trials)
      .option("--starts", options.starts)
      .option("--generations", options.generations)
      .option("--runs", options.runs)
      .seed(options.seed);
  sign(page, options.seed, line.text(), report.interrupted);
  return page;
}

}  // namespace regait
