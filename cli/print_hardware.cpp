#include <fmt/format.h>

#include "print.hpp"

namespace regait::cli {

void print(const PlayReport& report) {
  fmt::print("{} {:.1f} s, and the servos are released. {} of {} frames were late.\n",
             report.interrupted ? "Stopped after" : "Walked for", report.walked_s,
             report.late_frames, report.frames);
}

void print(const RecoverReport& report) {
  fmt::print("\n{}\n", answer_of(report));
  if (report.truth)
    fmt::print("The trials were simulated; without their noise, that gait makes {:#.3g} m/s.\n",
               report.truth->speed_m_s);
  for (const std::string& note : report.notes) fmt::print("{}\n", note);
  if (report.interrupted) fmt::print("Stopped early; the same command goes on from here.\n");
  fmt::print("\nSaved {} and trials.csv. ", report.file.string());
  print_page(report.page);
  print_commands(report.next);
}

void print(const CalibrateReport& report) {
  fmt::print("Saved {} joints in {}. ", report.saved.size(), report.file.string());
  if (report.left.empty()) {
    fmt::print("Every joint is calibrated; --joint NAME does one again.\n");
  } else {
    fmt::print("Run this again for the {} that are left.\n", report.left.size());
  }
}

}  // namespace regait::cli
