#include "reflex/route.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "physics/scene.hpp"
#include "reflex/alternatives.hpp"

namespace regait {
namespace {

/// Before and after the obstacle, in cycles of the gait.
constexpr double kLevelCycles = 7;

// The time allowed, as multiples of what the gait would need on the level.
constexpr double kTimeOnTheLevel = 1.3;
constexpr double kTimeOnTheObstacle = 3;
constexpr double kSpareCycles = 6;

constexpr double kLevelRouteS = 30;
constexpr double kLongestRouteS = 600;
constexpr double kMostTerrainPoints = 500;

constexpr double kHeldHeadingDeg = 10;
constexpr double kHoldingCost = 0.15;  ///< for each degree

/// A cycle shows its own worth, and looking further ahead adds more noise than foresight.
constexpr double kReflexDiscount = 0.3;

/// Below what going on could ever cost, so that the learner takes it for a failure.
constexpr double kFailureReward = -4;
constexpr double kFailureInWorstSteps = 1.01 / (1 - kReflexDiscount);

constexpr double kStartScatterDeg = 5;

// An alternative earns no more than this, so that the gait keeps the level.
constexpr double kMostOfAnAlternative = 0.5;

constexpr double kFreeHeadingDeg = 6;
constexpr double kHeadingCost = 0.04;
constexpr double kDearestHeadingDeg = 40;

Terrain checked(Terrain terrain) {
  require_within("the number of points where the terrain changes",
                 static_cast<double>(terrain.points().size()), 0, kMostTerrainPoints);
  if (terrain.begin_m() < 0) {
    throw InputError(
        fmt::format("the terrain changes height from x = {} m, and a robot starts on the level; "
                    "keep it level up to x = 0",
                    terrain.begin_m()));
  }
  return terrain;
}

}  // namespace

Route::Route(const Subject& subject, const Terrain& given, std::optional<double> seconds)
    : terrain(checked(given)), simulator(subject.body, Fidelity::kFine, terrain) {
  const double level_m = kLevelCycles * subject.cycle_m();
  if (!is_level()) start_m = terrain.begin_m() - subject.front_m - level_m;
  finish_m = terrain.end_m() + subject.rear_m + level_m;
  const double allowed_m = kTimeOnTheLevel * 2 * level_m + kSpareCycles * subject.cycle_m() +
                           kTimeOnTheObstacle * (finish_m - start_m - 2 * level_m);
  limit_s = seconds.value_or(is_level() ? kLevelRouteS : allowed_m / subject.speed_m_s);
  require_within("the time allowed for the route, in seconds,", limit_s, 1, kLongestRouteS);
}

bool is_uneven(const Terrain& terrain, const Subject& subject, double from_m, double to_m) {
  const double margin_m = 0.2 * subject.body.leg_length_m();
  const double back_m = std::min(from_m, to_m) - subject.rear_m - margin_m;
  const double ahead_m = std::max(from_m, to_m) + subject.front_m + margin_m;
  const auto& points = terrain.points();
  return std::ranges::adjacent_find(points, [&](const TerrainPoint& one, const TerrainPoint& next) {
           return one.height_m != next.height_m && one.x_m <= ahead_m && next.x_m >= back_m;
         }) != points.end();
}

double walk_a_cycle(Walker& walker, const Subject& subject, int loop) {
  const double began_m = walker.position_m().x();
  const double began_s = walker.time_s();
  walker.walk(loop);
  return (walker.position_m().x() - began_m) / (walker.time_s() - began_s) / subject.speed_m_s;
}

double reward_for(double headway_share, const CycleCues& seen) {
  const double most = seen.loop == 0 ? 1 : kMostOfAnAlternative;
  const double off_deg =
      std::clamp(std::abs(seen.heading_deg) - kFreeHeadingDeg, 0.0, kDearestHeadingDeg);
  return std::clamp(headway_share, -0.5, most) - kHeadingCost * off_deg;
}

double holding_cost(const Observation& after) {
  return kHoldingCost * std::min(std::abs(after[kHeadingInput]), 2 * kHeldHeadingDeg);
}

RoutePlant::RoutePlant(const Route& route, const Subject& subject, const Repertoire& repertoire,
                       Build build, Recording* recording)
    : route_(route),
      subject_(subject),
      repertoire_(repertoire),
      build_(build),
      recording_(recording) {}

Observation RoutePlant::reset(std::uint64_t seed) {
  Random random(seed, Stream::kPlant);
  WalkerStart start{.seed = seed};
  start.x_m = route_.start_m - random.uniform(0, subject_.cycle_m());
  start.heading_rad = random.uniform(-kStartScatterDeg, kStartScatterDeg) * kDegreeRad;
  if (build_ == Build::kAsBuilt) start.robot = variations(1, random).front();
  walker_.emplace(route_.simulator, repertoire_, start, recording_);
  observer_.emplace(repertoire_.loops);
  crossing_ = {};
  worst_reward_ = 0;
  return observer_->observe(walker_->latest());
}

Feedback RoutePlant::step(const Control& control) {
  WalkedCycle cycle{walker_->time_s(), walker_->position_m().x()};
  while (cycle.loop + 1 < kLoops && control_of_loop(cycle.loop) != control) ++cycle.loop;
  const double headway_share = walker_->fell() ? 0 : walk_a_cycle(*walker_, subject_, cycle.loop);
  const Observation seen = observer_->observe(walker_->latest());
  const double earned =
      reward_for(headway_share, walker_->latest()) - (route_.is_level() ? holding_cost(seen) : 0);
  worst_reward_ = std::min(worst_reward_, earned);
  const double reward = as_costs_ ? (earned - 1) / 10 : earned;
  const Vec3 place_m = walker_->position_m();
  cycle.uneven = is_uneven(route_.terrain, subject_, cycle.x_m, place_m.x());
  cycle.headway_m = place_m.x() - cycle.x_m;
  cycle.duration_s = walker_->time_s() - cycle.time_s;
  cycle.turn_deg = walker_->turn_rad() / kDegreeRad;
  crossing_.cycles.push_back(cycle);
  crossing_.fell = walker_->fell();
  crossing_.time_s = walker_->time_s();
  crossing_.distance_m = place_m.x();
  crossing_.widest_turn_deg = std::max(crossing_.widest_turn_deg, std::abs(cycle.turn_deg));

  const bool late = crossing_.time_s >= route_.limit_s;
  if (route_.is_level()) {
    crossing_.through = late && !crossing_.fell && crossing_.widest_turn_deg <= kHeldHeadingDeg;
  } else if (!crossing_.fell && place_m.x() >= route_.finish_m) {
    crossing_.time_s -= cycle.duration_s * (place_m.x() - route_.finish_m) / cycle.headway_m;
    crossing_.through = crossing_.time_s <= route_.limit_s;
  }
  if (crossing_.through) return {seen, reward, Ending::kTruncated};
  const bool strayed = !route_.is_level() && std::abs(place_m.y()) > kTerrainHalfWidthM - 1;
  if (late || strayed || crossing_.fell)
    return {seen, as_costs_ ? -1 : std::min(kFailureReward, kFailureInWorstSteps * worst_reward_),
            Ending::kTerminated};
  return {seen, reward};
}

LearnerOptions reflex_learner_options(LearningMethod method, std::uint64_t seed) {
  LearnerOptions options{.inputs = REGAIT_SENSES,
                         .actions = {},
                         .method = method,
                         .seed = seed,
                         .steps = StepSize::kLeaps,
                         .discount = kReflexDiscount};
  // Plain Sarsa never calls the known controller, so it needs the gait as an action.
  for (int loop = method == LearningMethod::kSarsa ? 0 : 1; loop < kLoops; ++loop)
    options.actions.push_back(control_of_loop(loop));
  if (method != LearningMethod::kBest) options.paper.ranges = {{-4, 8}, {-15, 35}, {-45, 45}};
  return options;
}

Controller always(int loop) {
  return [control = control_of_loop(loop)](const Observation& /*observation*/) { return control; };
}

}  // namespace regait
