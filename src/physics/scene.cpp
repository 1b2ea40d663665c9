#include "physics/scene.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "body/from_robot.hpp"
#include "body/kinematics.hpp"
#include "body/rig.hpp"
#include "physics/mujoco.hpp"
#include "regait/core/text.hpp"

namespace regait {
namespace {

/// The nearest link above that is in `moving`, or -1 for the trunk.
int moving_parent(const LinkTree& tree, int link, const std::set<int>& moving) {
  do {
    link = tree.links[link].parent;
  } while (link >= 0 && !moving.contains(link));
  return link;
}

std::vector<std::vector<int>> named_chains(const LinkTree& tree, const Robot& robot) {
  std::vector<std::string> names;
  for (const TreeLink& each : tree.links) {
    if (each.hinge == Hinge::kServo) names.push_back(each.link.joint.name);
  }
  std::vector<std::vector<int>> chains;
  std::set<int> moving;
  for (const Leg& leg : robot.legs) {
    require_within(fmt::format("the number of joints of leg {}", in_quotes(leg.name)),
                   static_cast<double>(leg.joints.size()), 2, kMaxLegJoints);
    chains.emplace_back();
    for (const std::string& name : leg.joints) {
      const auto found = std::ranges::find_if(tree.links, [&](const TreeLink& each) {
        return each.hinge == Hinge::kServo && each.link.joint.name == name;
      });
      if (found == tree.links.end()) {
        throw InputError(
            fmt::format("there is no hinge {} with a range and an actuator, which leg {} lists; {}",
                        in_quotes(name), in_quotes(leg.name),
                        names.empty() ? "import the robot again" : suggestion(name, names)));
      }
      chains.back().push_back(static_cast<int>(found - tree.links.begin()));
      if (!moving.insert(chains.back().back()).second)
        throw InputError(fmt::format("joint {} is listed twice; keep one", in_quotes(name)));
    }
  }
  for (std::size_t leg = 0; leg < chains.size(); ++leg) {
    int above = -1;
    for (const int link : chains[leg]) {
      if (moving_parent(tree, link, moving) != std::exchange(above, link)) {
        throw InputError(fmt::format(
            "the joints of leg {} are not one chain; list them from the hip to the foot",
            in_quotes(robot.legs[leg].name)));
      }
    }
  }
  return chains;
}

Body scene_body(const Robot& robot) {
  const LinkTree tree = read_mjcf(robot.scene);
  return naming(robot.scene.string(), [&] {
    Body body = body_of(tree, named_chains(tree, robot));
    // The scene's world is level and faces forward; only the trunk's place in it is dropped.
    reframe(body, Pose(Eigen::Translation3d(-tree.links.front().link.pose.translation())));
    for (std::size_t leg = 0; leg < body.limbs.size(); ++leg) {
      Limb& limb = body.limbs[leg];
      limb.name = robot.legs[leg].name;
      if (limb.links.back().shapes.empty())
        throw InputError(
            fmt::format("leg {} has no foot; add a geom to its last body", in_quotes(limb.name)));
      fit_standing_foot(limb);
    }
    for (const Joint& joint : body.joints()) {
      if (!(joint.motor.speed_rad_s > 0 && joint.motor.stiffness_n_m_rad > 0)) {
        throw InputError(fmt::format(
            "joint {} is no servo; give it damping, and a position actuator with a forcerange",
            in_quotes(joint.name)));
      }
      require_within(fmt::format("joint {} in the keyframe 'stand'", in_quotes(joint.name)),
                     joint.stand_rad, joint.low_rad, joint.high_rad);
    }
    if (const auto reason = why_not_standing(body, 0.15)) {
      throw InputError(fmt::format(
          "in the keyframe 'stand', {}; its qpos is the trunk's 7 numbers, then each joint's angle",
          *reason));
    }
    return body;
  });
}

}  // namespace

void find_overlaps(Body& body) {
  // Hulls are fatter than the parts inside them, so a near miss counts too.
  constexpr double kNearShare = 0.005;
  const MujocoScope scope;
  body.overlaps.clear();
  const ModelPointer model = compile_text(scene_text(body));
  const DataPointer data(mj_makeData(model.get()));
  mj_resetDataKeyframe(model.get(), data.get(), 0);
  mj_kinematics(model.get(), data.get());
  std::set<std::pair<int, int>> pairs;
  for (int one = 1; one < model->ngeom; ++one) {
    for (int other = one + 1; other < model->ngeom; ++other) {
      const int upper = model->geom_bodyid[one];
      const int lower = model->geom_bodyid[other];
      if (upper == lower || model->body_parentid[lower] == upper) continue;
      const double near_m = kNearShare * body.leg_length_m();
      if (mj_geomDistance(model.get(), data.get(), one, other, 2 * near_m, nullptr) < near_m)
        pairs.emplace(upper, lower);
    }
  }
  for (const auto& [upper, lower] : pairs) {
    body.overlaps.emplace_back(mj_id2name(model.get(), mjOBJ_BODY, upper),
                               mj_id2name(model.get(), mjOBJ_BODY, lower));
  }
}

Body body_for(const Robot& robot) {
  Body body = robot.scene.empty() ? generated_body(robot) : scene_body(robot);
  body.name = robot.name;
  fit_servos(body, robot.servo);
  std::vector<double> throws_m;
  for (const Leg& leg : robot.sound_legs()) throws_m.push_back(leg.throw_mm / 1000);
  for (const std::string& text : robot.damage) {
    const Damage damage = parse_damage(text, robot);
    apply(damage, throws_m[damage.leg], body);
    if (damage.kind == DamageKind::kThrow) throws_m[damage.leg] *= damage.percent_left / 100;
  }
  find_overlaps(body);
  return body;
}

Body body_to_search(const Robot& robot) {
  Body body = body_for(robot);
  keep_within_calibration(robot, body);
  return body;
}

}  // namespace regait
