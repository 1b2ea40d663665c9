#include "body/from_robot.hpp"

#include <algorithm>

#include "body/kinematics.hpp"

namespace regait {
namespace {

/// The measured throw is taken to be this far to either side.
constexpr double kSwingRad = 25 * kDegreeRad;

/// Servos may pass the measured travel by this much, so that a gait can use all of it.
constexpr double kSpareRad = 5 * kDegreeRad;

/// A timed stroke includes speeding up and load, so the no-load speed is higher.
constexpr double kNoLoadSpeedShare = 1.4;

constexpr double kDensityKgM3 = 600;

Limb generated_limb(const Leg& leg, double span_m, double height_m) {
  const double side = leg.hip_left_mm < 0 ? -1 : 1;
  const double radius_m = 0.06 * span_m;
  const double swing_rad = std::asin(leg.throw_mm / 1000 / 2 / span_m) + kSpareRad;
  const double lift_rad =
      std::asin(std::min(0.9, (leg.up_height_mm - leg.down_height_mm) / 1000 / span_m)) + kSpareRad;
  const auto motor = [&](double one_mm_s, double other_mm_s) {
    return Motor{.speed_rad_s = kNoLoadSpeedShare * std::min(one_mm_s, other_mm_s) / 1000 / span_m};
  };
  Link hip{.name = leg.name + "_hip",
           .pose = Pose(Eigen::Translation3d(leg.hip_forward_mm / 1000, leg.hip_left_mm / 1000, 0)),
           .shapes = {{.half_m = Vec3::Constant(2 * radius_m)}},
           .joint = {leg.name + "_swing", -side * Vec3::UnitZ(), -swing_rad, swing_rad, 0,
                     motor(leg.back_rate_mm_s, leg.forward_rate_mm_s)}};
  const Vec3 knee_m(0, side * span_m, 0);
  const double drop_m = std::max(height_m - leg.down_height_mm / 1000, 2 * radius_m) - radius_m;
  Link shank{.name = leg.name + "_leg",
             .shapes = {rod_between(Vec3::Zero(), knee_m, radius_m),
                        rod_between(knee_m, knee_m - drop_m * Vec3::UnitZ(), radius_m)},
             .joint = {leg.name + "_lift", side * Vec3::UnitX(), -2 * kSpareRad, lift_rad, 0,
                       motor(leg.up_rate_mm_s, leg.down_rate_mm_s)}};
  return {leg.name, {hip, shank}, knee_m - drop_m * Vec3::UnitZ(), radius_m};
}

/// Shrinks the last link toward its joint.
void shorten(Limb& limb, double share) {
  Link& last = limb.links.back();
  const Vec3 along = limb.foot_m.normalized();
  const Mat3 squash = Mat3::Identity() - (1 - share) * along * along.transpose();
  for (Shape& shape : last.shapes) {
    std::vector<Vec3> points_m;
    for (const Vec3& direction : spread_directions(150))
      points_m.emplace_back(squash * farthest(shape, direction));
    shape = hull_of(points_m);
  }
  last.mass = scaled_to(last.mass, share * last.mass.kg);
  last.mass.centre_m = squash * last.mass.centre_m;
  fit_standing_foot(limb);
}

void limit_throw(Limb& limb, double throw_m) {
  const auto [main, half_rad] = swing_of(limb, throw_m);
  Joint& joint = limb.links[main].joint;

  joint.low_rad = std::max(joint.low_rad, joint.stand_rad - half_rad);
  joint.high_rad = std::min(joint.high_rad, joint.stand_rad + half_rad);
}

}  // namespace

std::pair<int, double> swing_of(const Limb& limb, double throw_m) {
  const Eigen::VectorXd levers_m =
      jacobian_of(limb, poses_of(limb, limb.stand())).row(0).cwiseAbs();
  int main = 0;
  levers_m.maxCoeff(&main);
  return {main, std::max(1e-3, throw_m / 2 / levers_m[main])};
}

Body generated_body(const Robot& robot) {
  const std::vector<Leg>& legs = robot.sound_legs();
  const auto most_m = [&](double Leg::* member) {
    return std::ranges::max(legs, {}, member).*member / 1000;
  };
  const double span_m = std::max(
      {most_m(&Leg::throw_mm) / (2 * std::sin(kSwingRad)), 2 * most_m(&Leg::up_height_mm), 0.01});
  const double height_m = most_m(&Leg::hip_height_mm) > 0 ? most_m(&Leg::hip_height_mm) : span_m;
  Body body{robot.name, {.name = "trunk"}, {}};
  std::vector<Vec3> corners_m;
  for (const Leg& leg : legs) {
    body.limbs.push_back(generated_limb(leg, span_m, height_m));
    for (const double z : {-0.15 * height_m, 0.25 * height_m}) {
      corners_m.emplace_back(0.9 * leg.hip_forward_mm / 1000, 0.8 * leg.hip_left_mm / 1000, z);
    }
  }
  body.trunk.shapes = {hull_of(corners_m)};
  std::vector<Link*> links{&body.trunk};
  for (Limb& limb : body.limbs) links.insert(links.end(), {&limb.links[0], &limb.links[1]});
  double volume_m3 = 0;
  for (Link* link : links) volume_m3 += (link->mass = unit_density_mass(link->shapes)).kg;
  const double density = robot.mass_kg ? *robot.mass_kg / volume_m3 : kDensityKgM3;
  for (Link* link : links) link->mass = scaled_to(link->mass, density * link->mass.kg);
  // The hips were measured from the balance point.
  const Mass whole = body.mass();
  body.trunk.mass.centre_m.head<2>() -= whole.centre_m.head<2>() * whole.kg / body.trunk.mass.kg;
  const double stall_n_m = typical_motor(body).stall_n_m;
  for (Link* link : std::span(links).subspan(1))
    link->joint.motor = motor_for(stall_n_m, link->joint.motor.speed_rad_s);
  return body;
}

void apply(const Damage& damage, double throw_m, Body& body) {
  Limb& limb = body.limbs.at(damage.leg);
  if (damage.kind >= DamageKind::kThrow && damage.percent_left == 100) return;
  limb.impaired = true;
  const double share = damage.percent_left / 100;
  const auto worsen = [&](LimbState state) { limb.state = std::max(limb.state, state); };
  switch (damage.kind) {
    case DamageKind::kMissing:
      return worsen(LimbState::kMissing);
    case DamageKind::kLimp:
      return worsen(LimbState::kLimp);
    case DamageKind::kLocked:
      return worsen(LimbState::kLocked);
    case DamageKind::kThrow:
      return limit_throw(limb, share * throw_m);
    case DamageKind::kShort:
      return share == 0 ? worsen(LimbState::kMissing) : shorten(limb, share);
    case DamageKind::kWeak:
      if (share == 0) return worsen(LimbState::kLimp);
      // The drag stays, so the top speed falls with the torque.
      for (Link& link : limb.links) {
        link.joint.motor.stall_n_m *= share;
        link.joint.motor.speed_rad_s *= share;
      }
  }
}

}  // namespace regait
