#include "regait/tasks/reproduce_hexapod.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>

#include "gait/packing.hpp"
#include "regait/core/error.hpp"
#include "regait/core/random.hpp"
#include "regait/formats/robot_file.hpp"
#include "regait/gait/damage.hpp"
#include "regait/gait/footfalls.hpp"
#include "regait/kinematic/model.hpp"
#include "regait/search/annealing.hpp"
#include "regait/search/cyclic_search.hpp"
#include "tasks/long_run.hpp"
#include "tasks/pages.hpp"

namespace regait {
namespace {

constexpr LegSet kRightTripod = 0b011001;  // legs 0, 3, 4
constexpr LegSet kLeftTripod = 0b100110;   // legs 1, 2, 5
constexpr LegSet kOneDiagonal = 0b100001;  // legs 0, 5
constexpr LegSet kOtherDiagonal = 0b010010;

enum Case : std::size_t {
  kHealthy,
  kFront75,
  kFront50,
  kFront25,
  kFront0,
  kFrontStill,
  kFrontMissing,
  kMiddle75,
  kMiddle50,
  kMiddle25,
  kMiddle0,
  kMiddleStill,
  kMiddleMissing,
  kCaseCount
};

struct Setup {
  int figure;
  std::string name;
  Robot robot;
  std::optional<std::size_t> follows;  ///< the case whose population it inherits
};

/// The paper's "no leg" may be a leg that is absent or one that cannot swing, so both are run.
std::vector<Setup> setups() {
  const Robot healthy = load_robot("servobot");
  std::vector<Setup> all{{3, "fully capable", healthy, std::nullopt}};
  const auto add_series = [&](int figure, std::string_view name, const std::vector<int>& legs) {
    const auto with = [&](DamageKind kind, double percent) {
      Robot robot = healthy;
      for (const int leg : legs) robot = damaged(robot, {leg, kind, percent});
      return robot;
    };
    for (const int percent : {75, 50, 25, 0}) {
      all.push_back({figure, fmt::format("{} at {}%", name, percent),
                     with(DamageKind::kThrow, percent), percent == 75 ? kHealthy : all.size() - 1});
    }
    all.push_back(
        {figure, fmt::format("{} at 0%", name), with(DamageKind::kThrow, 0), std::nullopt});
    all.push_back(
        {figure, fmt::format("no {}", name), with(DamageKind::kMissing, 0), std::nullopt});
  };
  add_series(3, "leg 0", {0});
  add_series(4, "legs 2+3", {2, 3});
  return all;
}

double stand_in_cm(Robot robot, const ActivationCycle& cycle) {
  for (Leg& leg : robot.legs) leg.play_mm = kStandInPlayMm;
  return 100 * KinematicModel(robot).score_of(cycle);
}

struct Stage {
  double before_cm;
  double after_cm;
  double stand_in_cm;
  bool tripod;
  bool diagonal;
  ActivationCycle cycle;
};
REGAIT_PACKS(Stage, before_cm, after_cm, stand_in_cm, tripod, diagonal, cycle)

/// A case that the run did not reach is empty.
using Run = std::array<std::optional<Stage>, kCaseCount>;

/// As in the paper, damage is done only to a healthy population that walks the tripod.
Run run_paper(const std::vector<Setup>& cases, std::uint64_t seed) {
  Run run;
  std::array<std::vector<Genome>, kCaseCount> populations;
  for (std::size_t index = 0; index < kCaseCount; ++index) {
    const Setup& setup = cases[index];
    if (setup.follows && !run[kHealthy]->tripod) continue;
    const KinematicModel model(setup.robot);
    const std::unique_ptr<Stepper> stepper = model.stepper();
    CyclicOptions options{.seed = run_seed(seed, static_cast<int>(index))};
    if (setup.follows) options.population = populations[*setup.follows];
    CyclicSearch search(options, *stepper);
    const int generations = (index == kHealthy || setup.follows ? 1 : 2) * kPaperGenerations;
    const double before_m = search.run(model, 0).score_m;
    // run() begins by scoring the next generation, so this breeds `generations` in all.
    const SearchResult after = search.run(model, generations - 1);
    populations[index] = search.population();
    run[index] = {100 * before_m,
                  100 * after.score_m,
                  stand_in_cm(setup.robot, after.cycle),
                  alternates_between(kRightTripod, kLeftTripod, after.cycle, *stepper),
                  alternates_between(kOneDiagonal, kOtherDiagonal, after.cycle, *stepper),
                  after.cycle};
  }
  return run;
}

/// At the fast pace on the model, and at the safe pace on the stand-in.
using DefaultCm = std::pair<double, double>;

DefaultCm run_default(const Robot& robot, std::uint64_t seed) {
  const auto evolve = [&](Pace pace) {
    return anneal_gait(robot, *kinematic_objective(robot, pace),
                       {.seed = seed, .generations = annealing_generations(pace), .threads = 1});
  };
  return {100 * evolve(Pace::kFast).score_m, stand_in_cm(robot, evolve(Pace::kSafe).cycle)};
}

bool improved(const Stage& stage) { return stage.after_cm > stage.before_cm; }

void summarise(const std::vector<Run>& runs, std::size_t index, HexapodCase& row) {
  std::vector<double> before_cm;
  std::vector<double> after_cm;
  std::vector<double> replayed_cm;
  for (const Run& run : runs) {
    if (!run[index]) continue;
    before_cm.push_back(run[index]->before_cm);
    after_cm.push_back(run[index]->after_cm);
    replayed_cm.push_back(run[index]->stand_in_cm);
    ++row.runs;
    row.improved_runs += improved(*run[index]) ? 1 : 0;
  }
  row.before_cm = spread_of(before_cm);
  row.after_cm = spread_of(after_cm);
  row.stand_in_cm = spread_of(replayed_cm);
}

std::vector<Claim> claims_in(const std::vector<Run>& runs) {
  std::vector<Claim> claims;
  const auto count = [&](const char* name, const char* statement, Case needs, auto holds) {
    Claim& claim = claims.emplace_back(Claim{name, statement});
    for (const Run& run : runs) {
      if (!run[needs]) continue;
      ++claim.runs;
      claim.held += holds(run) ? 1 : 0;
    }
  };
  count("tripod", "A tripod emerges from a random population in 500 generations", kHealthy,
        [](const Run& run) { return run[kHealthy]->tripod; });
  count("training_improves", "Training improves all 12 damaged cases", kFront75,
        [](const Run& run) {
          return std::all_of(run.begin() + kFront75, run.end(),
                             [](const std::optional<Stage>& stage) { return improved(*stage); });
        });
  count("diagonal", "Without legs 2+3, legs 0+5 and 1+4 take turns", kMiddleMissing,
        [](const Run& run) { return run[kMiddleMissing]->diagonal; });
  count("diagonal_at_zero_throw", "The same, if \"no leg\" means one that cannot swing",
        kMiddleStill, [](const Run& run) { return run[kMiddleStill]->diagonal; });
  count("surprise", "Leg 0 at 25% beats 0% on the model, but loses on the stand-in", kFront25,
        [](const Run& run) {
          return run[kFront25]->after_cm > run[kFront0]->after_cm &&
                 run[kFront25]->stand_in_cm < run[kFront0]->stand_in_cm;
        });
  return claims;
}

std::string figures_csv(const std::vector<HexapodCase>& cases) {
  std::string csv = "figure,case,start,runs,improved_runs";
  for (const char* column : {"before", "after", "stand_in"}) {
    csv += fmt::format(",{0}_median_cm,{0}_lower_quartile_cm,{0}_upper_quartile_cm", column);
  }
  csv += ",best_fast_cm,best_safe_stand_in_cm\n";
  for (const HexapodCase& row : cases) {
    csv += fmt::format("{},{},{},{},{}", row.figure, row.name,
                       row.from_scratch ? "random" : "trained", row.runs, row.improved_runs);
    for (const Spread& cm : {row.before_cm, row.after_cm, row.stand_in_cm}) {
      csv += row.runs == 0 ? ",,,"
                           : fmt::format(",{:.1f},{:.1f},{:.1f}", cm.median, cm.lower_quartile,
                                         cm.upper_quartile);
    }
    csv += fmt::format(",{:.1f},{:.1f}\n", row.best_fast_cm, row.best_safe_stand_in_cm);
  }
  return csv;
}

}  // namespace

HexapodReport reproduce_hexapod(const ReproduceOptions& options) {
  require_within("runs", options.runs, 1, kMaxRuns);
  LongRun work(options, "hexapod", {"figures.csv"}, packed(options.runs));
  const std::vector<Setup> cases = setups();
  HexapodReport report;
  report.seed = options.seed;
  report.cases.resize(kCaseCount);

  // The default method's jobs come first, so that a study that is cut short has whole rows.
  constexpr int kDefaultJobs = kCaseCount;
  const auto done = work.crew().map_until_stopped(
      kDefaultJobs + options.runs, "job", [&](int job) -> std::variant<DefaultCm, Run> {
        if (job < kDefaultJobs) return run_default(cases[job].robot, options.seed);
        return run_paper(cases, run_seed(options.seed, job - kDefaultJobs));
      });
  if (done.size() <= kDefaultJobs)
    throw RunError("stopped before any run had finished; run the same command to go on");
  std::vector<Run> runs;
  for (const auto& job : std::span(done).subspan(kDefaultJobs)) runs.push_back(std::get<Run>(job));
  report.runs = static_cast<int>(runs.size());
  report.interrupted = report.runs < options.runs;

  for (std::size_t index = 0; index < kCaseCount; ++index) {
    HexapodCase& row = report.cases[index];
    row.figure = cases[index].figure;
    row.name = cases[index].name;
    row.from_scratch = !cases[index].follows;
    std::tie(row.best_fast_cm, row.best_safe_stand_in_cm) = std::get<DefaultCm>(done[index]);
    summarise(runs, index, row);
  }
  report.claims = claims_in(runs);
  report.file = work.folder().save("figures.csv", figures_csv(report.cases));
  report.shown_robot = cases.back().robot;
  report.shown_walk = record_kinematics(report.shown_robot, runs.front().back()->cycle);
  if (work.folder().saves()) report.page = save_page(hexapod_page(options, report), work.folder());
  work.finish(report.interrupted);
  return report;
}

}  // namespace regait
