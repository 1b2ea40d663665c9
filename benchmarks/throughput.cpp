#include <fmt/core.h>
#include <hwy/targets.h>

#include "bench.hpp"
#include "regait/core/error.hpp"
#include "regait/core/statistics.hpp"
#include "regait/kinematic/model.hpp"
#include "regait/search/annealing.hpp"
#include "regait/search/cyclic_search.hpp"
#include "support/hexapod_cases.hpp"
#include "support/plain_model.hpp"
#include "support/robots.hpp"

namespace regait::bench {
namespace {

/// Keeps an even sample of what a search asks for, so that the scalar loop gets the same work.
struct Sampling final : Objective {
  explicit Sampling(const Robot& robot) : model(robot) {}

  void score(std::span<const ActivationCycle> cycles, std::span<double> scores_m) const override {
    model.score(cycles, scores_m);
    const std::size_t pick = sample.size() % cycles.size();
    sample.emplace_back(cycles[pick], scores_m[pick]);
  }

  KinematicModel model;
  mutable std::vector<std::pair<ActivationCycle, double>> sample;
};

/// The median of five timings of `work`, which returns how many evaluations it made.
template <class Work>
double evaluations_a_second(Work work) {
  std::vector<double> rates;
  for (int repeat = 0; repeat < 5; ++repeat) {
    const Stopwatch watch;
    const auto evaluations = static_cast<double>(work());
    rates.push_back(evaluations / watch.elapsed_s());
  }
  return spread_of(rates).median;
}

template <class Search>
void compare(const std::string& label, const Robot& robot, Search search) {
  const Sampling sampling(robot);
  search(sampling);
  const testing::PlainModel plain(robot);
  const double plain_rate = evaluations_a_second([&] {
    for (const auto& [cycle, score_m] : sampling.sample) {
      if (plain.distance_m(cycle) != score_m) throw RunError("the two models disagree");
    }
    return sampling.sample.size();
  });
  fmt::print("{:<28} plain scalar loop {:6.0f}", label, plain_rate);
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    if (simd_target() == "SCALAR" || simd_target().ends_with("SSE3")) continue;
    const double rate = evaluations_a_second([&] { return search(sampling.model).evaluations; });
    fmt::print(" | {} {:8.0f} ({:.0f}x)", simd_target(), rate, rate / plain_rate);
  }
  hwy::SetSupportedTargetsForTest(0);
  fmt::print("\n");
}

}  // namespace

void throughput() {
  fmt::print("\nEvaluations a second on one core, inside a whole search (AVX3 is AVX-512)\n");
  for (const Robot& robot : {testing::servobot(), load_robot("quadruped"), load_robot("octopod"),
                             testing::uneven_robot(kFirstSeed, 1)}) {
    compare(robot.name + ", default", robot, [&](const Objective& objective) {
      return anneal_gait(robot, objective, {.seed = kFirstSeed, .threads = 1});
    });
  }
  const auto stepper = KinematicModel(testing::servobot()).stepper();
  compare("servobot, paper's method", testing::servobot(), [&](const Objective& objective) {
    return CyclicSearch({.seed = kFirstSeed}, *stepper).run(objective, 4 * kPaperGenerations);
  });
}

}  // namespace regait::bench
