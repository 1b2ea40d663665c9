#include "body/petoi.hpp"

#include <cmath>
#include <numbers>

#include "body/kinematics.hpp"

namespace regait {
namespace {

/// The least magnitude of the y component of a pitch joint's unit axis.
constexpr double kMinPitchAlignment = 0.95;

/// The angle of `segment_m` from straight down, positive toward the rear.
double compute_rearward_angle_deg(const Vec3& segment_m) {
  return std::atan2(-segment_m.x(), -segment_m.z()) / kDegreeRad;
}

}  // namespace

std::optional<JointCalibration> infer_petoi_calibration(const Limb& limb, std::size_t link_index) {
  if (limb.links.size() != 2) return std::nullopt;
  const LimbPoses poses = poses_of(limb, limb.stand());
  const auto get_axis_y = [&](std::size_t index) {
    return (poses[index].linear() * limb.links[index].joint.axis).y();
  };
  if (std::abs(get_axis_y(0)) < kMinPitchAlignment || std::abs(get_axis_y(1)) < kMinPitchAlignment)
    return std::nullopt;
  const Vec3 knee_m = poses[1].translation();
  const double upper_deg = compute_rearward_angle_deg(knee_m - poses[0].translation());
  const double lower_deg = compute_rearward_angle_deg(foot_of(limb, poses) - knee_m);
  const double flexion_deg = std::remainder(lower_deg - upper_deg, 360.0);
  const double stand_deg = link_index == 0 ? upper_deg : flexion_deg + 90;
  const double sign = get_axis_y(link_index) < 0 ? -1 : 1;
  return JointCalibration{
      .joint = limb.links[link_index].joint.name,
      .centre =
          std::round(stand_deg - sign * limb.stand()[static_cast<int>(link_index)] / kDegreeRad),
      .per_degree = sign};
}

}  // namespace regait
