#include "body/body.hpp"

#include <algorithm>

#include "body/kinematics.hpp"

namespace regait {

Motor motor_for(double stall_n_m, double speed_rad_s) {
  constexpr double kFullTorqueErrorRad = 0.125;
  constexpr double kSpinUpS = 0.012;
  return {stall_n_m, speed_rad_s, stall_n_m / kFullTorqueErrorRad,
          kSpinUpS * stall_n_m / speed_rad_s};
}

Angles Limb::stand() const {
  Angles angles(links.size());
  for (int index = 0; index < angles.size(); ++index) angles[index] = links[index].joint.stand_rad;
  return angles;
}

double Limb::length_m() const {
  double length = foot_m.norm() + foot_radius_m;
  for (const Link& link : std::span(links).subspan(1)) length += link.pose.translation().norm();
  return length;
}

std::vector<Joint> Body::joints() const {
  std::vector<Joint> all;
  for (const Limb& limb : limbs) {
    for (const Link& link : limb.links) all.push_back(link.joint);
  }
  return all;
}

Frame Body::stand() const {
  Frame frame;
  for (const Joint& joint : joints()) frame.push_back(joint.stand_rad);
  return frame;
}

double Body::leg_length_m() const {
  double longest_m = 0;
  for (const Limb& limb : limbs) longest_m = std::max(longest_m, limb.length_m());
  return longest_m;
}

Mass Body::mass() const {
  Mass sum = trunk.mass;
  for (const Limb& limb : limbs) {
    if (limb.state == LimbState::kMissing) continue;
    const LimbPoses poses = poses_of(limb, limb.stand());
    for (std::size_t index = 0; index < limb.links.size(); ++index)
      sum = sum + poses[index] * limb.links[index].mass;
  }
  return sum;
}

double Body::standing_height_m() const {
  double height_m = reach_m(trunk.shapes, -Vec3::UnitZ());
  for (const Limb& limb : limbs) {
    if (limb.state == LimbState::kMissing) continue;
    const LimbPoses poses = poses_of(limb, limb.stand());
    for (std::size_t index = 0; index < limb.links.size(); ++index) {
      height_m = std::max(height_m, depth_m(limb.links[index], poses[index]));
    }
  }
  return height_m;
}

void reframe(Body& body, const Pose& change) {
  body.trunk.mass = change * body.trunk.mass;
  for (Shape& shape : body.trunk.shapes) shape.pose = change * shape.pose;
  for (Limb& limb : body.limbs) limb.links.front().pose = change * limb.links.front().pose;
}

void fit_servos(Body& body, const ServoSheet& sheet) {
  body.servo = sheet;
  if (!sheet.stall_torque_n_m && !sheet.speed_rad_s) return;
  for (Limb& limb : body.limbs) {
    for (Link& link : limb.links) {
      Motor& motor = link.joint.motor;
      motor = motor_for(sheet.stall_torque_n_m.value_or(motor.stall_n_m),
                        sheet.speed_rad_s.value_or(motor.speed_rad_s));
    }
  }
}

Motor typical_motor(const Body& body) {
  constexpr double kTypicalSpeedRadS = 6;
  return motor_for(0.5 * body.mass().kg * kGravityMS2 * body.leg_length_m(), kTypicalSpeedRadS);
}

}  // namespace regait
