#include <algorithm>
#include <cmath>
#include <numbers>

#include "kinematic/kernel.hpp"

namespace regait {
namespace {

constexpr int kRecordedTicks = 100;

/// The model has no solid form, so a leg is drawn as an arm that swings and a post that slides.
void add_leg(const Leg& leg, int index, double span_m, double height_m, Recording& recording) {
  const double side = leg.hip_left_mm < 0 ? -1 : 1;
  const double radius_m = 0.07 * span_m;
  const double quarter = 1 / std::numbers::sqrt2;
  const auto arm = static_cast<int>(recording.parts.size());
  recording.parts.push_back({.parent = 0,
                             .leg = index,
                             .placement = {{leg.hip_forward_mm / 1000, leg.hip_left_mm / 1000, 0}},
                             .solids = {{ShapeKind::kCapsule,
                                         {radius_m, radius_m, span_m / 2},
                                         {{0, side * span_m / 2, 0}, {quarter, 0, 0, quarter}}}},
                             .axis = {0, 0, -side},
                             .missing = !leg.bears_weight});
  recording.parts.push_back({.parent = arm,
                             .leg = index,
                             .placement = {{0, side * span_m, 0}},
                             .solids = {{ShapeKind::kCapsule,
                                         {radius_m, radius_m, height_m / 2},
                                         {{0, 0, radius_m - height_m / 2}}}},
                             .slides = true,
                             .missing = !leg.bears_weight});
  recording.joints.push_back({"swing, from full forward", index, 0, leg.throw_mm});
  recording.joints.push_back({"lift", index, leg.down_height_mm, leg.up_height_mm});
}

}  // namespace

Recording record_kinematics(const Robot& robot, const ActivationCycle& cycle) {
  const auto most_m = [&](double Leg::* member) {
    return std::ranges::max(robot.sound_legs(), {}, member).*member / 1000;
  };
  const double span_m = std::max(1.1 * most_m(&Leg::throw_mm), 0.01);
  const double height_m =
      std::max({most_m(&Leg::hip_height_mm), 0.7 * span_m, 1.2 * most_m(&Leg::up_height_mm)});
  Recording recording{
      .frame_s = kTickMs / 1000.0, .parts = {{.solids = {{ShapeKind::kHull}}}}, .joint_unit = "mm"};
  for (int index = 0; index < std::ssize(robot.legs); ++index) {
    const Leg& leg = robot.legs[index];
    for (const double z_m : {-0.12 * span_m, 0.12 * span_m})
      recording.parts[0].solids[0].points_m.push_back(
          {leg.hip_forward_mm / 1000, leg.hip_left_mm / 1000, z_m});
    add_leg(leg, index, span_m, height_m, recording);
  }

  const KinematicModel model(robot);
  LegPositions positions = standing(*model.tables_);
  double forward_m = 0;
  const auto add_frame = [&](LegSet support) {
    double lowest_m = height_m;
    for (std::size_t leg = 0, place = 0; leg < robot.legs.size(); ++leg) {
      if (!robot.legs[leg].bears_weight) continue;
      const double back_mm = positions.back[place] / kQuantaPerMm;
      const double up_mm = positions.height[place++] / kQuantaPerMm;
      recording.parts[2 * leg + 1].values.push_back(
          std::asin((robot.legs[leg].throw_mm / 2 - back_mm) / 1000 / span_m));
      recording.parts[2 * leg + 2].values.push_back(up_mm / 1000);
      recording.joints[2 * leg].positions.push_back(back_mm);
      recording.joints[2 * leg + 1].positions.push_back(up_mm);
      lowest_m = std::min(lowest_m, up_mm / 1000);
    }
    recording.trunk.push_back({{forward_m, 0, height_m - lowest_m}});
    recording.feet_down.push_back(support);
  };
  add_frame(Balance(robot).bearing());
  for (const Activation activation : played(cycle, kRecordedTicks)) {
    const TickOutcome tick = run_tick(*model.tables_, activation, positions);
    forward_m += tick.progress_m;
    add_frame(tick.support);
  }
  return recording;
}

}  // namespace regait
