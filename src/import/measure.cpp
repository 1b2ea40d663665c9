#include <algorithm>

#include "body/kinematics.hpp"
#include "import/steps.hpp"

namespace regait {
namespace {

/// Strokes and lifts longer than these shares of the leg are of no use to a walk.
constexpr double kLongestHalfStroke = 0.2;
constexpr double kHighestLift = 0.15;

/// Under load, and from rest, a servo makes about this share of its no-load speed.
constexpr double kLoadedSpeedShare = 0.6;

struct Travel {
  double distance_m = 0;
  double time_s = 0;
};

/// Follows a straight line from standing until the foot can no longer keep to it.
Travel travel_along(const Limb& limb, const Vec3& direction, double longest_m) {
  constexpr int kSteps = 40;
  const Vec3 start_m = standing_foot(limb);
  Angles angles = limb.stand();
  Travel travel;
  for (int step = 1; step <= kSteps; ++step) {
    const Vec3 target_m = start_m + longest_m * step / kSteps * direction;
    const Angles before = angles;
    reach_for(limb, target_m, Vec3::UnitX(), 6, angles);
    const Vec3 miss_m = foot_of(limb, poses_of(limb, angles)) - target_m;
    if (std::hypot(miss_m.x(), miss_m.z()) > 0.025 * limb.length_m()) break;
    double step_s = 0;
    for (int index = 0; index < angles.size(); ++index) {
      step_s =
          std::max(step_s, std::abs(angles[index] - before[index]) /
                               (kLoadedSpeedShare * limb.links[index].joint.motor.speed_rad_s));
    }
    travel = {longest_m * step / kSteps, travel.time_s + step_s};
  }
  return travel;
}

double length_mm(double length_m) {
  return std::clamp(std::round(1e4 * length_m) / 10, 0.0, kMaxLengthMm);
}
double rate_mm_s(double distance_m, double time_s) {
  return time_s > 0 ? std::clamp(std::round(1000 * distance_m / time_s), 1.0, kMaxRateMmS) : 1;
}

}  // namespace

Robot measured(const Body& body) {
  Robot robot{.name = body.name, .legs = {}};
  robot.servo = body.servo;
  const Vec3 centre_m = body.mass().centre_m;
  const double height_m = body.standing_height_m();
  for (const Limb& limb : body.limbs) {
    const Travel ahead = travel_along(limb, Vec3::UnitX(), kLongestHalfStroke * limb.length_m());
    const Travel behind = travel_along(limb, -Vec3::UnitX(), kLongestHalfStroke * limb.length_m());
    const Travel lift = travel_along(limb, Vec3::UnitZ(), kHighestLift * limb.length_m());
    const double lever_m = jacobian_of(limb, poses_of(limb, limb.stand())).row(0).norm();
    const Vec3 foot_m = standing_foot(limb) - centre_m;
    Leg leg{.name = limb.name};
    // The kinematic model balances on these points, and a sprawled leg bears far from its hip.
    leg.hip_forward_mm = std::round(1e4 * foot_m.x()) / 10;
    leg.hip_left_mm = std::round(1e4 * foot_m.y()) / 10;
    leg.hip_height_mm = length_mm(height_m + limb.links.front().pose.translation().z());
    leg.throw_mm = length_mm(2 * std::min(ahead.distance_m, behind.distance_m));
    leg.up_height_mm = length_mm(lift.distance_m);
    leg.back_rate_mm_s = leg.forward_rate_mm_s =
        rate_mm_s(ahead.distance_m + behind.distance_m, ahead.time_s + behind.time_s);
    leg.up_rate_mm_s = leg.down_rate_mm_s = rate_mm_s(lift.distance_m, lift.time_s);
    leg.play_mm =
        length_mm(lever_m * (body.servo.play_deg + body.servo.dead_band_deg) * kDegreeRad);
    for (const Link& link : limb.links) leg.joints.push_back(link.joint.name);
    robot.legs.push_back(leg);
  }
  return robot;
}

}  // namespace regait
