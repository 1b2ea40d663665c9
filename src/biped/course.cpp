#include "regait/biped/course.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "hybrid/rule.hpp"
#include "regait/core/random.hpp"

namespace regait {
namespace {

constexpr int kSuccessesInARow = 3;

KnownShare share_of(const TrialStep& step) { return {step.action == kKnownController ? 1 : 0, 1}; }

bool succeeded(const TrialResult& result, SuccessRule rule) {
  return rule == SuccessRule::kCross ? result.crossed : !result.fell;
}

TrialResult played_again(const Trial& trial, const LearnerOptions& options, BipedPlant& plant,
                         std::uint64_t seed) {
  Feedback feedback{plant.reset(seed)};
  std::size_t played = 0;
  for (const TrialStep& step : trial.steps) {
    if (feedback.ending || feedback.observation != step.observation) break;
    feedback = plant.step(control_of(step, options));
    ++played;
  }
  if (played == trial.steps.size() && feedback.ending == trial.ending)
    return result_of(trial, plant);
  const bool fell =
      trial.ending == Ending::kTerminated && std::ssize(trial.steps) < plant.step_limit();
  return {.steps = static_cast<int>(trial.steps.size()) - (fell ? 1 : 0),
          .fell = fell,
          .elsewhere = true};
}

}  // namespace

TrialResult result_of(const Trial& trial, const BipedPlant& plant) {
  TrialResult result{.steps = plant.steps(),
                     .distance_m = plant.footprints_m().back(),
                     .fell = !plant.stayed_up(),
                     .crossed = plant.crossed()};
  const Terrain& terrain = plant.model().terrain();
  for (std::size_t step = 0; step < trial.steps.size(); ++step) {
    const double x_m = plant.footprints_m()[step];
    const bool sloping = x_m > terrain.begin_m() && x_m < terrain.end_m();
    (sloping ? result.on_slope : result.on_flat) += share_of(trial.steps[step]);
  }
  return result;
}

void Course::add(TrialResult result, SuccessRule rule, const Learner& learner,
                 std::size_t trial_index) {
  result.is_comparison =
      learner.get_trial_plan(trial_index).purpose == TrialPurpose::kCompareBase &&
      known_acted_alone(learner.trials()[trial_index]);
  results.push_back(result);
  if (solved) return;
  ++trials;
  falls += result.fell ? 1 : 0;
  auto latest = results | std::views::reverse |
                std::views::filter(std::not_fn(&TrialResult::is_comparison)) |
                std::views::take(kSuccessesInARow);
  const auto success_count =
      std::ranges::count_if(latest, [&](const TrialResult& each) { return succeeded(each, rule); });
  solved = success_count == kSuccessesInARow &&
           (rule == SuccessRule::kStayUp ||
            learner.get_trial_plan(trial_index + 1).purpose == TrialPurpose::kSearch);
}

Course train_biped(Learner& learner, BipedPlant& plant, SuccessRule rule,
                   const std::function<bool(const Course&)>& go_on) {
  Course course;
  const auto add_result = [&](const TrialResult& result) {
    course.add(result, rule, learner, course.results.size());
  };
  for (const Trial& trial : learner.trials()) {
    // A trial that the caller seeded may have had a new seed where the plan repeats one.
    const int index = static_cast<int>(course.results.size());
    std::uint64_t seed = learner.get_trial_plan(index).seed;
    if (plant.reset(seed) != trial.steps.front().observation)
      seed = run_seed(learner.options().seed, index);
    add_result(played_again(trial, learner.options(), plant, seed));
  }
  if (!course.results.empty() && course.results.back().elsewhere) learner.reset_validation();
  while (go_on(course)) add_result(result_of(run_trial(learner, plant), plant));
  return course;
}

std::uint64_t get_held_out_seed(std::uint64_t seed, StartSet set, int start_index) {
  constexpr int kSelectionOffset = 1 << 20;
  return run_seed(seed, -1 - start_index - (set == StartSet::kSelection ? kSelectionOffset : 0));
}

Examination examine(const Policy& policy, const Controller& known, BipedPlant& plant,
                    std::uint64_t seed, StartSet set) {
  Examination sum;
  std::vector<TrialResult> results;
  for (int start = 0; start < kFreshStarts; ++start) {
    const Trial trial = run_trial(policy, known, plant, get_held_out_seed(seed, set, start));
    const TrialResult& result = results.emplace_back(result_of(trial, plant));
    sum.on_flat += result.on_flat;
    sum.on_slope += result.on_slope;
    for (std::size_t step = 0; step < trial.steps.size(); ++step)
      sum.along[static_cast<int>(std::floor(plant.footprints_m()[step] / kStretchM))] +=
          share_of(trial.steps[step]);
  }
  sum.stayed_up = spread_of(results, std::not_fn(&TrialResult::fell)).mean;
  sum.crossed = spread_of(results, &TrialResult::crossed).mean;
  sum.steps = spread_of(results, &TrialResult::steps);
  sum.distance_m = spread_of(results, &TrialResult::distance_m);
  sum.mean_steps = sum.steps.mean;
  sum.mean_distance_m = sum.distance_m.mean;
  return sum;
}

void finish_motion(const Trial& trial, const BipedPlant& plant, BipedMotion& motion) {
  motion.result = result_of(trial, plant);
  for (const TrialStep& step : trial.steps) motion.actions.push_back(step.action);
}

BipedMotion first_fresh_motion(const Policy& policy, const Controller& known, BipedPlant plant,
                               std::uint64_t seed) {
  BipedMotion motion;
  plant.record_into(&motion.samples);
  finish_motion(run_trial(policy, known, plant, get_held_out_seed(seed, StartSet::kReport, 0)),
                plant, motion);
  return motion;
}

ConstantGain examine_constant(double multiple, BipedPlant& plant, std::uint64_t seed) {
  const BipedParameters& parameters = plant.model().parameters();
  const LearnerOptions options = biped_learner_options(parameters, LearningMethod::kBest);
  return {multiple, examine({options.inputs, options.actions, KnownOnly{}},
                            constant_gain(parameters, multiple), plant, seed)};
}

}  // namespace regait
