#include "regait/tasks/learn_reflexes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "biped/packing.hpp"
#include "hybrid/packing.hpp"
#include "physics/scene.hpp"
#include "reflex/alternatives.hpp"
#include "reflex/examination.hpp"
#include "reflex/packing.hpp"
#include "reflex/practice.hpp"
#include "regait/formats/learner_file.hpp"
#include "regait/formats/terrain_file.hpp"
#include "tasks/in_physics.hpp"
#include "tasks/long_run.hpp"
#include "tasks/pages.hpp"
#include "tasks/reflex_preparation.hpp"
#include "terrain/packing.hpp"

namespace regait {

REGAIT_PACKS(RouteScore, name, starts, success, time_s, widest_turn_deg, known_share_flat,
             speed_share_flat, known_share_uneven)
REGAIT_PACKS(ReflexRun, course, trials, handed_back, frozen, as_built, selection_success,
             selection_time_s)

namespace {

constexpr int kUsualTrials = 30;
constexpr int kUsualPaperTrials = 300;
constexpr int kUsualStarts = 40;
constexpr int kMostStarts = 1000;

/// A fixed loop hardly varies from start to start, so it gets this many times fewer.
constexpr int kFewerForFixedLoops = 4;

void require_reflex_options(const LearnOptions& options) {
  if (options.gait.empty())
    throw InputError("--gait is missing; give the gait that this robot walks with");
  if (!options.faults.empty() || !options.body.empty() || !options.from.empty())
    throw InputError(
        "--fault, --body and --from are only for the biped; leave them out, or give --damage");
  require_within("runs", options.runs, 1, kMaxRuns);
  require_within("trials", options.trials.value_or(1), 1, kMaxTrials);
  require_within("starts", options.starts.value_or(1), 1, kMostStarts);
  require_within("generations", options.generations.value_or(1), 1, 10'000);
}

RouteScore score_of(std::string name, const std::vector<Crossing>& crossings,
                    const Outing& outing) {
  RouteScore score{std::move(name), static_cast<int>(crossings.size())};
  std::array<KnownShare, 2> shares;
  double level_m = 0;
  double level_s = 0;
  for (const Crossing& crossing : crossings) {
    for (const WalkedCycle& cycle : crossing.cycles) {
      shares[cycle.uneven ? 1 : 0] += {cycle.loop == 0 ? 1 : 0, 1};
      level_m += cycle.uneven ? 0 : cycle.headway_m;
      level_s += cycle.uneven ? 0 : cycle.duration_s;
    }
  }
  score.success = spread_of(crossings, &Crossing::through).mean;
  score.time_s = spread_of(crossings, [&](const Crossing& each) {
                   return each.through ? each.time_s : outing.route.limit_s;
                 }).mean;
  score.widest_turn_deg = spread_of(crossings, &Crossing::widest_turn_deg).median;
  if (level_s > 0) score.known_share_flat = shares[0].share();
  if (level_s > 0) score.speed_share_flat = level_m / level_s / outing.subject.speed_m_s;
  if (shares[1].steps > 0) score.known_share_uneven = shares[1].share();
  return score;
}

std::string crossings_csv(const std::vector<ReflexRun>& runs) {
  std::string csv =
      "run,trial,through,fell,time_s,distance_m,widest_turn_deg,cycles,reflex_cycles\n";
  for (std::size_t run = 0; run < runs.size(); ++run) {
    int trial = 0;
    for (const Crossing& each : runs[run].trials) {
      csv += fmt::format(
          "{},{},{:d},{:d},{:.2f},{:.3f},{:.1f},{},{}\n", run + 1, ++trial, each.through, each.fell,
          each.time_s, each.distance_m, each.widest_turn_deg, each.cycles.size(),
          std::ssize(each.cycles) - std::ranges::count(each.cycles, 0, &WalkedCycle::loop));
    }
  }
  return csv;
}

/// What the IMU read before each frame, and the loop that had last been chosen.
std::string imu_csv(const RoutePlant& plant) {
  std::string csv =
      "time_s,roll_deg,pitch_deg,heading_deg,roll_deg_s,pitch_deg_s,yaw_deg_s,chosen_loop\n";
  const std::vector<WalkedCycle>& cycles = plant.crossing().cycles;
  int frame = 0;
  for (const regait_imu& reading : plant.readings()) {
    const double time_s = frame++ * kFrameS;
    const auto next = std::ranges::upper_bound(cycles, time_s, {}, &WalkedCycle::time_s);
    csv += fmt::format("{:.2f},{:.2f},{:.2f},{:.2f},{:.2f},{}\n", time_s, reading.roll_deg,
                       reading.pitch_deg, reading.heading_deg, fmt::join(reading.rates_deg_s, ","),
                       next == cycles.begin() ? 0 : next[-1].loop);
  }
  return csv;
}

/// The runs on one route, after the preparation.
class Study {
 public:
  Study(const LearnOptions& options, const Outing& outing, const std::vector<Trial>& practice,
        LongRun& work, ReflexReport& report)
      : options_(options),
        outing_(outing),
        practice_(practice),
        work_(work),
        report_(report),
        starts_(options.starts.value_or(kUsualStarts)) {}

  /// Returns the policy that did best on the selection starts.
  Policy run() {
    const auto done = work_.crew().map_until_stopped(options_.runs, "run", [&](int index) {
      ReflexRun run;
      Policy policy = learn(run_seed(options_.seed, index), run);
      return std::pair(run, policy);
    });
    for (const auto& [run, policy] : done) report_.runs.push_back(run);
    report_.interrupted = report_.interrupted || std::ssize(done) < options_.runs;
    if (report_.interrupted) starts_ = 1;
    for (int loop = 0; loop < kLoops; ++loop) {
      report_.baselines.push_back(examined(
          report_.loops[loop], [&](const Observation&, Random&) { return control_of_loop(loop); },
          Build::kNominal, loop == 0 ? starts_ : (starts_ - 1) / kFewerForFixedLoops + 1));
    }
    report_.baselines.push_back(examined(
        "random choice",
        [](const Observation&, Random& random) { return control_of_loop(random.below(kLoops)); },
        Build::kNominal, starts_));
    report_.base_as_built = examined(
        report_.loops[0] + ", as built",
        [](const Observation&, Random&) { return control_of_loop(0); }, Build::kAsBuilt, starts_);
    const auto best = std::ranges::max_element(report_.runs, {}, [](const ReflexRun& each) {
      return std::pair(each.selection_success, -each.selection_time_s);
    });
    report_.saved_run = static_cast<int>(best - report_.runs.begin());
    return done[report_.saved_run].second;
  }

 private:
  [[nodiscard]] RouteScore examined(const std::string& name, const Chooser& chooser, Build build,
                                    int starts, StartSet set = StartSet::kReport) const {
    std::vector<std::uint64_t> seeds(starts);
    for (int start = 0; start < starts; ++start)
      seeds[start] = get_held_out_seed(options_.seed, set, start);
    return score_of(name, walk_fresh_starts(outing_, build, chooser, seeds, work_.crew()), outing_);
  }

  Policy learn(std::uint64_t seed, ReflexRun& run) {
    const bool best = options_.method == LearningMethod::kBest;
    Learner learner(reflex_learner_options(options_.method, seed), always(0));
    for (const Trial& trial : std::span(practice_).first(best ? practice_.size() : 0))
      learner.learn_from(trial);
    RoutePlant plant = outing_.plant(Build::kNominal);
    if (!best) plant.reward_as_costs();
    const int limit = options_.trials.value_or(best ? kUsualTrials : kUsualPaperTrials);
    bool stopped = false;
    for (int trial = 0; trial < limit && (options_.trials || !run.course.solved) && !stopped;
         ++trial) {
      run_trial(learner, plant);
      const Crossing& crossing = run.trials.emplace_back(plant.crossing());
      run.course.add({.fell = crossing.fell, .crossed = crossing.through}, SuccessRule::kCross,
                     learner, learner.trials().size() - 1);
      // A lone run is on the caller's thread.
      stopped = options_.runs == 1 && !work_.on_progress()({"trial", trial + 1, limit});
    }
    if (stopped) report_.interrupted = true;
    Policy policy = learner.policy();
    run.handed_back = std::holds_alternative<KnownOnly>(policy.table);
    run.frozen = examined("learned", chooser_of(policy), Build::kNominal, stopped ? 1 : starts_);
    run.as_built =
        examined("learned, as built", chooser_of(policy), Build::kAsBuilt, stopped ? 1 : starts_);
    if (options_.runs > 1) {
      const auto evaluate_build = [&](Build build) {
        return examined("", chooser_of(policy), build, starts_, StartSet::kSelection);
      };
      const RouteScore nominal = evaluate_build(Build::kNominal);
      run.selection_success = (nominal.success + evaluate_build(Build::kAsBuilt).success) / 2;
      run.selection_time_s = nominal.time_s;
    }
    return policy;
  }

  const LearnOptions& options_;
  const Outing& outing_;
  const std::vector<Trial>& practice_;
  LongRun& work_;
  ReflexReport& report_;
  int starts_;
};

void save_reflexes(const LearnOptions& options, const Outing& outing, const Policy& policy,
                   SavedGait gait, OutputFolder& folder, ReflexReport& report) {
  report.file = folder.save("policy.json", policy_text(policy));
  gait.frames->reflexes = outing.repertoire.loops;
  gait.reflex_policy = policy;
  folder.save("gait.json", gait_text(gait));
  folder.save("trials.csv", crossings_csv(report.runs));
  std::array<RouteWalk, 2> walks;
  for (RouteWalk& walk : walks) {
    const bool learned = &walk == &walks.back();
    RoutePlant plant = outing.plant(Build::kNominal, &walk.recording);
    walk_fresh_start(
        plant, chooser_of(learned ? policy : Policy{policy.inputs, policy.actions, KnownOnly{}}),
        get_held_out_seed(options.seed, StartSet::kReport, 0));
    walk.crossing = plant.crossing();
    if (learned) folder.save("imu.csv", imu_csv(plant));
  }
  if (std::holds_alternative<AnchorTable>(policy.table))
    report.next = steps_after_reflexes(options, report);
  report.page = save_page(reflex_page(options, report, outing.route.terrain, walks), folder);
}

}  // namespace

ReflexReport learn_reflexes(const LearnOptions& options) {
  require_reflex_options(options);
  ReflexReport report;
  report.robot = load_chosen(options.robot);
  report.method = options.method;
  report.terrain = options.terrain;
  SavedGait gait = load_gait(options.gait, report.robot);
  const Terrain terrain = load_terrain(options.terrain);
  Body body = body_to_search(report.robot);
  gait.frames = naming(options.gait.string(), [&] { return frames_for(gait, report.robot, body); });
  gait.frames->reflexes.clear();
  const Motion forward =
      naming(options.gait.string(), [&] { return motion_of(*gait.frames, Direction::kForward); });
  const Subject subject(std::move(body), forward,
                        gait.origin.pace == "fast" ? Pace::kFast : Pace::kSafe);
  const Route route(subject, terrain, options.seconds);
  LongRun work(options, report.robot.name, {"policy.json", "gait.json", "trials.csv", "imu.csv"},
               packed(identity_of(subject.body, report.robot), gait_text(gait), terrain.points(),
                      options.seconds, options.starts, options.generations, options.method,
                      options.trials, options.runs));

  const auto began = std::chrono::steady_clock::now();
  Preparation prepared = prepare_reflexes(subject, report.robot, options);
  if (route.is_level()) prepared.practice = for_holding_a_heading(prepared.practice);
  report.prepare_s =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
  report.limit_s = route.limit_s;
  report.holds_heading = route.is_level();
  for (const ReflexLoop& loop : prepared.repertoire.loops) report.loops.push_back(loop.name);
  const Outing outing{route, subject, prepared.repertoire};
  const Policy policy = Study(options, outing, prepared.practice, work, report).run();
  if (work.folder().saves()) save_reflexes(options, outing, policy, gait, work.folder(), report);
  work.finish(report.interrupted);
  return report;
}

}  // namespace regait
