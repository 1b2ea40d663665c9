#include <fmt/format.h>

#include <Eigen/Eigenvalues>
#include <pugixml.hpp>
#include <sstream>

#include "physics/scene.hpp"

namespace regait {
namespace {

template <class Numbers>
std::string list_of(const Numbers& numbers) {
  std::vector<double> plain(numbers.begin(), numbers.end());
  for (double& number : plain) number = std::abs(number) < 1e-13 ? 0 : number;
  return fmt::format("{:.7g}", fmt::join(plain, " "));
}

using Attributes = std::initializer_list<std::pair<const char*, std::string>>;

pugi::xml_node add(pugi::xml_node parent, const char* tag, Attributes attributes = {}) {
  pugi::xml_node node = parent.append_child(tag);
  for (const auto& [name, value] : attributes) node.append_attribute(name) = value.c_str();
  return node;
}

std::string text_of(double number) { return list_of(std::array{number}); }

void place(pugi::xml_node node, const Vec3& position_m, const Mat3& rotation) {
  node.append_attribute("pos") = list_of(position_m).c_str();
  if (rotation.isIdentity(1e-9)) return;
  const Eigen::Quaterniond turn(rotation);
  node.append_attribute("quat") =
      list_of(std::array{turn.w(), turn.x(), turn.y(), turn.z()}).c_str();
}

/// A block under each stretch that is above the lowest. Shins meet them too, as at a sill.
void add_terrain(pugi::xml_node world, pugi::xml_node floor, const Terrain& terrain) {
  constexpr double kLevelEndM = 20;
  constexpr double kBuriedM = 0.05;
  std::vector<TerrainPoint> points = terrain.points();
  points.insert(points.begin(), {points.front().x_m - kLevelEndM, points.front().height_m});
  points.push_back({points.back().x_m + kLevelEndM, points.back().height_m});
  for (TerrainPoint& point : points) point.height_m -= terrain.height_m(0);
  const double lowest_m = std::ranges::min(points, {}, &TerrainPoint::height_m).height_m;
  place(floor, Vec3(0, 0, lowest_m), Mat3::Identity());
  for (std::size_t index = 1; index < points.size(); ++index) {
    const Vec3 from_m(points[index - 1].x_m, 0, points[index - 1].height_m);
    const Vec3 to_m(points[index].x_m, 0, points[index].height_m);
    const Vec3 span_m = to_m - from_m;
    if (span_m.x() == 0 || std::max(from_m.z(), to_m.z()) == lowest_m) continue;
    const Mat3 tilt(Eigen::AngleAxisd(-std::atan2(span_m.z(), span_m.x()), Vec3::UnitY()));
    // A deep block that is tilted would stick out of its neighbours.
    const double depth_m = kBuriedM + (span_m.z() == 0 ? from_m.z() - lowest_m : 0);
    place(add(world, "geom",
              {{"type", "box"},
               {"size", list_of(Vec3(span_m.norm() / 2, kTerrainHalfWidthM, depth_m / 2))},
               {"contype", text_of(kFloorBit | kRobotBit)}}),
          (from_m + to_m - depth_m * tilt.col(2)) / 2, tilt);
  }
}

class SceneWriter {
 public:
  SceneWriter(const Body& body, Feet feet, const Terrain& terrain) : feet_(feet) {
    root_ = add(document_, "mujoco", {{"model", body.name}});
    add(root_, "compiler", {{"angle", "radian"}});
    add(root_, "option", {{"timestep", "0.002"}});
    pugi::xml_node world = add(root_, "worldbody");
    actuators_ = add(root_, "actuator");
    add(world, "light", {{"pos", "0 0 3"}, {"directional", "true"}});
    pugi::xml_node floor =
        add(world, "geom", {{"name", "floor"}, {"type", "plane"}, {"size", "0 0 1"}});
    if (!terrain.points().empty()) add_terrain(world, floor, terrain);

    stand_ = {0, 0, body.standing_height_m(), 1, 0, 0, 0};
    pugi::xml_node trunk = add(
        world, "body", {{"name", body.trunk.name}, {"pos", list_of(std::span(stand_).first(3))}});
    add(trunk, "freejoint");
    add_solid(trunk, body.trunk, false);
    for (const Limb& limb : body.limbs) {
      if (limb.state != LimbState::kMissing) add_limb(trunk, limb);
    }
    pugi::xml_node contact = add(root_, "contact");
    for (const auto& [one, other] : body.overlaps)
      add(contact, "exclude", {{"body1", one}, {"body2", other}});
    pugi::xml_node key =
        add(add(root_, "keyframe"), "key", {{"name", "stand"}, {"qpos", list_of(stand_)}});
    if (!controls_.empty()) key.append_attribute("ctrl") = list_of(controls_).c_str();
    // Last, because the long lists of points are of no interest to a reader.
    pugi::xml_node assets = add(root_, "asset");
    for (std::size_t hull = 0; hull < hulls_.size(); ++hull) {
      add(assets, "mesh", {{"name", fmt::format("hull{}", hull)}, {"vertex", hulls_[hull]}});
    }
  }

  [[nodiscard]] std::string text() const {
    std::ostringstream stream;
    document_.save(stream, "  ", pugi::format_indent | pugi::format_no_declaration);
    return stream.str();
  }

 private:
  pugi::xml_node add_shape(pugi::xml_node parent, const Shape& shape) {
    constexpr std::array kTypes{"sphere", "capsule", "cylinder", "box", "ellipsoid", "mesh"};
    pugi::xml_node geom = add(parent, "geom", {{"type", kTypes[static_cast<int>(shape.kind)]}});
    if (shape.kind == ShapeKind::kHull) {
      geom.append_attribute("mesh") = fmt::format("hull{}", hulls_.size()).c_str();
      hulls_.push_back(
          list_of(std::span(shape.points_m.front().data(), 3 * shape.points_m.size())));
    } else {
      std::vector<double> size(shape.half_m.begin(), shape.half_m.end());
      if (shape.kind <= ShapeKind::kCylinder) size.erase(size.begin() + 1);
      if (shape.kind == ShapeKind::kSphere) size.pop_back();
      geom.append_attribute("size") = list_of(size).c_str();
    }
    place(geom, shape.pose.translation(), shape.pose.linear());
    return geom;
  }

  void add_solid(pugi::xml_node node, const Link& link, bool is_foot) {
    const Eigen::SelfAdjointEigenSolver<Mat3> axes(link.mass.inertia_kg_m2);
    Vec3 moments = axes.eigenvalues().cwiseMax(1e-12);
    // Rounding must not break A + B >= C for a thin plate or rod.
    moments.z() = std::min(moments.z(), (moments.x() + moments.y()) * (1 - 1e-5));
    moments.y() = std::min(moments.y(), moments.z());
    place(
        add(node, "inertial", {{"mass", text_of(link.mass.kg)}, {"diaginertia", list_of(moments)}}),
        link.mass.centre_m, axes.eigenvectors() * axes.eigenvectors().determinant());
    for (const Shape& shape : link.shapes) {
      pugi::xml_node geom = add_shape(node, shape);
      if (feet_ == Feet::kTrue) continue;
      geom.append_attribute("contype") = kRobotBit;
      geom.append_attribute("conaffinity") = is_foot ? kRobotBit : kRobotBit | kFloorBit;
    }
  }

  void add_servo(pugi::xml_node node, const Joint& joint, bool driven) {
    const Motor& motor = joint.motor;
    const std::string range = list_of(std::array{joint.low_rad, joint.high_rad});
    add(node, "joint",
        {{"name", joint.name},
         {"axis", list_of(joint.axis)},
         {"range", range},
         {"damping", text_of(motor.damping_n_m_s_rad())},
         {"armature", text_of(motor.armature_kg_m2)}});
    stand_.push_back(joint.stand_rad);
    if (!driven) return;
    add(actuators_, "position",
        {{"name", joint.name},
         {"joint", joint.name},
         {"kp", text_of(motor.stiffness_n_m_rad)},
         {"ctrlrange", range},
         {"forcerange", list_of(std::array{-motor.stall_n_m, motor.stall_n_m})}});
    controls_.push_back(joint.stand_rad);
  }

  void add_limb(pugi::xml_node node, const Limb& limb) {
    const bool locked = limb.state == LimbState::kLocked;
    // A limp leg may lie on the floor in any way.
    const bool has_ball = feet_ == Feet::kBalls && limb.state != LimbState::kLimp;
    for (const Link& link : limb.links) {
      node = add(node, "body", {{"name", link.name}});
      const Pose pose = locked ? link.pose_at(link.joint.stand_rad) : link.pose;
      place(node, pose.translation(), pose.linear());
      if (!locked) add_servo(node, link.joint, limb.works());
      add_solid(node, link, has_ball && &link == &limb.links.back());
    }
    if (!has_ball) return;
    add(node, "geom",
        {{"size", text_of(limb.foot_radius_m)},
         {"pos", list_of(limb.foot_m)},
         {"contype", "0"},
         {"conaffinity", text_of(kFloorBit)}});
  }

  Feet feet_;
  pugi::xml_document document_;
  pugi::xml_node root_;
  pugi::xml_node actuators_;
  std::vector<double> stand_;
  std::vector<double> controls_;
  std::vector<std::string> hulls_;
};

}  // namespace

std::string scene_text(const Body& body, Feet feet, const Terrain& terrain) {
  return SceneWriter(body, feet, terrain).text();
}

}  // namespace regait
