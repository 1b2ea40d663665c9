#include <fmt/core.h>

#include <algorithm>

#include "bench.hpp"
#include "regait/tasks/learn_biped.hpp"

namespace regait::bench {
namespace {

constexpr int kRuns = 100;

void print_learning(const std::string& label, LearnOptions options) {
  options.runs = kRuns;
  options.seed = kFirstSeed;
  options.output.save = false;
  const Stopwatch watch;
  const LearnReport report = learn_biped(options);
  KnownShare on_flat;
  int solved = 0;
  int reliable = 0;
  for (const LearnRun& run : report.runs) {
    on_flat += run.frozen.on_flat;
    solved += run.course.solved ? 1 : 0;
    reliable += run.frozen.crossed >= 0.95 ? 1 : 0;
  }
  const ConstantGain best = std::ranges::max(
      report.constant_gains, {}, [](const ConstantGain& gain) { return gain.examination.crossed; });
  fmt::print(
      "{:<24} {:3} solved; trials {:.1f} ± {:.1f} (median {:.0f}); falls {:.1f} ± {:.1f}; frozen "
      "{:.1f} ± {:.1f}% "
      "({} reach 95%); linear on the flat {:.0f}%; best constant gain {:.0f}%; {:.0f} s\n",
      label, solved, report.trials.mean, report.trials.standard_error, report.trials.median,
      report.falls.mean, report.falls.standard_error, 100 * report.frozen_success.mean,
      100 * report.frozen_success.standard_error, reliable, 100 * on_flat.share(),
      100 * best.examination.crossed, watch.elapsed_s());
}

}  // namespace

void biped_speed() {
  fmt::print("\nWalking steps a second on one core, under the linear controller\n");
  for (const auto& [label, terrain] : {std::pair("flat", Terrain()), {"slope", Terrain::slope()}}) {
    BipedPlant plant(BipedModel({}, terrain));
    const Control gain_s{linear_gain_s({})};
    std::vector<double> rates;
    for (int repeat = 0; repeat < 5; ++repeat) {
      const Stopwatch watch;
      int steps = 0;
      for (std::uint64_t seed = kFirstSeed; steps < 100'000; ++seed) {
        for (plant.reset(seed); !plant.step(gain_s).ending;) ++steps;
      }
      rates.push_back(steps / watch.elapsed_s());
    }
    fmt::print("{:<6} {:.0f}\n", label, spread_of(rates).median);
  }
}

void slope() {
  fmt::print("\nLearning to cross the slope, {} runs\n", kRuns);
  print_learning("default", {});
  print_learning("default, 50 trials", {.trials = 50});
  print_learning("hybrid", {.method = LearningMethod::kHybrid});
  print_learning("two-step", {.method = LearningMethod::kTwoStep});
}

void hard_ground() {
  fmt::print("\nHarder tasks, {} runs of at most 100 trials\n", kRuns);
  const std::vector<std::pair<std::string, LearnOptions>> tasks{
      {"offset, flat", {.terrain = "flat", .faults = {"offset=0.04"}}},
      {"offset, slope", {.faults = {"offset=0.04"}}},
      {"push, flat", {.terrain = "flat", .faults = {"push=6"}}},
      {"20 cm rise", {.terrain = "slope=20cm"}}};
  for (auto [label, options] : tasks) {
    print_learning(label, options);
    options.method = LearningMethod::kTwoStep;
    options.trials = 100;
    print_learning("  two-step", options);
  }
}

}  // namespace regait::bench
