#include "regait/tasks/gait_search.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "body/from_robot.hpp"
#include "physics/motion_search.hpp"
#include "physics/scene.hpp"
#include "physics/stride_space.hpp"
#include "regait/core/cma.hpp"
#include "regait/core/error.hpp"
#include "regait/core/version.hpp"
#include "regait/kinematic/model.hpp"
#include "regait/search/cyclic_search.hpp"
#include "tasks/gait_origin.hpp"

namespace regait {

struct GaitSearch::State {
  GaitSearchOptions options;
  Robot robot;
  std::string robot_digest = compute_robot_digest(robot);
  std::vector<SavedGait> asked = {};
  std::optional<SavedGait> best = {};
  double best_fitness = 0;
  int generations = 0;

  std::unique_ptr<Stepper> stepper = {};
  std::optional<CyclicSearch> cyclic = {};

  std::optional<Body> body = {};
  std::optional<StrideSpace> space = {};  ///< about the best of the first generation
  std::optional<Cma> cma = {};

  [[nodiscard]] SavedGait blank() const {
    return {.legs = leg_names(robot),
            .cycle = {},
            .origin = {.version = std::string(version()),
                       .robot = options.robot.name_or_path,
                       .damage = robot.damage,
                       .method = cyclic ? "paper" : "best",
                       .pace = to_string(options.pace),
                       .seed = options.seed,
                       .generations = generations,
                       .robot_digest = robot_digest}};
  }

  [[nodiscard]] std::vector<Stride> next_strides() {
    if (!cma) return seed_strides(*body, {});
    std::vector<Stride> strides;
    for (const std::vector<double>& point : cma->ask()) strides.push_back(space->at(point));
    return strides;
  }
};

GaitSearch::GaitSearch(const GaitSearchOptions& options)
    : state_(std::make_unique<State>(State{options, load_chosen(options.robot)})) {
  State& s = *state_;
  if (options.method == GaitMethod::kBest) {
    s.body = body_to_search(s.robot);
    return;
  }
  if (options.motion != Direction::kForward)
    throw InputError("the paper's method only walks forward; leave out the motion or the method");
  s.stepper = KinematicModel(s.robot).stepper();
  s.cyclic.emplace(
      CyclicOptions{.legs = static_cast<int>(s.robot.legs.size()), .seed = options.seed},
      *s.stepper);
}

GaitSearch::GaitSearch(GaitSearch&&) noexcept = default;
GaitSearch& GaitSearch::operator=(GaitSearch&&) noexcept = default;
GaitSearch::~GaitSearch() = default;

const std::vector<SavedGait>& GaitSearch::ask() {
  State& s = *state_;
  if (!s.asked.empty()) return s.asked;
  if (s.cyclic) {
    for (const ActivationCycle& cycle : s.cyclic->ask())
      s.asked.emplace_back(s.blank()).cycle = cycle;
    return s.asked;
  }
  for (const Stride& stride : s.next_strides()) {
    s.asked.emplace_back(s.blank()).frames = {
        joint_names(s.robot),
        s.body->stand(),
        {motion_for(*s.body, stride, s.options.motion, s.options.pace)}};
  }
  return s.asked;
}

void GaitSearch::tell(std::span<const double> fitness) {
  State& s = *state_;
  if (s.asked.empty()) throw InputError("tell() has no gaits to judge; call ask() first");
  if (fitness.size() != s.asked.size()) {
    throw InputError(fmt::format("tell() has {} numbers; give one for each of the {} gaits",
                                 fitness.size(), s.asked.size()));
  }
  std::vector<double> scores;
  std::ranges::copy_if(fitness, std::back_inserter(scores),
                       [](double each) { return !std::isnan(each); });
  if (scores.empty() || std::ranges::any_of(scores, [](double each) { return std::isinf(each); }))
    throw InputError(
        "give finite fitnesses, with NaN for a gait that was not tried, but not for all");
  const auto [worst, top] = std::ranges::minmax(scores);
  const std::size_t winner = std::ranges::find(fitness, top) - fitness.begin();
  scores.assign(fitness.begin(), fitness.end());
  std::ranges::replace_if(scores, [](double each) { return std::isnan(each); }, worst);
  if (!s.best || top > s.best_fitness)
    std::tie(s.best, s.best_fitness) = std::pair(s.asked[winner], top);

  if (s.cyclic) {
    s.cyclic->tell(scores);
  } else if (s.cma) {
    s.cma->tell(scores);
  } else {
    s.space.emplace(*s.body, s.best->frames->motions.front().stride);
    s.cma.emplace(std::vector<double>(s.space->size()), MotionRequest().first_step,
                  kMotionsAGeneration, Random(s.options.seed, Stream::kRefinement));
  }
  s.asked.clear();
  ++s.generations;
}

const SavedGait& GaitSearch::best() const {
  if (!state_->best) throw InputError("there is no best gait yet; call ask() and tell() first");
  return *state_->best;
}

double GaitSearch::best_fitness() const { return state_->best ? state_->best_fitness : NAN; }

}  // namespace regait
