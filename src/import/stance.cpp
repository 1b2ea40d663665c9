#include <fmt/core.h>

#include <Eigen/SVD>
#include <algorithm>

#include "body/kinematics.hpp"
#include "import/steps.hpp"
#include "regait/core/cma.hpp"
#include "regait/core/error.hpp"
#include "regait/core/statistics.hpp"

namespace regait {
namespace {

constexpr int kRestarts = 12;
constexpr int kGenerations = 60;
constexpr int kPopulation = 16;
constexpr double kLevelShare = 0.03;

double squared(double value) { return value * value; }
double beyond(double value) { return squared(std::max(0.0, value)); }

Vec3 mirrored(const Vec3& point) { return {point.x(), -point.y(), point.z()}; }

/// What is wrong with one leg's pose as a way to stand. Lengths are in leg lengths.
class StanceCost {
 public:
  StanceCost(const Body& body, const Limb& limb, std::optional<double> height_m)
      : limb_(limb),
        length_m_(limb.length_m()),
        belly_m_(reach_m(body.trunk.shapes, -Vec3::UnitZ())),
        load_n_(2 * body.mass().kg * kGravityMS2 / static_cast<double>(body.limbs.size())),
        height_m_(height_m) {}

  /// Asks for the mirror image of another leg's pose.
  void mirror(const Limb& twin, const Angles& angles) {
    const LimbPoses poses = poses_of(twin, angles);
    image_m_ = {mirrored(poses[angles.size() - 1].translation()), mirrored(foot_of(twin, poses))};
  }

  double operator()(const Angles& angles) const {
    const LimbPoses poses = poses_of(limb_, angles);
    const Vec3 foot = foot_of(limb_, poses);
    const double height_m = limb_.foot_radius_m - foot.z();
    const FootJacobian jacobian = jacobian_of(limb_, poses);
    // The foot must be free to move: the volume that the joints sweep should be large.
    const Eigen::VectorXd gains =
        Eigen::JacobiSVD<Eigen::MatrixXd>(jacobian / length_m_).singularValues();
    double cost = -0.1 * (gains.array() + 0.02).log().sum();
    cost += 200 * beyond(0.25 + (belly_m_ - height_m) / length_m_);
    if (!image_m_.empty()) {
      cost += 50 *
              ((poses[angles.size() - 1].translation() - image_m_[0]).squaredNorm() +
               (foot - image_m_[1]).squaredNorm()) /
              squared(length_m_);
    }

    if (height_m_) cost += 3000 * squared((height_m - *height_m_) / length_m_);
    for (int index = 0; index < angles.size(); ++index) {
      const Joint& joint = limb_.links[index].joint;
      const double half_range = (joint.high_rad - joint.low_rad) / 2;
      const double room_rad =
          std::min(angles[index] - joint.low_rad, joint.high_rad - angles[index]);
      cost += 20 * beyond(std::min(0.45, 0.9 * half_range) - room_rad) +
              0.04 * squared(angles[index] - joint.stand_rad);
      cost += 0.6 * squared(load_n_ * jacobian(2, index) / joint.motor.stall_n_m) +
              0.5 * squared(jacobian(2, index) / length_m_);
      // No joint sinks toward the floor.
      cost += 100 * beyond(0.15 - (poses[index].translation().z() + height_m) / length_m_);
    }
    // The foot stands clear of the middle, not ahead of or behind the hip more than it must.
    const Vec3 hip = poses[0].translation();
    for (const int axis : {0, 1}) {
      if (std::abs(hip[axis]) > 0.1 * length_m_)
        cost += 30 * beyond(std::copysign(1.0, hip[axis]) * (hip - foot)[axis] / length_m_);
    }
    // A hip that swings the leg sideways or around is likely to be centred in the file.
    const Vec3 hip_axis = poses[0].linear() * limb_.links[0].joint.axis;
    cost += 3 * squared((1 - squared(hip_axis.y())) * (angles[0] - limb_.links[0].joint.stand_rad));
    // Between poses that are otherwise alike, all knees bend the same way: back and up.
    const Vec3 knee = poses[angles.size() - 1].translation() - (hip + foot) / 2;
    const bool swings_sideways = std::abs(hip_axis.z()) > 0.7;
    // A leg near its full length cannot stride.
    cost += 15 * beyond((swings_sideways ? height_m : (foot - hip).norm()) / length_m_ - 0.6);
    return cost + 0.1 * (swings_sideways ? -knee.z() : knee.x()) / length_m_;
  }

 private:
  const Limb& limb_;
  double length_m_;
  double belly_m_;
  double load_n_;
  std::optional<double> height_m_;
  std::vector<Vec3> image_m_;  ///< where the knee and the foot should be, if anywhere
};

Angles best_pose(const Limb& limb, const StanceCost& cost) {
  const auto angles_of = [](const std::vector<double>& numbers) {
    Angles angles(numbers.size());
    std::ranges::copy(numbers, angles.begin());
    return angles;
  };
  std::vector<double> best;
  for (int restart = 0; restart < kRestarts; ++restart) {
    Random random(restart);
    std::vector<double> start;
    start.reserve(limb.links.size());
    for (const Link& link : limb.links)
      start.push_back(restart == 0 ? link.joint.stand_rad
                                   : std::clamp(link.joint.stand_rad + random.uniform(-2, 2),
                                                link.joint.low_rad, link.joint.high_rad));
    Cma search(start, 0.4, kPopulation, random);
    for (int generation = 0; generation < kGenerations; ++generation) {
      std::vector<double> scores;
      for (const std::vector<double>& candidate : search.ask())
        scores.push_back(-cost(angles_of(candidate)));
      search.tell(scores);
    }
    if (best.empty() || cost(angles_of(search.mean())) < cost(angles_of(best)))
      best = search.mean();
  }
  return angles_of(best);
}

void stand_at(Limb& limb, const Angles& angles) {
  for (int index = 0; index < angles.size(); ++index) {
    Joint& joint = limb.links[index].joint;
    joint.stand_rad = std::clamp(std::round(angles[index] * 1e4) / 1e4, joint.low_rad + 1e-4,
                                 joint.high_rad - 1e-4);
  }
  fit_standing_foot(limb);
}

/// A straight leg cannot push down, so it is no pose to walk from.
bool has_bent_knees(const Body& body) {
  return std::ranges::all_of(body.limbs, [](const Limb& limb) {
    return jacobian_of(limb, poses_of(limb, limb.stand())).row(2).norm() > 0.12 * limb.length_m();
  });
}

}  // namespace

void find_stance(Body& body, bool posed, Notes& notes) {
  constexpr const char* kEditKeyframe = "edit qpos of the keyframe 'stand' in scene.xml";
  if (posed && !why_not_standing(body, kLevelShare) && has_bent_knees(body)) {
    for (Limb& limb : body.limbs) stand_at(limb, limb.stand());
    notes.guess("it stands in the pose of the file's keyframe", kEditKeyframe);
    return;
  }
  std::vector<double> heights_m;
  heights_m.reserve(body.limbs.size());
  for (const Limb& limb : body.limbs)
    heights_m.push_back(sole_depth_m(limb, best_pose(limb, StanceCost(body, limb, std::nullopt))));
  const double height_m = spread_of(heights_m).median;
  std::vector<Angles> poses;
  for (const Limb& limb : body.limbs) {
    StanceCost cost(body, limb, height_m);
    for (std::size_t earlier = 0; earlier < poses.size(); ++earlier) {
      const Limb& other = body.limbs[earlier];
      const Vec3 gap_m =
          mirrored(other.links[0].pose.translation()) - limb.links[0].pose.translation();
      if (other.links.size() == limb.links.size() && gap_m.norm() < 0.05 * limb.length_m())
        cost.mirror(other, poses[earlier]);
    }
    poses.push_back(best_pose(limb, cost));
  }
  for (std::size_t leg = 0; leg < poses.size(); ++leg) {
    // The ball was fitted before it was known which way the sole faces.
    Limb& limb = body.limbs[leg];
    stand_at(limb, poses[leg]);
    const Vec3 foot_m = standing_foot(limb);
    reach_for(limb, {foot_m.x(), foot_m.y(), limb.foot_radius_m - height_m}, Vec3::UnitX(), 10,
              poses[leg]);
    stand_at(limb, poses[leg]);
  }
  if (const auto reason = why_not_standing(body, kLevelShare)) {
    throw InputError(
        fmt::format("in the best pose within the joints' limits, {}; check that leg's joint "
                    "origins, axes and limits, or give --up",
                    *reason));
  }
  notes.guess(fmt::format("it stands with its hips {:.0f} mm above the floor, where the feet move "
                          "freely under little load",
                          1000 * body.standing_height_m()),
              kEditKeyframe);
}

}  // namespace regait
