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

std::string cell(std::optional<double> value, int decimals) {
  return value ? fmt::format("{:.{}f}", *value, decimals) : "";
}

Section trials_section(const RecoverReport& report) {
  Section section{.heading = "The trials",
                  .table = {{"Trial", "Forward (m)", "Left (m)", "Turn (°)", "Why"}}};
  Series distances{"measured", Mark::kDots};
  Series turns{"measured", Mark::kDots};
  int number = 0;
  for (const WalkTrial& trial : report.log.trials) {
    if (!trial.was_run()) continue;
    ++number;
    const bool measured = trial.status == TrialStatus::kMeasured;
    section.table.push_back(
        {fmt::format("{}{}", number, number == report.best_trial ? ", kept" : ""),
         measured ? cell(trial.reading.forward_m, 2)
                  : trial_status_names()[static_cast<int>(trial.status)],
         cell(trial.reading.left_m, 2), cell(trial.reading.turn_deg, 0), trial.purpose});
    for (const auto& [series, value] :
         {std::pair(&distances, measured ? std::optional(trial.reading.forward_m) : std::nullopt),
          {&turns, trial.reading.turn_deg}}) {
      if (!value) continue;
      series->x.push_back(number);
      series->y.push_back(*value);
    }
  }
  section.plots = {{"distances", "How far each trial went", "trial", "forward (m)", {distances}}};
  if (!turns.x.empty())
    section.plots.push_back(
        {"turns", "How far each trial turned", "trial", "turn to the left (°)", {turns}});
  return section;
}

Section diagnosis_section(const RecoverReport& report) {
  Section section{
      .heading = "What is wrong",
      .text = {"The legs are surer than the kind of fault, since different faults can walk alike."},
      .table = {{"Likeliest fault on those legs", "Chance"}}};
  for (const Diagnosis& diagnosis : report.diagnoses) {
    if (diagnosis.confidence >= 0.005 || section.table.size() == 1)
      section.table.push_back(
          {diagnosis.fault, fmt::format("{:.0f}%", 100 * diagnosis.confidence)});
  }
  section.table.push_back(
      {"something that is not on regait's list", fmt::format("{:.0f}%", 100 * report.unexplained)});
  return section;
}

CommandLine recover_line(const RecoverOptions& options, int trials) {
  CommandLine line(options.output, "recover");
  line.word(options.robot.name_or_path)
      .option("--gait", options.gait)
      .option("--damage", options.robot.damage)
      .option("--trials", trials);
  if (options.pace != Pace::kSafe) line.option("--pace", to_string(options.pace));
  if (options.seconds != kRolloutS) line.option("--seconds", fmt::format("{:g}", options.seconds));
  if (options.simulate)
    line.option("--simulate",
                options.simulate->empty() ? std::vector<std::string>{"none"} : *options.simulate);
  if (!options.link.port.empty()) {
    line.option("--driver", to_string(options.link.driver))
        .option("--port", options.link.port)
        .option("--baud", options.link.baud)
        .option("--protocol", options.link.protocol);
  }
  return line.option("--trial-command", options.trial_command).seed(options.seed);
}

std::string words_for(const Measured& measured) {
  return fmt::format("{:#.3g} m/s{}", measured.speed_m_s,
                     measured.turn_deg ? fmt::format(", turning {:.0f}° in {:.0f} s",
                                                     std::abs(*measured.turn_deg), kRolloutS)
                                       : "");
}

}  // namespace

std::string answer_of(const RecoverReport& report) {
  const Diagnosis& likeliest = report.diagnoses.front();
  const std::string before =
      report.before ? fmt::format("the gait that was given made {}", words_for(*report.before))
                    : "the gait that was given fell or was not measured";
  const std::string gait =
      report.before && report.before->speed_m_s == report.best.speed_m_s &&
              report.before->turn_deg == report.best.turn_deg
          ? fmt::format("No tried gait did better than the one that was given, at {}.",
                        words_for(report.best))
          : fmt::format("Trial {} of {} made {}; {}.", report.best_trial, report.trials,
                        words_for(report.best), before);
  if (report.unexplained > 0.5)
    return fmt::format("{} No listed fault explains the walks well; the nearest is that {}.", gait,
                       likeliest.fault);
  return fmt::format("{} Most likely {} ({:.0f}% sure of which legs).", gait, likeliest.fault,
                     std::min(99.0, 100 * likeliest.confidence));
}

std::vector<Command> steps_after_recovery(const RecoverOptions& options,
                                          const RecoverReport& report) {
  const std::string& robot = options.robot.name_or_path;
  std::vector<Command> next{
      {"Next, export it for your controller:",
       CommandLine(options.output, "export")
           .word(report.file)
           .option("--robot", robot)
           .option("--damage", options.robot.damage)
           .option("--to", "csv")
           .option("--out", report.file.parent_path() / "gait.csv")
           .text()},
      {"Or try further:",
       recover_line(options,
                    std::min(kMaxRecoveryTrials, std::max(options.trials, report.trials + 3)))
           .option("--out", report.file.parent_path())
           .text()}};
  const std::vector<std::string>& damage = report.diagnoses.front().damage;
  if (!damage.empty()) {
    next.push_back({"If a look at the robot bears that out, make its other motions too:",
                    CommandLine(options.output, "gait")
                        .word(robot)
                        .option("--from", report.file)
                        .option("--damage", options.robot.damage)
                        .option("--damage", damage)
                        .option("--motion", "all")
                        .text()});
  }
  return next;
}

report::Page recover_page(const RecoverOptions& options, const RecoverReport& report,
                          const Recording& before, const Recording& after) {
  report::Page page{.title = fmt::format("Recovery of {}", title_of(report.robot)),
                    .answer = answer_of(report),
                    .next = report.next};
  page.warnings = {
      report.truth
          ? fmt::format("The trials were simulated. Without their noise, the gait makes {}.",
                        words_for(*report.truth))
          : "A speed is from one measurement, and the best of several tends to be a little lucky."};
  page.warnings.append_range(report.notes);
  std::vector<int> legs;
  for (const std::string& name : report.diagnoses.front().legs)
    legs.push_back(find_leg(report.robot, name));
  page.sections =
      report::walk_sections("forward", report.robot,
                            {{"Before", report.before ? words_for(*report.before) : "", before},
                             {"After", words_for(report.best), after}},
                            legs);
  page.sections.front().text.push_back(
      fmt::format("This is a simulation of the robot as it seems to be: {}. The captions are what "
                  "was measured.",
                  report.diagnoses.front().fault));
  page.sections.insert(page.sections.begin() + 1,
                       {trials_section(report), diagnosis_section(report)});
  sign(page, options.seed, recover_line(options, options.trials).option("--out", "again").text(),
       report.interrupted);
  return page;
}

}  // namespace regait
