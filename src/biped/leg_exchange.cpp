#include <Eigen/Dense>
#include <cmath>

#include "regait/biped/dynamics.hpp"

namespace regait {
namespace {

using Eigen::Matrix3d;
using Eigen::RowVector3d;
using Eigen::Vector2d;
using Eigen::Vector3d;

/// The three bodies in the roll plane (y, z), with the stance foot at the origin.
class RollPlane {
 public:
  enum Body { kStanceLeg, kTrunk, kFreeLeg };

  RollPlane(const BipedParameters& p, const BipedVector& angle_rad)
      : mass_{p.leg_mass_kg, p.body_mass_kg, p.leg_mass_kg},
        inertia_{p.leg_inertia_kg_m2, p.body_inertia_kg_m2, p.leg_inertia_kg_m2} {
    const auto along = [&](int i) {
      return Vector2d(std::sin(angle_rad[i]), std::cos(angle_rad[i]));
    };
    const Vector2d stance = along(kStanceRoll);
    const Vector2d up = along(kBodyRoll);
    const Vector2d free = along(kFreeRoll);
    const Vector2d across(up.y(), -up.x());
    const Vector2d none = Vector2d::Zero();
    const Vector2d width = -p.hip_width_m * across;
    stance_hip = p.leg_length_m * stance;
    free_hip = stance_hip + width;
    free_tip = free_hip - p.leg_length_m * free;
    arms_[kStanceLeg] << (p.leg_length_m - p.leg_centre_m) * stance, none, none;
    arms_[kTrunk] << stance_hip, width / 2 + p.body_centre_m * up, none;
    arms_[kFreeLeg] << stance_hip, width, -p.leg_centre_m * free;
  }

  /// The angular momentum of one body about a point, for a unit rate of each angle.
  [[nodiscard]] RowVector3d momentum(Body body, const Vector2d& about) const {
    const Vector2d centre = arms_[body].rowwise().sum();
    return mass_[body] * (centre - about).transpose() * arms_[body] +
           inertia_[body] * RowVector3d::Unit(body);
  }

  [[nodiscard]] RowVector3d total_momentum(const Vector2d& about) const {
    return momentum(kStanceLeg, about) + momentum(kTrunk, about) + momentum(kFreeLeg, about);
  }

  Vector2d stance_hip;
  Vector2d free_hip;
  Vector2d free_tip;

 private:
  std::array<double, 3> mass_;
  std::array<double, 3> inertia_;
  /// A body's centre is the sum of three arms, each turning with one of the angles.
  std::array<Eigen::Matrix<double, 2, 3>, 3> arms_;
};

/// The floor strikes only the landing foot, so angular momentum is kept about it, and about each
/// hip for all that lies beyond that hip. The new frame is the old one mirrored.
Vector3d roll_rates_after(const BipedParameters& p, const BipedState& before,
                          const BipedState& after) {
  const RollPlane old(p, before.angle_rad);
  const RollPlane now(p, after.angle_rad);
  Matrix3d kept;
  kept << old.total_momentum(old.free_tip),
      old.momentum(RollPlane::kStanceLeg, old.free_hip) +
          old.momentum(RollPlane::kTrunk, old.free_hip),
      old.momentum(RollPlane::kStanceLeg, old.stance_hip);
  Matrix3d per_rate;
  per_rate << now.total_momentum(Vector2d::Zero()),
      now.momentum(RollPlane::kTrunk, now.stance_hip) +
          now.momentum(RollPlane::kFreeLeg, now.stance_hip),
      now.momentum(RollPlane::kFreeLeg, now.free_hip);
  return per_rate.inverse() * (-kept * Vector3d(before.rate_rad_s.data()));
}

/// The same in the pitch plane, where the body is a point at the hip.
Vector2d pitch_rates_after(const BipedParameters& p, const BipedState& before) {
  const double l = p.leg_length_m;
  const double m = p.leg_mass_kg;
  const double b = p.leg_centre_m;
  const double apart = std::cos(before.angle_rad[kStancePitch] - before.angle_rad[kFreePitch]);
  const double k = p.leg_inertia_kg_m2 - m * b * (l - b);
  const double stance_rate = before.rate_rad_s[kStancePitch];
  const double about_hip = k * stance_rate;
  const double about_tip = (k + (p.body_mass_kg * l + 2 * m * (l - b)) * l * apart) * stance_rate +
                           k * before.rate_rad_s[kFreePitch];
  Eigen::Matrix2d mass;
  mass << p.leg_inertia_kg_m2 + m * (l - b) * (l - b) + (p.body_mass_kg + m) * l * l,
      -m * b * l * apart, -m * b * l * apart, p.leg_inertia_kg_m2 + m * b * b;
  return mass.inverse() * Vector2d(about_tip - about_hip, about_hip);
}

}  // namespace

BipedState BipedModel::exchanged(const BipedState& landed) const {
  const BipedVector& q = landed.angle_rad;
  BipedState next{
      .angle_rad = {-q[kFreeRoll], -q[kBodyRoll], -q[kStanceRoll], q[kFreePitch], q[kStancePitch]},
      .foot_x_m = landed.foot_x_m +
                  parameters_.leg_length_m * (std::sin(q[kStancePitch]) - std::sin(q[kFreePitch])),
      .time_s = landed.time_s};
  const Vector3d roll = roll_rates_after(parameters_, landed, next);
  const Vector2d pitch = pitch_rates_after(parameters_, landed);
  next.rate_rad_s = {roll[0], roll[1], roll[2], pitch[0], pitch[1]};
  return next;
}

}  // namespace regait
