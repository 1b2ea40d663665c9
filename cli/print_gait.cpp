#include <fmt/format.h>

#include <algorithm>

#include "print.hpp"
#include "regait/core/text.hpp"

namespace regait::cli {
namespace {

std::string footfall_row(const Footfalls& footfalls, int leg) {
  const std::size_t ticks = footfalls.ticks.size();
  const std::size_t columns_a_tick = std::clamp<std::size_t>(kDiagramColumns / ticks, 1, 3);
  std::string row;
  for (std::size_t tick = 0; tick < std::min(ticks, kDiagramColumns); ++tick) {
    const char on_floor = contains(footfalls.ticks[tick].going_back, leg) ? '#' : '=';
    row.append(columns_a_tick, contains(footfalls.ticks[tick].support, leg) ? on_floor : '.');
  }
  return ticks > kDiagramColumns ? row + " >" : row;
}

void print_dragging_legs(const Robot& robot, const Footfalls& footfalls) {
  LegSet always_down = 0xFF;
  for (const TickOutcome& tick : footfalls.ticks) always_down &= tick.support;
  for (int index = 0; index < std::ssize(robot.legs); ++index) {
    const Leg& leg = robot.legs[index];
    if (!contains(always_down, index) || leg.up_height_mm == leg.down_height_mm) continue;
    fmt::print("{} never leaves the floor, so it drags; moving weight away from it may help.\n",
               leg.name);
  }
}

void print_score(const Robot& robot, const GaitScore& score) {
  std::size_t width = 0;
  for (const Leg& leg : robot.legs) width = std::max(width, leg.name.size());
  fmt::print("\nOne cycle, {:.1f} s  (# pushing back, = down but not pushing, . in the air)\n",
             score.cycle_s);
  for (int index = 0; index < std::ssize(robot.legs); ++index) {
    const Leg& leg = robot.legs[index];
    fmt::print("  {} {:<{}}  {}\n", index, leg.name, width,
               leg.bears_weight ? footfall_row(score.footfalls, index) : "(bears no weight)");
  }
  fmt::print("\nSpeed: {:#.3g} m/s ({:.0f} cm in {:.0f} s) on the kinematic model\n",
             score.speed_m_s, 100 * score.distance_m, kTrialS);
  fmt::print("       {:#.3g} m/s with looser, slower servos\n", score.worn_speed_m_s);
  if (score.footfalls.speed_m_s < 0.95 * score.speed_m_s) {
    fmt::print("       {:#.3g} m/s once it has settled\n", score.footfalls.speed_m_s);
  }
  if (score.marginal_share > 0) {
    fmt::print("It balances on an edge for {:.0f}% of the cycle, which counts at half speed.\n",
               100 * score.marginal_share);
  }
  print_dragging_legs(robot, score.footfalls);
}

void print_damage_left_out(const ScoreReport& report) {
  for (const std::string& note : damage_left_out_notes(report)) fmt::print("{}\n", note);
}

}  // namespace

void print_page(const std::filesystem::path& page) {
  if (!page.empty()) fmt::print("Open {} in a browser to see it.\n", page.string());
}

void print_commands(const std::vector<Command>& commands) {
  for (const auto& [purpose, line] : commands) fmt::print("{}\n  {}\n", purpose, line);
}

void print(const GaitReport& report) {
  const GaitOrigin& origin = report.gait.origin;
  fmt::print("{}: {} {} in {:.2f} s (method {}, pace {}, seed {})\n", title_of(report.robot),
             report.evaluations, report.physics.empty() ? "gaits tried" : "rollouts",
             report.search_s, origin.method, origin.pace, origin.seed);
  if (report.interrupted)
    fmt::print(
        "Stopped early; this is the best gait so far. The same command goes on from here.\n");
  report.physics.empty() ? print_score(report.robot, report.score)
                         : print_physics(report.robot, report.physics);
  if (report.before && !report.before->physics.empty()) {
    const MotionScore& before = report.before->physics.front();
    fmt::print("The earlier gait, on this robot:\n");
    print_motion(before);
  } else if (report.before && report.physics.empty()) {
    fmt::print(
        "The earlier gait makes {:#.3g} m/s on this robot, and {:#.3g} m/s with looser, slower "
        "servos.\n",
        report.before->score.speed_m_s, report.before->score.worn_speed_m_s);
  }
  if (report.before) print_damage_left_out(*report.before);
  for (const MotionFailure& failure : report.failures) fmt::print("So far, {}.\n", failure.cause);
  if (!origin.violations.empty()) {
    fmt::print(
        "It is not saved as safe: in physics, {}. play and every export but activations refuse "
        "it.{}\n",
        fmt::join(origin.violations, ", and "),
        report.physics.empty() ? " Try --model physics." : "");
  }
  for (const Direction direction : report.kept_motions)
    fmt::print("The earlier gait's {} motion is kept as it was.\n", to_string(direction));
  if (report.motions_left_out)
    fmt::print(
        "The earlier gait has more motions, which do not suit this robot, damage and pace; add "
        "--motion all to remake them.\n");
  if (!report.previous_file.empty())
    fmt::print("The gait that was in this directory is kept as {}.\n",
               report.previous_file.string());
  fmt::print("\nSaved {}. ", report.file.string());
  report.page.empty() ? fmt::print("\n") : print_page(report.page);
  print_commands(report.next);
}

void print(const ScoreReport& report) {
  fmt::print("{}\n", title_of(report.robot));
  report.physics.empty() ? print_score(report.robot, report.score)
                         : print_physics(report.robot, report.physics);
  print_damage_left_out(report);
  print_page(report.page);
}

}  // namespace regait::cli
