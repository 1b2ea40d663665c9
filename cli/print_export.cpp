#include <fmt/format.h>

#include "print.hpp"

namespace regait::cli {

void print(const ExportReport& report) {
  fmt::print("Saved {}.\n", report.file.string());
  for (const std::string& note : report.notes) fmt::print("{}\n", note);
  if (!report.rescores.empty()) fmt::print("In physics, as exported (and before rounding):\n");
  for (const Rescore& score : report.rescores) {
    if (turns(score.direction)) {
      fmt::print("  {:<8}  {:.0f} degrees/s ({:.0f})\n", to_string(score.direction),
                 score.exported_deg_s, score.exact_deg_s);
    } else {
      fmt::print("  {:<8}  {:#.3g} m/s ({:#.3g})\n", to_string(score.direction), score.exported_m_s,
                 score.exact_m_s);
    }
  }
}

}  // namespace regait::cli
