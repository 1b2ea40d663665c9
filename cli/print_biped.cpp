#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "print.hpp"

namespace regait::cli {
namespace {

using Part = BipedStudy::Part;

constexpr std::size_t kListedRows = 20;

/// One character for each value, taller toward `high`.
std::string sparkline(const std::vector<double>& values, double high) {
  constexpr std::array<std::string_view, 8> kBars{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  std::string line;
  for (const double value : values)
    line += kBars[std::lround(7 * std::clamp(value / high, 0.0, 1.0))];
  return line;
}

void print_constant_gains(const std::vector<ConstantGain>& gains) {
  fmt::print("\nWithout learning, from {} starts (1 A is the linear controller)\n", kFreshStarts);
  for (const auto& [multiple, result] : gains) {
    fmt::print("  gain {:3} A  stays up {:3.0f}%  gets across {:3.0f}%  ({:.0f} steps, {:.2f} m)\n",
               multiple, 100 * result.stayed_up, 100 * result.crossed, result.mean_steps,
               result.mean_distance_m);
  }
}

void print_trials(const Course& course) {
  const std::size_t first = course.results.size() - std::min(course.results.size(), kListedRows);
  fmt::print("\n  trial  steps  distance\n");
  for (std::size_t trial = first; trial < course.results.size(); ++trial) {
    const TrialResult& result = course.results[trial];
    if (result.elsewhere) {
      fmt::print("  {:5}  {:5}  on other ground, or with another body or fault\n", trial + 1,
                 result.steps);
      continue;
    }
    const char* upright = result.crossed ? "got across" : "stayed up";
    fmt::print("  {:5}  {:5}  {:6.2f} m  {}{}\n", trial + 1, result.steps, result.distance_m,
               result.fell ? "fell" : upright,
               result.is_comparison ? " (the linear controller, for comparison)" : "");
  }
}

void print_run(const LearnRun& run) {
  const Course& course = run.course;
  fmt::print("{} {} trials, with {} falls", course.solved ? "Solved in" : "Not solved in",
             course.trials, course.falls);
  if (std::ssize(course.results) > course.trials)
    fmt::print("; {} trials were run in all", course.results.size());
  fmt::print(".\n");
  if (run.handed_back) {
    fmt::print(
        "It did not beat the linear controller, so the policy is that controller, which gets "
        "across from {:.0f}% of fresh starts.\n",
        100 * run.base_success);
    return;
  }
  fmt::print(
      "The frozen policy gets across from {:.0f}% of {} fresh starts; the linear controller, from "
      "{:.0f}%.\n",
      100 * run.frozen.crossed, kFreshStarts, 100 * run.base_success);
  fmt::print("It leaves the linear controller {:.0f}% of the steps on the flat",
             100 * run.frozen.on_flat.share());
  if (run.frozen.on_slope.steps > 0)
    fmt::print(", and {:.0f}% of the rest", 100 * run.frozen.on_slope.share());
  fmt::print(".\n");
}

void print_walk(std::string_view title, const BipedMotion& motion) {
  constexpr std::size_t kColumns = 60;
  fmt::print("\n{}: {} after {} steps, {:.1f} s and {:.2f} m\n", title,
             motion.result.fell ? "falls" : "still walking", motion.result.steps,
             motion.samples.back().state.time_s, motion.result.distance_m);
  const auto row = [&](std::string_view name, double high, auto value) {
    std::vector<double> peaks(kColumns);
    for (std::size_t index = 0; index < motion.samples.size(); ++index) {
      double& peak = peaks[index * kColumns / motion.samples.size()];
      peak = std::max(peak, value(motion.samples[index]));
    }
    fmt::print("  {:<25} {}\n", name, sparkline(peaks, high));
  };
  row("roll rate, to 0.45 rad/s", 0.45,
      [](const BipedSample& at) { return std::abs(at.state.rate_rad_s[kStanceRoll]); });
  row("free foot, to 10 mm", 0.01, [](const BipedSample& at) { return at.tip_height_m; });
  row("position, to 4 m", 4, [](const BipedSample& at) { return at.state.foot_x_m; });
}

void print_studies(const BipedReport& report, Part part) {
  fmt::print("  {:<24} {:>5}  {:>11} {:>7} {:>6} {:>7} {:>7}  steps in trials 1-200\n", "", "paper",
             "mean trials", "median", "falls", "solved", "on top");
  for (const BipedStudy& study : report.studies) {
    if (study.part != part) continue;
    std::vector<double> curve;
    for (std::size_t trial = 4; trial < 200; trial += 10) {
      curve.push_back(study.mean_steps[std::min(trial, study.mean_steps.size() - 1)]);
    }
    fmt::print("  {:<24} {:>5}  {:5.0f} ± {:<3.0f} {:7.0f} {:6.0f} {:7} {:7}  {}\n", study.name,
               study.paper_trials ? std::to_string(*study.paper_trials) : "", study.trials.mean,
               study.trials.standard_error, study.trials.median, study.falls.mean,
               study.solved_runs, study.crossing_runs, sparkline(curve, kBipedTrialSteps));
  }
}

void print_weights(const BipedReport& report) {
  fmt::print(
      "\nFigure 6: the selection module's initial weight (the paper's best: -0.01 to -0.005)\n");
  fmt::print("  {:<9} {:>7}  {:>22}  linear share, flat / slope\n", "", "weight",
             "trials to mean 70 steps");
  for (const BipedStudy& study : report.studies) {
    if (study.part != Part::kFigure6) continue;
    fmt::print("  {:<9} {:7}  {:>23}  {:3.0f}% / {:.0f}%\n", study.name,
               study.learner.paper.initial_selection_weight,
               study.trials_to_70_steps ? std::to_string(*study.trials_to_70_steps) : "never",
               100 * study.on_flat.share(), 100 * study.on_slope.share());
  }
}

}  // namespace

void print(const LearnReport& report) {
  fmt::print(
      "The stilt biped on {}{}{}, method {}. Solved means getting across, in {} steps, three times "
      "in a row{}.\n",
      report.terrain, report.faults.empty() ? "" : " with ", fmt::join(report.faults, ", "),
      to_string(report.method), report.trial_steps,
      report.method == LearningMethod::kBest
          ? ", and finishing the comparison with the linear controller"
          : "");
  if (report.interrupted)
    fmt::print(
        "Stopped early; these are the trials so far. With --runs, the same command goes on from "
        "here.\n");
  print_constant_gains(report.constant_gains);
  if (report.runs.size() == 1) {
    print_trials(report.runs[0].course);
    fmt::print("\n");
  } else {
    fmt::print(
        "\n{} of {} runs solved. Means, with their standard errors:\n",
        std::ranges::count_if(report.runs, [](const LearnRun& run) { return run.course.solved; }),
        report.runs.size());
    fmt::print(
        "  {:.1f} ± {:.1f} trials (median {:.0f}), {:.1f} ± {:.1f} falls; frozen policies get "
        "across from {:.1f} ± {:.1f}%\n",
        report.trials.mean, report.trials.standard_error, report.trials.median, report.falls.mean,
        report.falls.standard_error, 100 * report.frozen_success.mean,
        100 * report.frozen_success.standard_error);
    fmt::print("\nThe best policy, chosen on other starts, is that of run {}. ",
               report.saved_run + 1);
  }
  print_run(report.runs[report.saved_run]);
  fmt::print("\nSaved {}, with learner.json for --from and trials.csv.\n", report.file.string());
  print_page(report.page);
}

void print(const BipedReport& report) {
  fmt::print(
      "Yamada et al.'s experiments on our reconstruction of their biped: {} runs, seed {}{}.\n",
      report.runs, report.seed, report.interrupted ? " (stopped early)" : "");
  fmt::print(
      "Its body and the CMAC's ranges were calibrated to the linear controller's fall and Sarsa's "
      "800\n"
      "trials, so those two are not evidence.\n");
  print_walk("Figure 2, the linear controller", report.linear);
  fmt::print(
      "\nFigure 4: trials until three in a row pass 100 steps (± standard error; at most {},\nor "
      "{} for regait's default)\n",
      kPaperTrialLimit, kDefaultTrialLimit);
  print_studies(report, Part::kFigure4);
  print_constant_gains(report.constant_gains);
  print_walk("Figure 5, after two-step learning", report.trained);
  print_weights(report);
  fmt::print("\nThe two-step hybrid, with more learning in its first step\n");
  print_studies(report, Part::kTwoStepGain);
  fmt::print("\nSaved each figure's data in {}\n", report.folder.string());
  print_page(report.page);
}

}  // namespace regait::cli
