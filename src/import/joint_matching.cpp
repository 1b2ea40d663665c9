#include "import/joint_matching.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace regait {
namespace {

/// About what a person can judge by eye when calibrating.
constexpr double kMaxZeroShiftRad = 2 * kDegreeRad;
constexpr double kMaxAxisTiltRad = 10 * kDegreeRad;

struct LimbPair {
  const Limb* before;
  const Limb* after;
};

Vec3 get_hip_m(const Limb& limb) { return limb.links.front().pose.translation(); }

bool has_joint(const Body& body, const std::string& name) {
  return std::ranges::contains(body.joints(), name, &Joint::name);
}

bool is_same_servo(const Link& old_link, const Link& new_link, const Body& before,
                   const Body& after) {
  return old_link.joint.name == new_link.joint.name ||
         (old_link.name == new_link.name && !has_joint(after, old_link.joint.name) &&
          !has_joint(before, new_link.joint.name));
}

/// Legs with as many joints, of which any is the same servo at the same index.
std::vector<LimbPair> pair_limbs(const Body& before, const Body& after) {
  std::vector<LimbPair> pairs;
  for (const Limb& old_limb : before.limbs) {
    const auto found = std::ranges::find_if(after.limbs, [&](const Limb& new_limb) {
      if (new_limb.links.size() != old_limb.links.size()) return false;
      for (std::size_t index = 0; index < new_limb.links.size(); ++index) {
        if (is_same_servo(old_limb.links[index], new_limb.links[index], before, after)) return true;
      }
      return false;
    });
    if (found != after.limbs.end()) pairs.push_back({&old_limb, &*found});
  }
  return pairs;
}

/// The change of --forward that best takes the new hips to the old ones.
Pose align_trunks(const std::vector<LimbPair>& pairs) {
  Pose best = Pose::Identity();
  double best_error_m = std::numeric_limits<double>::infinity();
  for (const double yaw_deg : {0, 90, 180, 270}) {
    Pose change(Eigen::AngleAxisd(yaw_deg * kDegreeRad, Vec3::UnitZ()));
    for (const auto& [before, after] : pairs) {
      change.translation() += (get_hip_m(*before) - change.linear() * get_hip_m(*after)) /
                              static_cast<double>(pairs.size());
    }
    double error_m = 0;
    for (const auto& [before, after] : pairs)
      error_m += (get_hip_m(*before) - change * get_hip_m(*after)).norm();
    if (error_m >= best_error_m) continue;
    best = change;
    best_error_m = error_m;
  }
  return best;
}

/// The Steiner point of the link's shapes. Unlike the foot, it does not depend on the stance.
Vec3 compute_shape_centre_m(const Link& link) {
  constexpr int kDirectionCount = 200;
  Vec3 sum_m = Vec3::Zero();
  for (const Vec3& direction : spread_directions(kDirectionCount))
    sum_m += (reach_m(link.shapes, direction) - reach_m(link.shapes, -direction)) * direction;
  return 1.5 * sum_m / kDirectionCount;
}

/// From joint `index` to the nearest part of the leg beyond it that is off its axis, with the
/// joints beyond at 0. It is in the link's frame, and normal to the axis.
Vec3 compute_arm_m(const Limb& limb, std::size_t index) {
  const Vec3& axis = limb.links[index].joint.axis;
  const auto project = [&](const Vec3& point_m) {
    return Vec3(point_m - axis.dot(point_m) * axis);
  };
  Pose pose = Pose::Identity();
  for (std::size_t next = index + 1; next < limb.links.size(); ++next) {
    pose = pose * limb.links[next].pose;
    const Vec3 arm_m = project(pose.translation());
    if (arm_m.norm() > 0.05 * limb.length_m()) return arm_m;
  }
  return project(pose * compute_shape_centre_m(limb.links.back()));
}

/// For each joint, whether an angle means the same pose on both legs.
std::vector<bool> compare_angles(const LimbPair& pair, const Pose& alignment) {
  std::vector<bool> is_same;
  Mat3 old_frame = Mat3::Identity();
  Mat3 new_frame = alignment.linear();
  for (std::size_t index = 0; index < pair.before->links.size(); ++index) {
    const Link& old_link = pair.before->links[index];
    const Link& new_link = pair.after->links[index];
    old_frame = old_frame * old_link.pose.linear();
    new_frame = new_frame * new_link.pose.linear();
    const Vec3 old_arm_m = old_frame * compute_arm_m(*pair.before, index);
    const Vec3 new_arm_m = new_frame * compute_arm_m(*pair.after, index);
    const Vec3 new_axis = new_frame * new_link.joint.axis;
    const double shift_rad =
        std::atan2(new_axis.dot(new_arm_m.cross(old_arm_m)), new_arm_m.dot(old_arm_m));
    is_same.push_back(std::abs(shift_rad) <= kMaxZeroShiftRad &&
                      new_axis.dot(old_frame * old_link.joint.axis) >= std::cos(kMaxAxisTiltRad));
    // Turned back to its old zero, so that the next joint is judged alone.
    new_frame = new_frame * Eigen::AngleAxisd(shift_rad, new_link.joint.axis);
  }
  return is_same;
}

}  // namespace

std::map<std::string, JointMatch> match_joints(const Body& before, const Body& after) {
  const std::vector<LimbPair> pairs = pair_limbs(before, after);
  const Pose alignment = align_trunks(pairs);
  std::map<std::string, JointMatch> matches;
  for (const LimbPair& pair : pairs) {
    // Names that were exchanged between legs no longer say which servo is meant.
    const auto nearest = std::ranges::min_element(after.limbs, {}, [&](const Limb& limb) {
      return (get_hip_m(*pair.before) - alignment * get_hip_m(limb)).norm();
    });
    if ((get_hip_m(*nearest) - get_hip_m(*pair.after)).norm() > 1e-6) return {};
    const std::vector<bool> is_same = compare_angles(pair, alignment);
    for (std::size_t index = 0; index < is_same.size(); ++index) {
      const Link& old_link = pair.before->links[index];
      const Link& new_link = pair.after->links[index];
      if (!is_same_servo(old_link, new_link, before, after)) continue;
      matches[old_link.joint.name] = {
          new_link.joint.name, static_cast<int>(pair.after - after.limbs.data()), is_same[index]};
    }
  }
  return matches;
}

}  // namespace regait
