#include <fmt/core.h>

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <regex>

#include "body/kinematics.hpp"
#include "import/steps.hpp"
#include "regait/core/error.hpp"
#include "regait/core/text.hpp"

namespace regait {
namespace {

Vec3 hip_of(const Limb& limb) { return limb.links.front().pose.translation(); }

/// The nearest of the six axis directions, if that is within `tolerance_deg`.
Vec3 snapped(const Vec3& direction, double tolerance_deg) {
  Eigen::Index axis = 0;
  const double nearness = direction.normalized().cwiseAbs().maxCoeff(&axis);
  return nearness >= std::cos(tolerance_deg * kDegreeRad)
             ? std::copysign(1.0, direction[axis]) * Vec3::Unit(axis)
             : Vec3(direction.normalized());
}

std::string name_of(const Vec3& direction) {
  Eigen::Index axis = 0;
  if (direction.cwiseAbs().maxCoeff(&axis) < 0.9999)
    return fmt::format("({:.2f}, {:.2f}, {:.2f})", direction.x(), direction.y(), direction.z());
  return fmt::format("{}{}", direction[axis] < 0 ? "-" : "", "xyz"[axis]);
}

Vec3 positive(const Vec3& direction) { return snapped(direction, 90).sum() * direction; }

/// The hips lie in a level plane, and the feet are seldom far above it.
Vec3 guessed_up(const Body& body) {
  Mat3 scatter = 1e-9 * Vec3(1, 1, 0).asDiagonal();
  Vec3 hang_m = Vec3::Zero();
  for (const Limb& limb : body.limbs) {
    scatter += hip_of(limb) * hip_of(limb).transpose();
    hang_m += (standing_foot(limb) - hip_of(limb)) / static_cast<double>(body.limbs.size());
  }
  const Eigen::SelfAdjointEigenSolver<Mat3> axes(scatter);
  // Hips along a spine fix no plane.
  const bool is_plane =
      axes.eigenvalues()[1] > 4 * axes.eigenvalues()[0] + 1e-3 * axes.eigenvalues()[2];
  const Vec3 up = is_plane ? positive(snapped(axes.eigenvectors().col(0), 25)) : Vec3::UnitZ();
  const double length_m = body.leg_length_m();
  if (up.z() < 0.9 && std::abs(up.dot(hang_m)) < 0.2 * length_m && hang_m.norm() > 0.3 * length_m) {
    throw InputError(
        "its limbs lie in an upright plane, as a humanoid's or a hand's do; if it does walk on all "
        "of them, give --up");
  }
  return up.dot(hang_m) > (up.z() == 1 ? 0.35 : 0.05) * length_m ? Vec3(-up) : up;
}

/// 1 for a front leg, -1 for a rear one, 0 if its names do not say.
int end_named(const Limb& limb) {
  static const std::regex front("front|fore|(^|[^a-z])(f[lr]|[lr]f)([^a-z]|$)");
  static const std::regex rear("rear|hind|back|(^|[^a-z])([hbr][lr]|[lr][hbr])([^a-z]|$)");
  std::string names;
  for (const Link& link : limb.links)
    names += lower_case(link.joint.name.substr(0, 100) + " " + link.name.substr(0, 100) + " ");
  return (std::regex_search(names, front) ? 1 : 0) - (std::regex_search(names, rear) ? 1 : 0);
}

/// How well the robot could walk along `along`: its feet move freely that way, its two sides
/// mirror each other, and it is longer than wide.
double fitness_of(const Body& body, const Vec3& along, const Vec3& up) {
  const Vec3 across = up.cross(along);
  double fitness = 0;
  for (const Limb& limb : body.limbs) {
    const Vec3 mirrored = hip_of(limb) - 2 * across.dot(hip_of(limb)) * across;
    double gap_m = std::numeric_limits<double>::infinity();
    for (const Limb& other : body.limbs) gap_m = std::min(gap_m, (hip_of(other) - mirrored).norm());
    const Eigen::MatrixXd jacobian = jacobian_of(limb, poses_of(limb, limb.stand()));
    // A sprawled leg strides with its hip; its other joints only reach in and out.
    const Link& hip = limb.links.front();
    const bool sprawled = std::abs(up.dot(hip.pose.linear() * hip.joint.axis)) > 0.7;
    const double lever_m =
        (jacobian.leftCols(sprawled ? 1 : jacobian.cols()).transpose() * along).norm();
    fitness += lever_m - 3 * gap_m + 0.5 * std::abs(along.dot(hip_of(limb)));
  }
  return fitness / static_cast<double>(body.limbs.size()) / body.leg_length_m();
}

std::pair<Vec3, std::string> guessed_forward(const Body& body, const Vec3& up) {
  const auto level = [&](const Vec3& direction) {
    return Vec3(direction - up.dot(direction) * up);
  };
  Vec3 named_m = Vec3::Zero();
  int balance = 0;
  for (const Limb& limb : body.limbs) {
    named_m += end_named(limb) * level(hip_of(limb));
    balance += end_named(limb);
  }
  if (std::abs(balance) <= 2 && named_m.norm() > 0.05 * body.leg_length_m())
    return {snapped(named_m, 20), "the legs' names"};
  const Vec3 first = level(std::abs(up.x()) < 0.9 ? Vec3::UnitX() : Vec3::UnitY()).normalized();
  const Vec3 second = positive(up.cross(first));
  // Most files have x forward, so it takes a clear difference to choose otherwise.
  return {fitness_of(body, second, up) > fitness_of(body, first, up) + 0.15 ? second : first,
          "the legs' layout"};
}

}  // namespace

void orient(Body& body, std::optional<Vec3> forward, std::optional<Vec3> up, Notes& notes) {
  Vec3 centre_m = Vec3::Zero();
  for (const Limb& limb : body.limbs)
    centre_m += hip_of(limb) / static_cast<double>(body.limbs.size());
  reframe(body, Pose(Eigen::Translation3d(-centre_m)));
  if (!up) {
    up = guessed_up(body);
    notes.guess(fmt::format("up is {}, from the plane of the hips", name_of(*up)),
                "import with --up");
  }
  if (!forward) {
    const auto [direction, reason] = guessed_forward(body, *up);
    forward = direction;
    notes.guess(fmt::format("forward is {}, from {}", name_of(direction), reason),
                "import with --forward");
  }
  if (std::abs(up->dot(*forward)) > 0.7) {
    throw InputError(fmt::format("forward cannot be {} while up is {}; change --forward or --up",
                                 name_of(*forward), name_of(*up)));
  }
  const Vec3 left = up->cross(*forward).normalized();
  Pose turn = Pose::Identity();
  turn.linear() << left.cross(*up).transpose(), left.transpose(), up->transpose();
  reframe(body, turn);
}

}  // namespace regait
