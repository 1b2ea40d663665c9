#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "bench.hpp"
#include "peers.hpp"
#include "regait/core/random.hpp"
#include "regait/core/statistics.hpp"
#include "regait/kinematic/model.hpp"
#include "regait/search/annealing.hpp"
#include "regait/search/cyclic_search.hpp"
#include "support/hexapod_cases.hpp"

namespace regait::bench {
namespace {

constexpr int kSeeds = 15;
constexpr double kTimeLimitS = 0.5;

/// Ends any optimiser, by throwing, when it reaches the target or runs out of time.
struct FinishLine final : Objective {
  struct Over {};

  FinishLine(KinematicModel given_model, double given_target_m)
      : model(std::move(given_model)), target_m(given_target_m) {}

  void score(std::span<const ActivationCycle> cycles, std::span<double> scores_m) const override {
    model.score(cycles, scores_m);
    evaluations += static_cast<double>(cycles.size());
    if (std::ranges::max(scores_m) >= target_m) throw Over{};
    if (++calls % 64 == 0 && watch.elapsed_s() > kTimeLimitS) throw Over{};
  }

  KinematicModel model;
  double target_m;
  Stopwatch watch;
  mutable double evaluations = 0;
  mutable int calls = 0;
};

struct Runner {
  std::string name;
  std::function<void(const Objective&, std::uint64_t)> run;
};

void race_on(const std::string& label, const Robot& robot, double optimum_m) {
  const KinematicModel model(robot);
  const auto stepper = model.stepper();
  const std::vector<Runner> runners{
      {"default",
       [&](auto& line, auto seed) { anneal_gait(robot, line, {.seed = seed, .threads = 1}); }},
      {"paper's method",
       [&](auto& line, auto seed) {
         CyclicSearch({.seed = seed}, *stepper).run(line, kPaperGenerations);
       }},
      {"pagmo sga", [](auto& line, auto seed) { pagmo_sga(line, 6, seed); }},
      {"annealing, 1 chain", [](auto& line, auto seed) { bit_annealing(line, 6, seed, 1); }},
      {"annealing, 32 chains", [](auto& line, auto seed) { bit_annealing(line, 6, seed, 32); }}};
  double default_s = 0;
  for (const Runner& runner : runners) {
    std::vector<double> times_s;
    std::vector<double> evaluations;
    for (int seed = 0; seed < kSeeds; ++seed) {
      const FinishLine line(model, 0.99 * optimum_m);
      try {
        for (int restart = 0;; ++restart) runner.run(line, run_seed(kFirstSeed + seed, restart));
      } catch (const FinishLine::Over&) {
        times_s.push_back(std::min(line.watch.elapsed_s(), kTimeLimitS));
        evaluations.push_back(line.evaluations);
      }
    }
    const Spread time_s = spread_of(times_s);
    if (default_s == 0) default_s = time_s.median;
    fmt::print(
        "{:<17} {:<21} {:8.2f} ms ({:.2f}-{:.2f}) {:>1}{:.0f}x, {:.0f} evaluations, {}/{} arrive\n",
        label, runner.name, 1e3 * time_s.median, 1e3 * time_s.lower_quartile,
        1e3 * time_s.upper_quartile, time_s.median == kTimeLimitS ? ">" : "",
        time_s.median / default_s, spread_of(evaluations).median,
        kSeeds - std::ranges::count(times_s, kTimeLimitS), kSeeds);
  }
}

}  // namespace

void race() {
  fmt::print(
      "\nTime to 99% of the optimum on one core: median (quartiles), with restarts, "
      "cut off at {} s\n",
      kTimeLimitS);
  for (const auto& [name, steps] : testing::damage_series()) {
    if (name == "healthy" || name == "leg 0 at 50%" || name == "leg 0 at 0%" ||
        name == "legs 2+3 missing") {
      race_on(name, testing::servobot(steps), testing::optimum_m(steps));
    }
  }
  // Slower lift cannot help, so the healthy optimum bounds this one from above.
  race_on("slow lift", testing::slow_lift_servobot(), testing::optimum_m({}));
}

}  // namespace regait::bench
