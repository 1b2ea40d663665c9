#include "body/rig.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "body/kinematics.hpp"
#include "body/petoi.hpp"
#include "regait/core/error.hpp"
#include "regait/core/text.hpp"

namespace regait {
namespace {

constexpr int kCrouchSteps = 20;

std::string way_of(const Vec3& direction, double side) {
  Eigen::Index axis = 0;
  direction.cwiseAbs().maxCoeff(&axis);
  const bool positive = direction[axis] * (axis == 1 ? side : 1) > 0;
  constexpr std::array<std::array<const char*, 2>, 3> kWays{
      {{"backward", "forward"}, {"inward", "outward"}, {"down", "up"}}};
  return kWays[axis][positive ? 1 : 0];
}

/// Such as "outward, 30 degrees toward down".
std::string bearing_of(const Vec3& direction, const Vec3& hinge, double side) {
  Vec3 rest = direction - hinge.dot(direction) * hinge;
  Eigen::Index main = 0;
  const double along = rest.cwiseAbs().maxCoeff(&main);
  const std::string first = way_of(rest, side);
  rest[main] = 0;
  const double off_deg = std::atan2(rest.norm(), along) / kDegreeRad;
  return off_deg < 1
             ? "straight " + first
             : fmt::format("{}, {:.0f} degrees toward {}", first, off_deg, way_of(rest, side));
}

Vec3 link_end(const Limb& limb, const LimbPoses& poses, std::size_t link) {
  return link + 1 < limb.links.size() ? Vec3(poses[link + 1].translation()) : foot_of(limb, poses);
}

std::vector<Landmark> measured_ends(const Leg& leg, const Limb& limb, std::size_t link) {
  const double span_mm = 1000 * std::abs(limb.foot_m.y());
  const double swing_rad = std::asin(leg.throw_mm / 2 / span_mm);
  if (link == 0) {
    return {{-swing_rad, "the foot is full back, where you measured throw_mm"},
            {swing_rad, fmt::format("the foot is full forward, {:g} mm from there", leg.throw_mm)}};
  }
  const double lift_mm = leg.up_height_mm - leg.down_height_mm;
  return {{0, "the foot is down, as it is when standing"},
          {std::asin(std::min(0.9, lift_mm / span_mm)),
           fmt::format("the foot is full up, {:g} mm from there", lift_mm)}};
}

void add_joints(const Limb& limb, const Leg& leg, bool by_ruler, Rig& rig) {
  Angles marked = limb.stand();
  for (int link = 0; link < marked.size(); ++link) {
    if (limb.links[link].joint.low_rad < 0 && limb.links[link].joint.high_rad > 0) marked[link] = 0;
  }
  const LimbPoses poses = poses_of(limb, marked);
  const double side = standing_foot(limb).y() < 0 ? -1 : 1;
  for (int link = 0; link < marked.size(); ++link) {
    const Joint& joint = limb.links[link].joint;
    const Vec3 hinge = poses[link].linear() * joint.axis;
    Vec3 arm = link_end(limb, poses, link) - poses[link].translation();
    const bool to_foot =
        link + 1 == marked.size() || hinge.cross(arm).norm() < 0.1 * limb.length_m();
    if (to_foot) arm = foot_of(limb, poses) - poses[link].translation();
    Landmark mark{marked[link],
                  fmt::format("the line from this joint to the {} points {}",
                              to_foot ? "foot" : "next", bearing_of(arm, hinge, side))};
    if (to_foot && link + 1 < marked.size()) {
      mark.words += fmt::format(". Hold the rest of the leg by hand, with its foot {}",
                                bearing_of(arm, Vec3::Zero(), side));
    }
    const auto [low_rad, high_rad] = command_range_rad(joint);
    rig.joints.push_back({joint.name, limb.name, low_rad, high_rad, joint.stand_rad, limb.works(),
                          by_ruler ? measured_ends(leg, limb, link) : std::vector{mark},
                          fmt::format("the {} go {}", to_foot ? "foot" : "next joint",
                                      way_of(hinge.cross(arm), side)),
                          infer_petoi_calibration(limb, link), joint.motor.speed_rad_s,
                          joint.low_rad, joint.high_rad});
  }
}

/// Raises the feet together, until one cannot follow or another part nears the floor.
std::vector<Frame> crouches_of(const Body& body) {
  const double floor_m = body.standing_height_m();
  const double trunk_m = depth_m(body.trunk, Pose::Identity());
  const double step_m = std::min(floor_m - trunk_m, 0.6 * body.leg_length_m()) / kCrouchSteps;
  auto angles = std::ranges::to<std::vector>(std::views::transform(body.limbs, &Limb::stand));
  std::vector<Frame> crouches;
  for (int step = 1; step < kCrouchSteps; ++step) {
    Frame frame;
    for (std::size_t leg = 0; leg < body.limbs.size(); ++leg) {
      const Limb& limb = body.limbs[leg];
      const Vec3 target_m = standing_foot(limb) + step * step_m * Vec3::UnitZ();
      if (limb.works()) {
        reach_for(limb, target_m, Vec3::UnitX(), 6, angles[leg]);
        const LimbPoses poses = poses_of(limb, angles[leg]);
        if (std::abs(foot_of(limb, poses).z() - target_m.z()) > 2 * step_m) return crouches;
        for (std::size_t link = 0; link + 1 < limb.links.size(); ++link) {
          if (depth_m(limb.links[link], poses[link]) > floor_m - (step + 1) * step_m)
            return crouches;
        }
      }
      frame.append_range(angles[leg]);
    }
    crouches.push_back(frame);
  }
  return crouches;
}

}  // namespace

Rig rig_of(const Body& body, const Robot& robot) {
  Rig rig{{}, crouches_of(body)};
  for (std::size_t leg = 0; leg < body.limbs.size(); ++leg)
    add_joints(body.limbs[leg], robot.sound_legs()[leg], robot.scene.empty(), rig);
  return rig;
}

void keep_within_calibration(const Robot& robot, Body& body) {
  const auto narrow = [](Joint& joint, const JointCalibration& known) {
    const auto [low_rad, high_rad] =
        std::minmax({known.angle_rad_at(known.min), known.angle_rad_at(known.max)});
    if (joint.stand_rad < low_rad || joint.stand_rad > high_rad) {
      throw InputError(fmt::format(
          "{} stands at {:.0f}, outside its calibrated {:g} to {:g}; calibrate that joint again",
          in_quotes(joint.name), known.command_at(joint.stand_rad), known.min, known.max));
    }
    joint.low_rad = std::max(joint.low_rad, low_rad);
    joint.high_rad = std::min(joint.high_rad, high_rad);
  };
  for (Limb& limb : body.limbs) {
    for (Link& link : limb.links) {
      for (const Calibration& calibration : robot.calibrations) {
        const JointCalibration* known = calibration.find(link.joint.name);
        if (known != nullptr && limb.works()) narrow(link.joint, *known);
      }
    }
  }
}

}  // namespace regait
