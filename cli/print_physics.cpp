#include <fmt/format.h>

#include <algorithm>

#include "print.hpp"
#include "regait/core/text.hpp"

namespace regait::cli {
namespace {

constexpr std::size_t kListedParts = 4;

void print_footfalls(const Robot& robot, const MotionScore& score) {
  if (score.footfalls.front().empty()) return;
  std::size_t width = 0;
  for (const Leg& leg : robot.legs) width = std::max(width, leg.name.size());
  fmt::print("\nOne cycle, {:.2f} s  (# on the floor, . in the air)\n", score.cycle_s);
  for (std::size_t leg = 0; leg < robot.legs.size(); ++leg) {
    const std::vector<bool>& down = score.footfalls[leg];
    std::string row(std::min(down.size(), kDiagramColumns), '.');
    for (std::size_t column = 0; column < row.size(); ++column)
      row[column] = down[column * down.size() / row.size()] ? '#' : '.';
    fmt::print("  {} {:<{}}  {}\n", leg, robot.legs[leg].name, width, row);
  }
}

void print_loads(const std::vector<MotionScore>& scores) {
  std::size_t width = 0;
  for (const JointLoad& load : scores.front().loads) width = std::max(width, load.joint.size());
  fmt::print("\n  {:<{}}  load (rms, peak) of stall torque   top command of no-load speed\n", "",
             width);
  for (std::size_t joint = 0; joint < scores.front().loads.size(); ++joint) {
    const auto worst = [&](double JointLoad::* share) {
      double most = 0;
      for (const MotionScore& score : scores) most = std::max(most, score.loads[joint].*share);
      return 100 * most;
    };
    fmt::print("  {:<{}}  {:8.0f}% {:4.0f}% {:23.0f}%\n", scores.front().loads[joint].joint, width,
               worst(&JointLoad::rms_share), worst(&JointLoad::peak_share),
               worst(&JointLoad::speed_share));
  }
}

void print_notes(std::string_view title, const std::vector<ImportNote>& notes) {
  fmt::print("\n{}\n", title);
  for (const ImportNote& note : notes) {
    fmt::print("  - {}\n", note.what);
    const std::size_t shown =
        note.parts.size() <= kListedParts + 1 ? note.parts.size() : kListedParts;
    if (shown > 0) {
      fmt::print("    ({}{})\n", fmt::join(std::span(note.parts).first(shown), ", "),
                 shown < note.parts.size()
                     ? fmt::format(" and {} more, which --json lists", note.parts.size() - shown)
                     : "");
    }
    fmt::print("    To override, {}.\n", note.override_by);
  }
}

}  // namespace

void print_motion(const MotionScore& score) {
  if (turns(score.direction)) {
    fmt::print("  {:<8}  {:.0f} degrees/s ({:.0f} to {:.0f}), straying {:.0f} cm",
               to_string(score.direction), score.turn_deg.median / kRolloutS,
               score.turn_deg.lower_quartile / kRolloutS, score.turn_deg.upper_quartile / kRolloutS,
               100 * score.sideways_m.median);
  } else {
    fmt::print("  {:<8}  {:#.3g} m/s ({:#.3g} to {:#.3g}), turning {:.1f} degrees",
               to_string(score.direction), score.speed_m_s.median, score.speed_m_s.lower_quartile,
               score.speed_m_s.upper_quartile, score.turn_deg.median);
  }
  fmt::print("; feet lift at least {:.0f} mm\n", 1000 * score.clearance_m);
  for (const std::string& fault : score.faults) fmt::print("            not walking: {}\n", fault);
  for (const std::string& margin : score.margins_missed)
    if (!std::ranges::contains(score.faults, margin))
      fmt::print("            outside the safe margins: {}\n", margin);
}

void print_physics(const Robot& robot, const std::vector<MotionScore>& scores) {
  print_footfalls(robot, scores.front());
  print_loads(scores);
  fmt::print(
      "\nIn physics, {:.0f} s from standing: median (quartiles) over {} robots of varied friction, "
      "servos and mass\n",
      kRolloutS, scores.front().rollouts);
  std::ranges::for_each(scores, print_motion);
  if (std::ranges::all_of(scores, [](const MotionScore& score) {
        return score.faults.empty() && score.margins_missed.empty();
      })) {
    fmt::print(
        "It keeps the safe margins: rms load under {:.0f}%, commands under {:.0f}%, lift over "
        "{:.0f} mm, no fall, veer under {:.0f} degrees.\n",
        100 * kSafeLoadShare, 100 * kSafeSpeedShare, 1000 * scores.front().safe_clearance_m,
        kSafeVeerDeg);
  }
  if (!robot.scene.empty()) return;
  std::vector<std::string> unset_keys;
  if (!robot.mass_kg) unset_keys.emplace_back("mass_kg");
  if (!robot.servo.stall_torque_n_m && !robot.servo.speed_rad_s) unset_keys.emplace_back("[servo]");
  fmt::print("The body was made up from the ruler measurements{}.\n",
             unset_keys.empty() ? ""
                                : fmt::format("; give {} in the robot file to improve it",
                                              fmt::join(unset_keys, " and ")));
}

void print(const ImportReport& report) {
  fmt::print("{}: {} legs, {:.2f} kg, hips {:.0f} mm above the floor\n\n", report.robot.name,
             report.robot.legs.size(), report.mass_kg, 1000 * report.height_m);
  for (std::size_t index = 0; index < report.robot.legs.size(); ++index) {
    const Leg& leg = report.robot.legs[index];
    fmt::print("  {} {:<13} throw {:3.0f} mm, lift {:3.0f} mm: {}\n", index, leg.name, leg.throw_mm,
               leg.up_height_mm, fmt::join(leg.joints, ", "));
  }
  print_notes("Repairs", report.repairs);
  print_notes("Guesses", report.guesses);
  fmt::print("\nSaved {} and scene.xml. ", report.file.string());
  print_commands(report.next);
}

}  // namespace regait::cli
