#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "physics/mujoco.hpp"
#include "physics/scene.hpp"
#include "regait/core/text.hpp"

namespace regait {
namespace {

Pose pose_of(const mjtNum* position, const mjtNum* turn) {
  return Eigen::Translation3d(Vec3(position)) *
         Eigen::Quaterniond(turn[0], turn[1], turn[2], turn[3]).normalized();
}

std::string name_of(const mjModel& model, mjtObj type, int id) {
  const char* name = mj_id2name(&model, type, id);
  return name != nullptr ? name : "";
}

void add_shapes(const mjModel& model, int body, std::vector<Shape>& shapes) {
  for (int geom = model.body_geomadr[body];
       geom < model.body_geomadr[body] + model.body_geomnum[body]; ++geom) {
    const Pose pose = pose_of(model.geom_pos + 3 * geom, model.geom_quat + 4 * geom);
    const Vec3 size(model.geom_size + 3 * geom);
    const int type = model.geom_type[geom];
    if (type == mjGEOM_SPHERE)
      shapes.push_back({ShapeKind::kSphere, pose, Vec3::Constant(size.x())});
    if (type == mjGEOM_CAPSULE)
      shapes.push_back({ShapeKind::kCapsule, pose, {size.x(), size.x(), size.y()}});
    if (type == mjGEOM_CYLINDER)
      shapes.push_back({ShapeKind::kCylinder, pose, {size.x(), size.x(), size.y()}});
    if (type == mjGEOM_BOX) shapes.push_back({ShapeKind::kBox, pose, size});
    if (type == mjGEOM_ELLIPSOID) shapes.push_back({ShapeKind::kEllipsoid, pose, size});
    if (type != mjGEOM_MESH) continue;
    const int mesh = model.geom_dataid[geom];
    std::vector<Vec3> points_m(model.mesh_vertnum[mesh]);
    for (std::size_t point = 0; point < points_m.size(); ++point) {
      points_m[point] =
          Eigen::Vector3f(model.mesh_vert + 3 * (model.mesh_vertadr[mesh] + point)).cast<double>();
    }
    shapes.push_back(hull_of(points_m));
    shapes.back().pose = pose;
  }
}

double magnitude(const mjtNum* range) { return std::max(std::abs(range[0]), std::abs(range[1])); }

/// Returns whether any actuator drives the joint.
bool read_motor(const mjModel& model, int id, Joint& joint) {
  Motor& motor = joint.motor;
  double damping = model.dof_damping[model.jnt_dofadr[id]];
  bool driven = false;
  for (int actuator = 0; actuator < model.nu; ++actuator) {
    if (model.actuator_trntype[actuator] != mjTRN_JOINT || model.actuator_trnid[2 * actuator] != id)
      continue;
    driven = true;
    const double gear = model.actuator_gear[6 * actuator];
    const double gain = model.actuator_gainprm[mjNGAIN * actuator];
    const mjtNum* bias = model.actuator_biasprm + mjNBIAS * actuator;
    const mjtNum* controls = model.actuator_ctrlrange + 2 * actuator;
    const bool is_servo = model.actuator_biastype[actuator] == mjBIAS_AFFINE && bias[1] < 0;
    if (is_servo) {
      motor.stiffness_n_m_rad = -bias[1] * gear * gear;
      damping -= bias[2] * gear * gear;
    }
    if (model.actuator_ctrllimited[actuator] && is_servo && gear == 1 && gain == -bias[1]) {
      const bool limited = model.jnt_limited[id];
      joint.low_rad = limited ? std::max(joint.low_rad, controls[0]) : controls[0];
      joint.high_rad = limited ? std::min(joint.high_rad, controls[1]) : controls[1];
    }
    if (model.actuator_ctrllimited[actuator] && !is_servo)
      motor.stall_n_m = std::abs(gear * gain) * magnitude(controls);
    if (model.actuator_forcelimited[actuator])
      motor.stall_n_m = std::abs(gear) * magnitude(model.actuator_forcerange + 2 * actuator);
  }
  if (model.jnt_actfrclimited[id]) {
    const double most_n_m = magnitude(model.jnt_actfrcrange + 2 * id);
    motor.stall_n_m = motor.stall_n_m > 0 ? std::min(motor.stall_n_m, most_n_m) : most_n_m;
  }
  motor.speed_rad_s = damping > 0 ? motor.stall_n_m / damping : 0;
  motor.armature_kg_m2 = model.dof_armature[model.jnt_dofadr[id]];
  return driven;
}

/// The joint's own link, with its origin moved to the hinge and turned back to where the joint
/// reads 0.
TreeLink hinge_link(const mjModel& model, int id, const mjtNum* angles, const Pose& body_pose) {
  Joint joint{name_of(model, mjOBJ_JOINT, id), Vec3(model.jnt_axis + 3 * id)};
  if (joint.name.empty()) joint.name = fmt::format("joint{}", id);
  if (model.jnt_type[id] != mjJNT_HINGE) {
    return {{.name = joint.name,
             .pose = body_pose * Eigen::Translation3d(Vec3(model.jnt_pos + 3 * id)),
             .joint = joint},
            -1,
            Hinge::kNotDriven};
  }
  if (model.jnt_limited[id]) {
    joint.low_rad = model.jnt_range[2 * id];
    joint.high_rad = model.jnt_range[2 * id + 1];
  }
  joint.stand_rad = angles[model.jnt_qposadr[id]];
  const bool driven = read_motor(model, id, joint) || model.nu == 0;
  const Pose pose = body_pose * Eigen::Translation3d(Vec3(model.jnt_pos + 3 * id)) *
                    Eigen::AngleAxisd(-model.qpos0[model.jnt_qposadr[id]], joint.axis);
  const Hinge hinge = joint.low_rad < joint.high_rad ? Hinge::kServo : Hinge::kEndless;
  return {
      {.name = joint.name, .pose = pose, .joint = joint}, -1, driven ? hinge : Hinge::kNotDriven};
}

int robot_root(const mjModel& model) {
  std::vector<int> hinges(model.nbody);
  for (int joint = 0; joint < model.njnt; ++joint)
    ++hinges[model.body_rootid[model.jnt_bodyid[joint]]];
  return static_cast<int>(std::ranges::max_element(hinges) - hinges.begin());
}

int standing_key(const mjModel& model) {
  for (const char* wanted : {"stand", "home"}) {
    for (int key = 0; key < model.nkey; ++key) {
      if (folded(name_of(model, mjOBJ_KEY, key)).starts_with(wanted)) return key;
    }
  }
  return model.nkey > 0 ? 0 : -1;
}

}  // namespace

LinkTree read_mjcf(const std::filesystem::path& path) {
  const ModelPointer held = compile_file(path);
  const mjModel& model = *held;
  if (static_cast<std::size_t>(model.nbody) > kMaxLinks) {
    throw InputError(
        fmt::format("{}: has {} bodies; give a file with only the robot, and at most {}",
                    path.string(), model.nbody, kMaxLinks));
  }
  if (std::find(model.eq_type, model.eq_type + model.neq, mjEQ_CONNECT) !=
      model.eq_type + model.neq) {
    throw InputError(
        fmt::format("{}: closes a linkage with <connect>, which regait cannot drive; give each leg "
                    "as a plain chain of hinges",
                    path.string()));
  }
  const int key = standing_key(model);
  const mjtNum* angles = key < 0 ? model.qpos0 : model.key_qpos + key * model.nq;
  LinkTree tree{model.names, {}, key >= 0};
  const int root = robot_root(model);
  // For each body, its last link and where the body's own frame is in that link's.
  std::vector<std::pair<int, Pose>> ends(model.nbody, {-1, Pose::Identity()});
  for (int body = 1; body < model.nbody; ++body) {
    if (model.body_rootid[body] != root) continue;
    auto [parent, pose] = ends[model.body_parentid[body]];
    pose = pose * pose_of(model.body_pos + 3 * body, model.body_quat + 4 * body);
    const std::size_t first = tree.links.size();
    for (int id = model.body_jntadr[body]; id < model.body_jntadr[body] + model.body_jntnum[body];
         ++id) {
      if (model.jnt_type[id] == mjJNT_FREE)
        pose = pose_of(angles + model.jnt_qposadr[id], angles + model.jnt_qposadr[id] + 3);
      if (body == root) continue;
      tree.links.push_back(hinge_link(model, id, angles, pose));
      tree.links.back().parent = std::exchange(parent, static_cast<int>(tree.links.size()) - 1);
      pose = Eigen::Translation3d(-Vec3(model.jnt_pos + 3 * id));
    }
    if (tree.links.size() == first) {
      tree.links.push_back({{.name = "", .pose = std::exchange(pose, Pose::Identity())}, parent});
    }
    Link& link = tree.links.back().link;
    link.name = name_of(model, mjOBJ_BODY, body);
    link.mass =
        pose * pose_of(model.body_ipos + 3 * body, model.body_iquat + 4 * body) *
        Mass{model.body_mass[body], Vec3::Zero(), Vec3(model.body_inertia + 3 * body).asDiagonal()};
    add_shapes(model, body, link.shapes);
    for (Shape& shape : link.shapes) shape.pose = pose * shape.pose;
    ends[body] = {static_cast<int>(tree.links.size()) - 1, pose};
  }
  return tree;
}

}  // namespace regait
