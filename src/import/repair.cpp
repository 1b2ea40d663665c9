#include <fmt/core.h>

#include <Eigen/Eigenvalues>

#include "import/steps.hpp"
#include "regait/core/error.hpp"

namespace regait {
namespace {

constexpr double kDensityKgM3 = 600;
constexpr double kLargestRobotM = 5;
constexpr const char* kEditInertial = "edit <inertial> in scene.xml";
constexpr const char* kEditRange = "edit range and ctrlrange in scene.xml";

Eigen::AlignedBox3d bounds_of(std::span<const Shape> shapes) {
  Eigen::AlignedBox3d bounds;
  for (const Shape& shape : shapes) {
    for (int axis = 0; axis < 3; ++axis)
      bounds.extend(farthest(shape, Vec3::Unit(axis))).extend(farthest(shape, -Vec3::Unit(axis)));
  }
  return bounds;
}

/// Across all the moving joints, in the zero pose.
double span_of(const LinkTree& tree) {
  std::vector<Pose> poses;
  Eigen::AlignedBox3d bounds;
  for (const auto& [link, parent, hinge] : tree.links) {
    poses.push_back(parent < 0 ? link.pose : poses[parent] * link.pose);
    if (hinge != Hinge::kFixed) bounds.extend(poses.back().translation());
  }
  return bounds.isEmpty() ? 0 : bounds.diagonal().norm();
}

void repair_mesh_units(Link& link, double span_m, Notes& notes) {
  for (Shape& shape : link.shapes) {
    if (shape.kind != ShapeKind::kHull || bounds_of({&shape, 1}).diagonal().norm() < 15 * span_m)
      continue;
    for (Vec3& point : shape.points_m) point /= 1000;
    shape.points_m = hull_of(shape.points_m).points_m;
    notes.repair("read meshes that dwarfed the robot as millimetres",
                 "give <mesh> a scale in the file", link.name);
  }
}

void repair_mass_units(LinkTree& tree, double span_m, Notes& notes) {
  constexpr double kLeadKgM3 = 11'340;
  double kg = 0;
  for (const TreeLink& each : tree.links) kg += each.link.mass.kg;
  if (kg < kLeadKgM3 * span_m * span_m * span_m) return;
  for (TreeLink& each : tree.links)
    each.link.mass = scaled_to(each.link.mass, each.link.mass.kg / 1000);
  notes.repair("read masses as grams, since it would outweigh a block of lead", kEditInertial);
}

/// No body has a moment that is 0 or above the other two together, or mass outside itself.
bool is_possible(const Mass& mass, double size_m) {
  const Vec3 moments = Eigen::SelfAdjointEigenSolver<Mat3>(mass.inertia_kg_m2).eigenvalues();
  return moments.x() > 1e-13 && moments.z() <= 1.02 * (moments.x() + moments.y()) &&
         moments.z() <= mass.kg * size_m * size_m;
}

void repair_mass(TreeLink& each, double span_m, bool any_mass, Notes& notes) {
  Link& link = each.link;
  const bool has_mass = link.mass.kg > 1e-9;
  if (!has_mass &&
      (link.shapes.empty() || (any_mass && each.hinge == Hinge::kFixed && each.parent >= 0))) {
    link.mass = {};
    return;
  }
  // Collision shapes are often thinner and shorter than the parts that they stand for.
  const double size_m = link.shapes.empty()
                            ? span_m / 2
                            : std::max(bounds_of(link.shapes).diagonal().norm(), span_m / 10);
  if (has_mass && is_possible(link.mass, size_m)) return;
  const Shape ball{.pose = Pose(Eigen::Translation3d(link.mass.centre_m)),
                   .half_m = Vec3::Constant(span_m / 30)};
  Mass filled = unit_density_mass(link.shapes);
  if (filled.kg == 0) filled = unit_density_mass({&ball, 1});
  link.mass = scaled_to(filled, has_mass ? link.mass.kg : kDensityKgM3 * filled.kg);
  notes.repair(has_mass ? "recomputed impossible inertias from the links' shapes and masses"
                        : fmt::format("gave links without mass that of their shapes at {} kg/m3",
                                      kDensityKgM3),
               kEditInertial, link.name);
}

void repair_range(Joint& joint, Notes& notes) {
  constexpr double kQuarterTurnRad = 90 * kDegreeRad;
  if (joint.low_rad > joint.high_rad) {
    std::swap(joint.low_rad, joint.high_rad);
    notes.repair("swapped joint limits that were the wrong way round", kEditRange, joint.name);
  }
  const double farthest_rad = std::max(-joint.low_rad, joint.high_rad);
  if (farthest_rad >= 15 && farthest_rad <= 360) {
    joint.low_rad *= kDegreeRad;
    joint.high_rad *= kDegreeRad;
    notes.repair("read joint limits of many turns as degrees", kEditRange, joint.name);
  } else if (joint.high_rad - joint.low_rad < 1e-6 || farthest_rad > 360) {
    joint.low_rad = joint.stand_rad - kQuarterTurnRad;
    joint.high_rad = joint.stand_rad + kQuarterTurnRad;
    notes.repair("gave joints without limits 90 degrees to each side", kEditRange, joint.name);
  }
}

}  // namespace

void repair_links(LinkTree& tree, Notes& notes) {
  const double span_m = span_of(tree);
  if (span_m == 0) throw InputError("has no joints that could be legs, so it is no legged robot");
  if (span_m > kLargestRobotM) {
    throw InputError(
        fmt::format("its joints lie {:.0f} m apart; give lengths in metres, for a robot under {} m",
                    span_m, kLargestRobotM));
  }
  repair_mass_units(tree, span_m, notes);
  const bool any_mass = std::ranges::any_of(
      tree.links, [](const TreeLink& each) { return each.link.mass.kg > 1e-9; });
  for (TreeLink& each : tree.links) {
    repair_mesh_units(each.link, span_m, notes);
    repair_mass(each, span_m, any_mass, notes);
    Joint& joint = each.link.joint;
    if (each.hinge != Hinge::kServo && each.hinge != Hinge::kEndless) continue;
    repair_range(joint, notes);
    // Where 0 is outside the range or at its very end, it is no hint of the standing pose.
    const double edge_rad = tree.posed ? 0 : 0.02;
    if (joint.stand_rad < joint.low_rad + edge_rad || joint.stand_rad > joint.high_rad - edge_rad)
      joint.stand_rad = (joint.low_rad + joint.high_rad) / 2;
  }
}

void choose_motors(Body& body, const ServoSheet& sheet, Notes& notes) {
  constexpr const char* kNameTheServo =
      "import with --servo NAME, or fill in [servo] in robot.toml";
  const Motor typical = typical_motor(body);
  for (Limb& limb : body.limbs) {
    for (Link& link : limb.links) {
      Motor& motor = link.joint.motor;
      const bool strength_known =
          motor.stall_n_m > typical.stall_n_m / 8 && motor.stall_n_m < 6 * typical.stall_n_m;
      const bool speed_known = motor.speed_rad_s >= 1.5 && motor.speed_rad_s <= 60;
      if (!strength_known && !sheet.stall_torque_n_m) {
        notes.repair(
            fmt::format(
                "gave joints with no believable torque {:.2g} N m, which suits the robot's weight",
                typical.stall_n_m),
            kNameTheServo, link.joint.name);
      }
      if (!speed_known && !sheet.speed_rad_s) {
        notes.repair(
            fmt::format("gave joints with no believable speed {} rad/s", typical.speed_rad_s),
            kNameTheServo, link.joint.name);
      }
      const Motor usual = motor_for(strength_known ? motor.stall_n_m : typical.stall_n_m,
                                    speed_known ? motor.speed_rad_s : typical.speed_rad_s);
      if (strength_known && speed_known && motor.stiffness_n_m_rad > 0) continue;
      motor = usual;
      notes.guess(
          "each joint is a position servo that reaches full torque 7 degrees from its target",
          "edit kp in scene.xml, and leave torque and speed out of [servo]");
    }
  }
  fit_servos(body, sheet);
  notes.guess(fmt::format("servos lag by {} ms and have {} degrees of play", sheet.delay_ms,
                          sheet.play_deg),
              "set delay_ms and play_deg under [servo] in robot.toml");
}

}  // namespace regait
