#include "regait/tasks/learn_biped.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>

#include "biped/packing.hpp"
#include "regait/core/error.hpp"
#include "regait/core/random.hpp"
#include "regait/core/text.hpp"
#include "regait/formats/biped_file.hpp"
#include "regait/formats/learner_file.hpp"
#include "regait/formats/terrain_file.hpp"
#include "tasks/long_run.hpp"
#include "tasks/pages.hpp"
#include "terrain/packing.hpp"

namespace regait {

REGAIT_PACKS(LearnRun, course, handed_back, frozen, base_success, selection_success)

namespace {

Learner resumed(const LearnOptions& options, const BipedParameters& parameters) {
  std::error_code ignored;
  const auto path = std::filesystem::is_directory(options.from, ignored)
                        ? options.from / "learner.json"
                        : options.from;
  if (options.runs != 1) throw InputError("--from resumes one run; leave out --runs");
  if (options.seed != 0) throw InputError("--from resumes with the saved seed; leave out --seed");
  Learner learner = load_learner(path, constant_gain(parameters));
  const LearnerOptions own = biped_learner_options(parameters, learner.options().method);
  if (learner.options().inputs != own.inputs || learner.options().actions.empty() ||
      learner.options().actions[0].size() != 1) {
    throw InputError(fmt::format("{}: is not the biped's; give a learner.json from 'learn biped'",
                                 path.string()));
  }
  if (options.trials && *options.trials < std::ssize(learner.trials())) {
    throw InputError(
        fmt::format("{}: already has {} trials, which --trials counts; give at least that many",
                    path.string(), learner.trials().size()));
  }
  return learner;
}

Learner fresh(const LearnOptions& options, const BipedParameters& parameters, int run) {
  LearnerOptions learner = biped_learner_options(parameters, options.method);
  learner.seed = run_seed(options.seed, run);
  return {learner, constant_gain(parameters)};
}

/// The paper's methods get the paper's reward.
BipedPlant plant_for(const BipedModel& model, LearningMethod method) {
  return BipedPlant(model, method == LearningMethod::kBest ? BipedReward::kFallsAndProgress
                                                           : BipedReward::kFalls);
}

/// A run with what is needed to save it.
struct Finished {
  int index;
  LearnRun run;
  Learner learner;
  Policy policy;
};

/// What the runs of one command share.
struct BipedRunSetup {
  const BipedModel& model;
  std::optional<int> trial_count;
  std::uint64_t evaluation_seed;
  bool needs_selection;
};

/// `on_trial` may stop the run.
Finished run_one(int index, Learner learner, const BipedRunSetup& setup,
                 const ProgressCallback& on_trial) {
  const auto& [model, trials, evaluation_seed, needs_selection] = setup;
  const LearnerOptions& options = learner.options();
  BipedPlant plant = plant_for(model, options.method);
  const int limit =
      trials.value_or(static_cast<int>(learner.trials().size()) + get_trial_limit(options.method));
  LearnRun run;
  run.course = train_biped(learner, plant, SuccessRule::kCross, [&](const Course& course) {
    const int done = static_cast<int>(course.results.size());
    return done < limit && (trials || !course.solved) &&
           keep_going(on_trial, {"trial", done, limit});
  });
  Policy policy = learner.policy();
  run.handed_back = std::holds_alternative<KnownOnly>(policy.table);
  const Controller known = constant_gain(model.parameters());
  run.frozen = examine(policy, known, plant, evaluation_seed);
  if (needs_selection)
    run.selection_success =
        examine(policy, known, plant, evaluation_seed, StartSet::kSelection).crossed;
  return {index, std::move(run), std::move(learner), std::move(policy)};
}

/// Fills in the report's runs, and returns the one whose policy did best on the selection starts.
Finished run_all(const LearnOptions& options, const BipedRunSetup& setup,
                 std::optional<Learner> earlier, LongRun& work, LearnReport& report) {
  // A lone run is on the caller's thread, and shows each trial.
  const ProgressCallback on_trial = [&](const Progress& progress) {
    return options.runs > 1 || work.on_progress()(progress);
  };
  const auto run = [&](int index) {
    return run_one(index,
                   earlier ? std::move(*earlier) : fresh(options, setup.model.parameters(), index),
                   setup, on_trial);
  };
  std::optional<Finished> best_here;
  std::mutex best_mutex;
  report.runs = work.crew().map_until_stopped(options.runs, "run", [&](int index) {
    Finished finished = run(index);
    LearnRun result = finished.run;
    const auto rank = [](const Finished& each) {
      return std::pair(each.run.selection_success, -each.index);
    };
    const std::scoped_lock lock(best_mutex);
    if (!best_here || rank(finished) > rank(*best_here)) best_here = std::move(finished);
    return result;
  });
  report.interrupted =
      options.runs == 1 ? work.crew().was_stopped() : std::ssize(report.runs) < options.runs;
  const auto best =
      static_cast<int>(std::ranges::max_element(report.runs, {}, &LearnRun::selection_success) -
                       report.runs.begin());
  // A learner is too large to pass on, so one from another rank or an earlier run is made again.
  return best_here && best_here->index == best ? std::move(*best_here) : run(best);
}

std::string trials_csv(const std::vector<LearnRun>& runs) {
  std::string csv = "run,trial,steps,distance_m,fell,crossed,learner_steps\n";
  for (std::size_t run = 0; run < runs.size(); ++run) {
    int trial = 0;
    for (const TrialResult& result : runs[run].course.results) {
      KnownShare all = result.on_flat;
      all += result.on_slope;
      if (result.elsewhere) {
        csv += fmt::format("{},{},{},,{:d},,\n", run + 1, ++trial, result.steps, result.fell);
        continue;
      }
      csv += fmt::format("{},{},{},{:.4f},{:d},{:d},{}\n", run + 1, ++trial, result.steps,
                         result.distance_m, result.fell, result.crossed, all.steps - all.known);
    }
  }
  return csv;
}

void summarise(LearnReport& report) {
  report.trials = spread_of(report.runs, [](const LearnRun& run) { return run.course.trials; });
  report.falls = spread_of(report.runs, [](const LearnRun& run) { return run.course.falls; });
  report.frozen_success =
      spread_of(report.runs, [](const LearnRun& run) { return run.frozen.crossed; });
}

}  // namespace

BipedModel biped_model_for(const LearnOptions& options) {
  BipedFaults faults;
  for (const std::string& fault : options.faults) add_fault(fault, faults);
  return BipedModel(options.body.empty() ? BipedParameters() : load_biped(options.body),
                    load_terrain(options.terrain), faults);
}

bool is_biped(const LearnOptions& options) { return folded(options.robot.name_or_path) == "biped"; }

LearnReport learn_biped(const LearnOptions& options) {
  if (!options.gait.empty() || !options.robot.damage.empty() || options.seconds || options.starts ||
      options.generations)
    throw InputError(
        "--gait, --damage, --seconds, --starts and --generations are not for the biped; leave them "
        "out");
  require_within("runs", options.runs, 1, kMaxRuns);
  require_within("trials", options.trials.value_or(1), 1, kMaxTrials);

  const BipedModel model = biped_model_for(options);
  std::optional<Learner> earlier;
  if (!options.from.empty()) earlier = resumed(options, model.parameters());
  LongRun work(options, "biped", {"learner.json", "policy.json", "trials.csv"},
               packed(biped_text(model.parameters()), model.terrain().points(), options.faults,
                      options.method, options.trials, options.runs, options.from.string()));

  LearnReport report;
  // The first run's seed, which its learner.json holds, so a resumed run has the same starts.
  const std::uint64_t evaluation_seed =
      earlier ? earlier->options().seed : run_seed(options.seed, 0);
  report.seed = earlier ? evaluation_seed : options.seed;
  const BipedRunSetup setup{model, options.trials, evaluation_seed, options.runs > 1};
  const Finished best = run_all(options, setup, std::move(earlier), work, report);
  summarise(report);

  BipedPlant plant(model);
  report.method = best.learner.options().method;
  report.terrain = options.terrain;
  report.faults = options.faults;
  report.trial_steps = plant.step_limit();
  report.saved_run = best.index;
  for (const double multiple : kGainMultiples) {
    report.constant_gains.push_back(examine_constant(multiple, plant, evaluation_seed));
  }
  const auto linear = std::ranges::find(report.constant_gains, 1.0, &ConstantGain::multiple);
  for (LearnRun& run : report.runs) run.base_success = linear->examination.crossed;
  const Policy& policy = best.policy;
  const Controller known = constant_gain(model.parameters());
  report.before = first_fresh_motion({policy.inputs, policy.actions, KnownOnly{}}, known, plant,
                                     evaluation_seed);
  report.after = first_fresh_motion(policy, known, plant, evaluation_seed);
  OutputFolder& folder = work.folder();
  if (!folder.saves()) return report;
  folder.save("learner.json", learner_text(best.learner));
  report.file = folder.save("policy.json", policy_text(best.policy));
  folder.save("trials.csv", trials_csv(report.runs));
  report.page = save_page(learn_page(options, report, model), folder);
  // A lone run is resumed from its learner.json.
  work.finish(report.interrupted && options.runs > 1);
  return report;
}

}  // namespace regait
