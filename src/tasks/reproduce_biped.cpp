#include "regait/tasks/reproduce_biped.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>

#include "biped/packing.hpp"
#include "regait/core/error.hpp"
#include "regait/core/random.hpp"
#include "tasks/long_run.hpp"
#include "tasks/pages.hpp"

namespace regait {
namespace {

using Part = BipedStudy::Part;

std::vector<BipedStudy> planned_studies() {
  std::vector<BipedStudy> studies;
  const auto add = [&](Part part, std::string name, LearningMethod method) -> BipedStudy& {
    return studies.emplace_back(
        BipedStudy{part, std::move(name), biped_learner_options({}, method)});
  };
  add(Part::kFigure4, "plain Sarsa", LearningMethod::kSarsa).paper_trials = 800;
  add(Part::kFigure4, "HME", LearningMethod::kHme);
  add(Part::kFigure4, "hybrid", LearningMethod::kHybrid).paper_trials = 190;
  add(Part::kFigure4, "two-step", LearningMethod::kTwoStep).paper_trials = 50;
  add(Part::kFigure4, "regait's default", LearningMethod::kBest);
  for (const LearningMethod method : {LearningMethod::kHybrid, LearningMethod::kTwoStep}) {
    for (const double weight : {-0.03, -0.02, -0.01, -0.005, -0.002, 0.0, 0.01, 0.03}) {
      add(Part::kFigure6, to_string(method), method).learner.paper.initial_selection_weight =
          weight;
    }
  }
  add(Part::kTwoStepGain, "first step of 10 trials", LearningMethod::kTwoStep)
      .learner.paper.first_step_trials = 10;
  for (const int sweeps : {3, 10, 30}) {
    add(Part::kTwoStepGain, fmt::format("3 trials, {} sweeps each", sweeps),
        LearningMethod::kTwoStep)
        .learner.paper.first_step_sweeps = sweeps;
  }
  return studies;
}

BipedPlant slope_plant() { return BipedPlant(BipedModel({}, Terrain::slope())); }

/// `last_motion`, if given, is left holding the last trial.
Course run_course(LearnerOptions options, std::uint64_t seed, BipedMotion* last_motion) {
  options.seed = seed;
  Learner learner(options, constant_gain({}));
  BipedPlant plant = slope_plant();
  if (last_motion != nullptr) plant.record_into(&last_motion->samples);
  const int limit = get_trial_limit(options.method);
  Course course = train_biped(learner, plant, SuccessRule::kStayUp, [&](const Course& so_far) {
    return !so_far.solved && so_far.trials < limit;
  });
  if (last_motion != nullptr) finish_motion(learner.trials().back(), plant, *last_motion);
  return course;
}

BipedMotion linear_motion(std::uint64_t seed) {
  BipedMotion motion;
  BipedPlant plant = slope_plant();
  plant.record_into(&motion.samples);
  Learner untrained(biped_learner_options({}, LearningMethod::kBest), constant_gain({}));
  finish_motion(run_trial(untrained, plant, seed), plant, motion);
  return motion;
}

/// What a study needs of one course, which may be thousands of trials long.
struct Digest {
  Course last_three;
  std::vector<std::uint8_t> steps;
};
REGAIT_PACKS(Digest, last_three, steps)

Digest digest_of(Course course) {
  Digest digest;
  for (const TrialResult& result : course.results) digest.steps.push_back(result.steps);
  course.results = std::vector(course.results.end() - 3, course.results.end());
  digest.last_three = std::move(course);
  return digest;
}

void summarise(const std::vector<Digest>& runs, BipedStudy& study) {
  std::vector<double> trials;
  std::vector<double> falls;
  for (const auto& [course, steps] : runs) {
    trials.push_back(course.trials);
    falls.push_back(course.falls);
    study.solved_runs += course.solved ? 1 : 0;
    study.crossing_runs += course.results.back().crossed ? 1 : 0;
    for (const TrialResult& result : course.results) {
      study.on_flat += result.on_flat;
      study.on_slope += result.on_slope;
    }
  }
  study.trials = spread_of(trials);
  study.falls = spread_of(falls);
  for (std::size_t trial = 0; trial < static_cast<std::size_t>(std::ranges::max(trials)); ++trial) {
    study.steps.push_back(spread_of(
        runs, [&](const Digest& run) { return run.steps[std::min(trial, run.steps.size() - 1)]; }));
    study.mean_steps.push_back(study.steps.back().mean);
    if (!study.trials_to_70_steps && study.mean_steps.back() > 70)
      study.trials_to_70_steps = trial + 1;
  }
}

std::string motion_csv(const BipedMotion& motion) {
  std::string csv = "time_s,stance_roll_rate_deg_s,tip_height_m,foot_x_m\n";
  for (const auto& [state, tip_height_m] : motion.samples) {
    csv += fmt::format("{:.4f},{:.3f},{:.5f},{:.4f}\n", state.time_s,
                       state.rate_rad_s[kStanceRoll] * 180 / std::numbers::pi, tip_height_m,
                       state.foot_x_m);
  }
  return csv;
}

std::string curves_csv(const std::vector<BipedStudy>& studies) {
  std::string csv = "learner,trial,mean_steps\n";
  for (const BipedStudy& study : studies) {
    for (std::size_t trial = 0; study.part == Part::kFigure4 && trial < study.mean_steps.size();
         ++trial) {
      csv += fmt::format("{},{},{:.2f}\n", study.name, trial + 1, study.mean_steps[trial]);
    }
  }
  return csv;
}

std::string weights_csv(const std::vector<BipedStudy>& studies) {
  std::string csv = "learner,initial_weight,learning_rate,linear_share_flat,linear_share_slope\n";
  for (const BipedStudy& study : studies) {
    if (study.part != Part::kFigure6) continue;
    csv += fmt::format("{},{},{:.5f},{:.3f},{:.3f}\n", study.name,
                       study.learner.paper.initial_selection_weight, study.learning_rate(),
                       study.on_flat.share(), study.on_slope.share());
  }
  return csv;
}

}  // namespace

BipedReport reproduce_biped(const ReproduceOptions& options) {
  require_within("runs", options.runs, 1, kMaxRuns);
  LongRun work(options, "biped-paper", {"figure2.csv", "figure4.csv", "figure5.csv", "figure6.csv"},
               packed(options.runs));
  BipedReport report;
  report.seed = options.seed;
  report.studies = planned_studies();
  // Every learner gets the same starts in a run, which pairs the comparisons.
  auto runs = work.crew().map_until_stopped(options.runs, "run", [&](int run) {
    std::pair<std::vector<Digest>, BipedMotion> result;
    for (const BipedStudy& study : report.studies) {
      const bool shown = run == 0 && study.part == Part::kFigure4 &&
                         study.learner.method == LearningMethod::kTwoStep;
      result.first.push_back(digest_of(run_course(study.learner, run_seed(options.seed, run),
                                                  shown ? &result.second : nullptr)));
    }
    return result;
  });
  report.runs = static_cast<int>(runs.size());
  report.interrupted = report.runs < options.runs;
  report.trained = runs.front().second;
  for (std::size_t index = 0; index < report.studies.size(); ++index) {
    std::vector<Digest> digests;
    digests.reserve(runs.size());
    for (auto& run : runs) digests.push_back(std::move(run.first[index]));
    summarise(digests, report.studies[index]);
  }
  report.linear = linear_motion(options.seed);
  BipedPlant plant = slope_plant();
  for (const double multiple : kGainMultiples) {
    report.constant_gains.push_back(examine_constant(multiple, plant, options.seed));
  }
  OutputFolder& folder = work.folder();
  folder.save("figure2.csv", motion_csv(report.linear));
  folder.save("figure4.csv", curves_csv(report.studies));
  folder.save("figure5.csv", motion_csv(report.trained));
  report.folder = folder.save("figure6.csv", weights_csv(report.studies)).parent_path();
  if (folder.saves()) report.page = save_page(biped_page(options, report), folder);
  work.finish(report.interrupted);
  return report;
}

}  // namespace regait
