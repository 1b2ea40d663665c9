#include "reflex/ground.hpp"

#include <algorithm>

#include "body/kinematics.hpp"
#include "regait/core/error.hpp"

namespace regait {
namespace {

constexpr double kEdgeM = 1e-3;
constexpr double kAttemptS = 4.5;
constexpr double kHalfTurnRad = 0.6;  ///< halves the headway
constexpr double kHeavyLoadShare = 0.6;

constexpr double kStalledShare = 0.45;
constexpr int kHalvings = 6;
constexpr int kAttemptsAtASize = 3;

}  // namespace

Subject::Subject(Body given, const Motion& gait, Pace given_pace)
    : body(std::move(given)), motion(gait), pace(given_pace) {
  require_within("the number of frames in the gait's loop", static_cast<double>(motion.loop.size()),
                 2 * REGAIT_LEAD_FRAMES, 500);
  for (const Limb& limb : body.limbs) {
    front_m = std::max(front_m, standing_foot(limb).x());
    rear_m = std::max(rear_m, -standing_foot(limb).x());
  }
  // Cycle by cycle, so that a gait which veers is not taken for a slow one.
  const Simulator level(body, Fidelity::kFine);
  const Repertoire repertoire = alone();
  Walker walker(level, repertoire, {});
  const double began_s = walker.time_s();
  double path_m = 0;
  while (!walker.fell() && walker.time_s() < began_s + kRolloutS) {
    const Vec3 from_m = walker.position_m();
    walker.walk(0);
    path_m += (walker.position_m() - from_m)
                  .dot(Vec3(std::cos(walker.turn_rad()), std::sin(walker.turn_rad()), 0));
  }
  speed_m_s = path_m / (walker.time_s() - began_s);
  if (walker.fell() || !(speed_m_s > 0.02 * body.leg_length_m())) {
    throw RunError(
        "the gait does not walk on the level with this robot; first make one that does, with "
        "'gait --model physics' and any --damage");
  }
}

Terrain obstacle_of(Obstacle kind, double size, double length_m, const Subject& subject,
                    Random& random) {
  const double height_m = size * subject.body.leg_length_m();
  if (kind == Obstacle::kRamp) return Terrain({{kEdgeM, 0}, {length_m, length_m * std::tan(size)}});
  if (kind == Obstacle::kStep) return Terrain({{kEdgeM, 0}, {kEdgeM, height_m}});
  std::vector<TerrainPoint> points{{kEdgeM, 0}};
  while (points.back().x_m < length_m) {
    const double x_m = points.back().x_m + random.uniform(0.07, 0.14);
    points.push_back({x_m, x_m < length_m ? height_m * random.uniform(-0.5, 0.5) : 0});
  }
  return Terrain(points);
}

WalkerStart start_before_obstacle(const Subject& subject, const Variation& robot, double cycles,
                                  Random& random) {
  const double x_m = -subject.front_m - subject.cycle_m() * (cycles + random.unit());
  const double heading_rad = random.uniform(-5, 5) * kDegreeRad;
  return {robot, x_m, heading_rad, random.bits()};
}

double headway(const Simulator& simulator, const Subject& subject, const std::vector<Frame>& loop,
               const WalkerStart& start) {
  Repertoire repertoire = subject.alone();
  repertoire.loops.push_back({"", loop});
  Walker walker(simulator, repertoire, start);
  const double began_s = walker.time_s();
  const double began_m = walker.position_m().x();
  while (!walker.fell() && walker.time_s() < began_s + kAttemptS) walker.walk(1);
  if (walker.fell()) return -0.5;
  const double share =
      (walker.position_m().x() - began_m) / (walker.time_s() - began_s) / subject.speed_m_s;
  const double turn = walker.turn_rad() / kHalfTurnRad;
  const Outcome outcome = walker.finish();
  const double strain = outcome.conduct.colliding + outcome.conduct.at_limit +
                        outcome.conduct.dragging / 2 +
                        std::max(0.0, std::ranges::max(outcome.rms_loads) - kHeavyLoadShare);
  return (share > 0 ? share / (1 + turn * turn) : share) - strain;
}

std::array<double, kObstacles.size()> limits_of(const Subject& subject) {
  std::array<double, kObstacles.size()> limits{};
  for (const Obstacle kind : kObstacles) {
    double low = 0;
    double high = kind == Obstacle::kRough ? 1 : 0.65;
    for (int halving = 0; halving < kHalvings; ++halving) {
      const double size = (low + high) / 2;
      Random random(0, Stream::kTerrain, 1);
      double sum = 0;
      for (int attempt = 0; attempt < kAttemptsAtASize; ++attempt) {
        const Simulator simulator(subject.body, Fidelity::kMedium,
                                  obstacle_of(kind, size, 12 * subject.cycle_m(), subject, random));
        sum += headway(simulator, subject, subject.motion.loop,
                       start_before_obstacle(subject, {}, 1, random));
      }
      (sum < kStalledShare * kAttemptsAtASize ? high : low) = size;
    }
    limits[static_cast<int>(kind)] = (low + high) / 2;
  }
  return limits;
}

}  // namespace regait
