#include <fmt/format.h>

#include <algorithm>

#include "regait/kinematic/model.hpp"
#include "report/walk.hpp"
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
using report::Walk;

std::string pace_of(const MotionScore& score) {
  return turns(score.direction) ? fmt::format("{:.0f}°/s", score.turn_deg.median / kRolloutS)
                                : fmt::format("{:#.3g} m/s", score.speed_m_s.median);
}

std::string answer_for(const MotionScore& score) {
  const bool turning = turns(score.direction);
  const Spread& spread = turning ? score.turn_deg : score.speed_m_s;
  const double scale = turning ? 1 / kRolloutS : 1;
  return fmt::format(
      "In simulation it {} {} at {} (quartiles {:.3g} to {:.3g} over {} varied robots), drifting "
      "{:.0f} cm{} in {:.0f} s.",
      turning ? "turns" : "walks", to_string(score.direction), pace_of(score),
      scale * spread.lower_quartile, scale * spread.upper_quartile, score.rollouts,
      100 * score.sideways_m.median,
      turning ? "" : fmt::format(" and {:.1f}°", score.turn_deg.median), kRolloutS);
}

std::string answer_for(const GaitScore& score) {
  return fmt::format(
      "It walks at {:#.3g} m/s, or {:#.3g} m/s with looser, slower servos, on the kinematic model, "
      "which has no drift.",
      score.speed_m_s, score.worn_speed_m_s);
}

std::string change_from(const std::string& before_pace, double before_m_s, double after_m_s) {
  return fmt::format(
      " The earlier gait makes {} on this robot{}.", before_pace,
      before_m_s > after_m_s / 100 && before_m_s > 0
          ? fmt::format(", so this one is {:.2f} times as fast", after_m_s / before_m_s)
          : "");
}

Section load_section(const MotionScore& score) {
  Plot plot{to_string(score.direction) + "-effort", "Medians over the varied robots",
            "share of the servo's limit (%)", "joint"};
  for (const auto& [name, share] : {std::pair("load, root mean square", &JointLoad::rms_share),
                                    {"load, peak", &JointLoad::peak_share},
                                    {"fastest command", &JointLoad::speed_share}}) {
    Series& bars = plot.series.emplace_back(Series{name, Mark::kBars});
    for (const JointLoad& load : score.loads) bars.x.push_back(100 * (load.*share));
  }
  for (const JointLoad& load : score.loads) plot.rows.push_back(load.joint);
  plot.wide = true;
  const JointLoad& hardest = *std::ranges::max_element(score.loads, {}, &JointLoad::rms_share);
  return {.heading =
              fmt::format("Every servo's effort: {} works hardest, at {:.0f}% of its stall torque",
                          hardest.joint, 100 * hardest.rms_share),
          .text = {fmt::format("The safe pace keeps the root-mean-square load under {:.0f}% of the "
                               "stall torque, and commands "
                               "under {:.0f}% of the no-load speed.",
                               100 * kSafeLoadShare, 100 * kSafeSpeedShare)},
          .plots = {plot},
          .folded = true};
}

void add_motions(const Robot& robot, const std::vector<MotionScore>& scores,
                 const MotionScore* before, Page& page) {
  page.answer = answer_for(scores.front());
  if (before != nullptr)
    page.answer +=
        change_from(pace_of(*before), before->speed_m_s.median, scores.front().speed_m_s.median);
  for (const MotionScore& score : scores) {
    const std::string name = to_string(score.direction);
    std::vector<Walk> walks{{name, pace_of(score), score.recording}};
    if (before != nullptr && before->direction == score.direction) {
      walks = std::vector<Walk>{{"Before", pace_of(*before), before->recording},
                                {"After", pace_of(score), score.recording}};
    }
    std::vector<Section> sections = walk_sections(name, robot, walks);
    sections.front().text.emplace_back(
        "The robot exactly as described is shown; speeds are medians over the varied ones.");
    if (&score != &scores.front()) sections.front().text.push_back(answer_for(score));
    sections.insert(sections.begin() + 1, load_section(score));
    for (Section& section : sections) section.tab = name;
    std::ranges::move(sections, std::back_inserter(page.sections));
    for (const std::string& fault : score.faults)
      page.warnings.push_back(fmt::format("{} is not walking: {}.", name, fault));
    for (const std::string& margin : score.margins_missed)
      if (!std::ranges::contains(score.faults, margin))
        page.warnings.push_back(fmt::format("{} is outside the safe margins: {}.", name, margin));
  }
}

void add_cycle(const Robot& robot, const GaitScore& score, const ScoreReport* before, Page& page) {
  const auto pace = [](const GaitScore& each) {
    return fmt::format("{:#.3g} m/s", each.speed_m_s);
  };
  page.answer = answer_for(score);
  std::vector<Walk> walks;
  if (before != nullptr) {
    page.answer += change_from(pace(before->score), before->score.speed_m_s, score.speed_m_s);
    walks.push_back({"Before", pace(before->score), before->score.recording});
  }
  walks.push_back({before != nullptr ? "After" : "forward", pace(score), score.recording});
  page.sections = walk_sections("forward", robot, walks);
  page.sections.front().text.emplace_back(
      "The legs are drawn from their measurements; this model knows no loads.");
}

Section search_section(const GaitReport& report) {
  Plot plot{.data = "search",
            .title = "The best gait, by the search's own measure",
            .y_label = "score (m/s)",
            .wide = true};
  for (const SearchTrace& trace : report.progress) {
    plot.x_label = trace.unit + "s";
    plot.series.push_back(
        {trace.stage.empty() ? "best" : trace.stage, Mark::kLine, trace.done, trace.speed_m_s});
  }
  Section section{"The search",
                  {fmt::format("{} {}, by method {} at the {} pace.", report.evaluations,
                               report.physics.empty() ? "gaits tried" : "rollouts",
                               report.gait.origin.method, report.gait.origin.pace)}};
  if (plot.x_label == "rollouts")
    section.text.emplace_back("Each generation meets another robot, so the line is rough.");
  if (!plot.series.empty()) section.plots = {plot};
  return section;
}

CommandLine& add_choice(CommandLine& line, const RobotChoice& choice) {
  return line.option("--damage", choice.damage)
      .option("--model", choice.model ? to_string(*choice.model) : "");
}

std::string command_for(const GaitOptions& options, const GaitOrigin& origin) {
  CommandLine line(options.output, "gait");
  add_choice(line.word(options.robot.name_or_path), options.robot).option("--from", options.from);
  if (options.method != GaitMethod::kBest) line.option("--method", origin.method);
  if (options.pace) line.option("--pace", to_string(*options.pace));
  if (options.motions != std::vector{Direction::kForward})
    line.option("--motion",
                options.motions.size() > 1 ? "all" : to_string(options.motions.front()));
  return line.option("--generations", options.generations)
      .option("--rollouts", options.rollouts)
      .seed(options.seed)
      .text();
}

void warn_of_damage_left_out(const ScoreReport& report, Page& page) {
  std::ranges::move(damage_left_out_notes(report), std::back_inserter(page.warnings));
}

}  // namespace

Page gait_page(const GaitOptions& options, const GaitReport& report) {
  Page page{.title = title_of(report.robot), .next = report.next};
  const ScoreReport* before = report.before ? &*report.before : nullptr;
  if (report.physics.empty()) {
    add_cycle(report.robot, report.score, before, page);
  } else {
    add_motions(report.robot, report.physics,
                before != nullptr && !before->physics.empty() ? &before->physics.front() : nullptr,
                page);
  }
  if (before != nullptr) warn_of_damage_left_out(*before, page);
  for (const MotionFailure& failure : report.failures)
    page.warnings.push_back(fmt::format("It is unfinished: {}.", failure.cause));
  page.sections.push_back(search_section(report));
  sign(page, options.seed, command_for(options, report.gait.origin), report.interrupted);
  return page;
}

Page score_page(const ScoreOptions& options, const ScoreReport& report) {
  Page page{.title = title_of(report.robot)};
  report.physics.empty() ? add_cycle(report.robot, report.score, nullptr, page)
                         : add_motions(report.robot, report.physics, nullptr, page);
  warn_of_damage_left_out(report, page);
  CommandLine adapt(options.output, "gait");
  add_choice(adapt.word(options.robot.name_or_path), options.robot).option("--from", options.gait);
  page.next = {{"To fit the gait to this robot:", adapt.text()}};
  CommandLine line(options.output, "score");
  add_choice(line.word(options.gait).option("--robot", options.robot.name_or_path), options.robot);
  sign(page, options.seed, line.seed(options.seed).option("--out", "again").text(), false);
  return page;
}

}  // namespace regait
