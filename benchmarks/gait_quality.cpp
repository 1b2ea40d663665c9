#include <fmt/core.h>

#include <algorithm>

#include "bench.hpp"
#include "peers.hpp"
#include "regait/core/parallel.hpp"
#include "regait/core/statistics.hpp"
#include "regait/kinematic/model.hpp"
#include "regait/search/annealing.hpp"
#include "regait/search/cyclic_search.hpp"
#include "support/hexapod_cases.hpp"
#include "support/robots.hpp"

namespace regait::bench {
namespace {

constexpr int kRobots = 50;

SearchResult paper_run(const KinematicModel& model, int legs, std::uint64_t seed) {
  return CyclicSearch({.legs = legs, .seed = seed}, *model.stepper())
      .run(model, 2 * kPaperGenerations);
}

void print_shares(const std::string& label, const std::vector<double>& shares, double needed) {
  fmt::print("{:<30} {:3}/{} reach {:.0f}%; median {:.1f}%, worst {:.1f}%", label,
             std::ranges::count_if(shares, [&](double share) { return share >= needed; }),
             shares.size(), 100 * needed, 100 * spread_of(shares).median,
             100 * std::ranges::min(shares));
}

/// Each servo has 0 to 6 mm more play than was measured, and runs at 70 to 100 % of its speed.
Robot as_built(Robot robot, Random& random) {
  for (Leg& leg : robot.legs) {
    leg.play_mm += random.uniform(0, 6);
    leg = with_rates_scaled(leg, random.uniform(0.7, 1));
  }
  return robot;
}

}  // namespace

void optimum() {
  constexpr int kSeeds = 100;
  fmt::print("\nShare of the exact optimum at the fast pace, from scratch, one core a run\n");
  for (const testing::DamagedHexapod& row : testing::damage_series()) {
    const Robot robot = testing::servobot(row.steps);
    const KinematicModel model(robot);
    const double optimum_m = testing::optimum_m(row.steps);
    std::vector<double> shares(kSeeds);
    std::vector<double> paper_shares(kSeeds);
    std::vector<double> times_s(kSeeds);
    Workers(0).for_each(kSeeds, [&](int run) {
      const Stopwatch watch;
      shares[run] =
          anneal_gait(robot, model, {.seed = kFirstSeed + run, .threads = 1}).score_m / optimum_m;
      times_s[run] = watch.elapsed_s();
      paper_shares[run] = paper_run(model, 6, kFirstSeed + run).score_m / optimum_m;
    });
    const double needed = row.name == "healthy" ? 0.99 : 0.98;
    print_shares(fmt::format("{}, {:.1f} cm", row.name, 100 * optimum_m), shares, needed);
    fmt::print("; at most {:.2f} s\n", std::ranges::max(times_s));
    print_shares("  paper, 1000 generations", paper_shares, needed);
    fmt::print("\n");
  }
}

void uneven() {
  constexpr int kTimes = 20;
  fmt::print("\nUneven robots: share of the best that any row finds\n");
  const std::vector<std::string> names{"default", "default, 20x budget",
                                       "default, best of 20 seeds", "paper, 20x budget",
                                       "annealing, 20x budget"};
  std::vector<std::vector<double>> shares(names.size(), std::vector<double>(kRobots));
  Workers(0).for_each(kRobots, [&](int index) {
    const Robot robot = testing::uneven_robot(kFirstSeed, index);
    const int legs = static_cast<int>(robot.legs.size());
    const KinematicModel model(robot);
    int runs = 0;
    const auto seed = [&] { return run_seed(kFirstSeed + index, runs++); };
    const auto evolve = [&](int generations) {
      return anneal_gait(robot, model, {.seed = seed(), .generations = generations, .threads = 1});
    };
    const SearchResult usual = evolve(kAnnealingGenerations);
    const auto restarted_m = [&](std::int64_t evaluations_each, auto run_m) {
      double best_m = 0;
      for (std::int64_t spent = 0; spent < kTimes * usual.evaluations; spent += evaluations_each) {
        best_m = std::max(best_m, run_m());
      }
      return best_m;
    };
    const std::vector<double> found_m{
        usual.score_m, evolve(kTimes * kAnnealingGenerations).score_m,
        restarted_m(usual.evaluations, [&] { return evolve(kAnnealingGenerations).score_m; }),
        restarted_m(2 * kPaperGenerations * kPaperPopulation,
                    [&] { return paper_run(model, legs, seed()).score_m; }),
        restarted_m(64 * kPeerEvaluations, [&] { return bit_annealing(model, legs, seed(), 64); })};
    for (std::size_t row = 0; row < names.size(); ++row) {
      shares[row][index] = found_m[row] / std::ranges::max(found_m);
    }
  });
  for (std::size_t row = 0; row < names.size(); ++row) {
    print_shares(names[row], shares[row], 0.98);
    fmt::print("\n");
  }
}

void safe_pace() {
  fmt::print("\nSafe gait's distance as a share of the fast gait's, on uneven robots\n");
  std::vector<double> measured(kRobots);
  std::vector<double> built(kRobots);
  Workers(0).for_each(kRobots, [&](int index) {
    const Robot robot = testing::uneven_robot(kFirstSeed, index);
    const auto evolve = [&](Pace pace) {
      return anneal_gait(
                 robot, *kinematic_objective(robot, pace),
                 {.seed = kFirstSeed, .generations = annealing_generations(pace), .threads = 1})
          .cycle;
    };
    const ActivationCycle safe = evolve(Pace::kSafe);
    const ActivationCycle fast = evolve(Pace::kFast);
    measured[index] = KinematicModel(robot).score_of(safe) / KinematicModel(robot).score_of(fast);
    Random random(kFirstSeed + index);
    double safe_m = 0;
    double fast_m = 0;
    for (int copy = 0; copy < 20; ++copy) {
      const KinematicModel model(as_built(robot, random));
      safe_m += model.score_of(safe);
      fast_m += model.score_of(fast);
    }
    built[index] = safe_m / fast_m;
  });
  for (const auto& [label, shares] : {std::pair("as measured", measured), {"as built", built}}) {
    print_shares(label, shares, 1);
    fmt::print(", best {:.1f}%\n", 100 * std::ranges::max(shares));
  }
}

}  // namespace regait::bench
