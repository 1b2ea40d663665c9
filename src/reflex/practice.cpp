#include "reflex/practice.hpp"

#include "reflex/packing.hpp"
#include "reflex/route.hpp"

namespace regait {
namespace {

constexpr int kPracticeWalks = 144;
constexpr int kPracticeCycles = 40;

constexpr double kSmallest = 1.1;
constexpr double kLargest = 1.7;
constexpr double kSteepestPracticeRad = 0.54;

constexpr double kKeepFamily = 0.75;
constexpr double kSteerAtRandom = 0.35;
constexpr double kSteerBackDeg = 12;
constexpr double kAstrayDeg = 45;
constexpr double kPractisedFallReward = -1;
constexpr double kNominalShare = 0.3;
constexpr double kLevelCyclesBefore = 7;

int next_loop(const CycleCues& latest, Random& random) {
  int family = latest.loop / kSteerings;
  if (!random.chance(kKeepFamily)) family = random.chance(0.25) ? 0 : random.below(3);
  int steering = random.chance(kSteerAtRandom) ? random.between(1, 2) : 0;
  if (std::abs(latest.heading_deg) > kSteerBackDeg && random.chance(0.6))
    steering = latest.heading_deg < 0 ? 1 : 2;
  return family * kSteerings + steering;
}

PracticeWalk practice_walk(const Subject& subject, const Repertoire& repertoire, Obstacle kind,
                           double limit, Random random) {
  const Variation robot =
      random.chance(kNominalShare) ? Variation() : variations(1, random).front();
  double size = limit * random.uniform(kSmallest, kLargest);
  if (kind == Obstacle::kRamp)
    size = std::min({size, kSteepestPracticeRad, 0.9 * std::atan(robot.friction)});
  const Terrain terrain = obstacle_of(kind, size, 6 * subject.cycle_m(), subject, random);
  const Simulator simulator(subject.body, Fidelity::kMedium, terrain);
  Walker walker(simulator, repertoire,
                start_before_obstacle(subject, robot, kLevelCyclesBefore, random));
  const double finish_m = terrain.end_m() + subject.rear_m + 6 * subject.cycle_m();
  PracticeWalk walk{{walker.latest()}};
  while (std::ssize(walk) <= kPracticeCycles && walker.position_m().x() < finish_m &&
         !walker.fell()) {
    const double from_m = walker.position_m().x();
    const double headway_share = walk_a_cycle(walker, subject, next_loop(walker.latest(), random));
    walk.push_back({walker.latest(), is_uneven(terrain, subject, from_m, walker.position_m().x()),
                    headway_share, walker.fell()});
  }
  // Which way is straight changes nothing else, so a walk can also teach how to get back to it.
  const double astray_deg = random.coin() ? random.uniform(-kAstrayDeg, kAstrayDeg) : 0;
  for (PractisedCycle& cycle : walk) cycle.seen.heading_deg += astray_deg;
  return walk;
}

}  // namespace

std::vector<PracticeWalk> practise(const Subject& subject, const Repertoire& repertoire,
                                   const Alternatives& alternatives, Crew& crew) {
  std::vector<PracticeWalk> walks = crew.map(kPracticeWalks, [&](int index) {
    const std::size_t kind = index % kObstacles.size();
    return practice_walk(subject, repertoire, kObstacles[kind], alternatives.limits[kind],
                         Random(0, Stream::kPractice, index));
  });
  std::erase_if(walks, [](const PracticeWalk& walk) { return walk.size() < 2; });
  return walks;
}

std::vector<Trial> for_holding_a_heading(std::span<const Trial> practice) {
  constexpr double kNearDeg = 18;
  std::vector<Trial> stretches;
  for (const Trial& trial : practice) {
    for (const TrialStep& step : trial.steps) {
      const Observation& after = observation_after(step, trial);
      if (std::max(step.observation[kTroubleInput], after[kTroubleInput]) > 0 ||
          std::abs(step.observation[kHeadingInput]) > kNearDeg)
        continue;
      stretches.push_back({{step}, after, Ending::kAbandoned});
      stretches.back().steps[0].reward -= holding_cost(after);
    }
  }
  return stretches;
}

Trial trial_of(const PracticeWalk& walk, const ReflexLoops& loops) {
  Observer observer(loops);
  Trial trial{{}, observer.observe(walk.front().seen), Ending::kAbandoned};
  for (const PractisedCycle& cycle : std::span(walk).subspan(1)) {
    trial.steps.push_back(
        {trial.last_observation, cycle.seen.loop - 1, control_of_loop(0),
         cycle.fell ? kPractisedFallReward : reward_for(cycle.headway_share, cycle.seen)});
    if (!cycle.fell) trial.last_observation = observer.observe(cycle.seen);
  }
  return trial;
}

}  // namespace regait
