#include <fmt/core.h>

#include "print.hpp"

namespace regait::cli {

void print(const ReflexReport& report) {
  const ReflexRun& run = report.runs[report.saved_run];
  fmt::print("{}\n", answer_of(report));
  if (report.interrupted)
    fmt::print("Stopped early; these are the trials so far. The same command goes on from here.\n");
  fmt::print("\nFrom fresh starts, with {:.1f} s allowed:\n  {:<20}{:>8}{:>9}{:>13}\n",
             report.limit_s, "", "through", "time", "widest turn");
  for (const RouteScore& score : list_route_scores(report)) {
    fmt::print("  {:<20}{:>7.0f}%{:>7.1f} s{:>12.0f}°\n", score.name, 100 * score.success,
               score.time_s, score.widest_turn_deg);
  }
  if (run.frozen.known_share_flat) {
    fmt::print(
        "On the level, it keeps the gait for {:.0f}% of the cycles, at {:.0f}% of its speed.\n",
        100 * *run.frozen.known_share_flat, 100 * run.frozen.speed_share_flat.value_or(0));
  }
  fmt::print("\nSaved {}, with gait.json, trials.csv and imu.csv.\n", report.file.string());
  print_page(report.page);
  print_commands(report.next);
}

}  // namespace regait::cli
