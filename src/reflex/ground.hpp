#pragma once

#include "reflex/walker.hpp"
#include "regait/gait/pace.hpp"

/// Ground to prepare on. None of it depends on the route that is to be walked.
namespace regait {

enum class Obstacle { kRamp, kStep, kRough };
inline constexpr std::array kObstacles{Obstacle::kRamp, Obstacle::kStep, Obstacle::kRough};

/// A body and its gait, with the measures that ground is scaled by.
struct Subject {
  Subject(Body given, const Motion& gait, Pace given_pace);

  Body body;
  Motion motion;
  Pace pace;
  double speed_m_s = 0;  ///< on the level
  double front_m = 0;    ///< how far ahead of the trunk's centre a foot stands
  double rear_m = 0;

  [[nodiscard]] Repertoire alone() const { return {motion.start, {{"gait", motion.loop}}}; }
  [[nodiscard]] double cycle_m() const {
    return speed_m_s * static_cast<double>(motion.loop.size()) * kFrameS;
  }
};

/// It begins just past x = 0, and ramps and rough ground go on for `length_m`. `size` is a ramp's
/// angle in radians, or a height in lengths of a leg.
Terrain obstacle_of(Obstacle kind, double size, double length_m, const Subject& subject,
                    Random& random);

/// How far a robot gets on `loop`, from just before the obstacle, as a share of what the gait makes
/// on the level in that time. Falling, veering, collisions and heavy loads mark it down.
double headway(const Simulator& simulator, const Subject& subject, const std::vector<Frame>& loop,
               const WalkerStart& start);

WalkerStart start_before_obstacle(const Subject& subject, const Variation& robot, double cycles,
                                  Random& random);

/// For each kind of obstacle, the size at which the gait loses about half of its headway.
std::array<double, kObstacles.size()> limits_of(const Subject& subject);

}  // namespace regait
