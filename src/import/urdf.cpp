#include <fmt/core.h>

#include <map>
#include <set>
#include <sstream>

#include "import/meshes.hpp"
#include "import/source_file.hpp"
#include "regait/core/error.hpp"
#include "regait/core/text.hpp"

namespace regait {
namespace {

using Node = pugi::xml_node;

constexpr double kLargestNumber = 1e18;

class UrdfReader {
 public:
  UrdfReader(const XmlFile& file, std::filesystem::path folder, Notes& notes)
      : file_(file), folder_(std::move(folder)), notes_(notes) {}

  LinkTree read() {
    std::map<std::string, Node> links;
    for (const Node link : file_.root().children("link")) {
      if (!links.emplace(name_of(link), link).second)
        file_.refuse(link,
                     fmt::format("two links are named {}; rename one", in_quotes(name_of(link))));
      if (links.size() > kMaxLinks)
        file_.refuse(link, fmt::format("there are over {} links; give a file with only the robot",
                                       kMaxLinks));
    }
    std::multimap<std::string, Node> joints_below;
    std::set<std::string> children;
    std::set<std::string> joint_names;
    for (const Node joint : file_.root().children("joint")) {
      if (!joint_names.insert(name_of(joint)).second)
        file_.refuse(joint,
                     fmt::format("two joints are named {}; rename one", in_quotes(name_of(joint))));
      for (const char* end : {"parent", "child"}) {
        if (!links.contains(end_of(joint, end)))
          file_.refuse(joint, fmt::format("its {} {} is no link; name one that the file has", end,
                                          in_quotes(end_of(joint, end))));
      }
      if (!children.insert(end_of(joint, "child")).second)
        file_.refuse(joint,
                     "its child already has a parent; a URDF must be a tree, so remove one of the "
                     "two joints");
      joints_below.emplace(end_of(joint, "parent"), joint);
    }
    const auto root = std::ranges::find_if(links, [&](const auto& link) {
      return !children.contains(link.first) && joints_below.contains(link.first);
    });
    if (root == links.end())
      file_.refuse(file_.root(),
                   "has no tree of links and joints; give the file that describes the whole robot");

    LinkTree tree{file_.root().attribute("name").value(), {{link_of(root->second, true)}}};
    for (int index = 0; index < std::ssize(tree.links); ++index) {
      for (auto [below, end] = joints_below.equal_range(tree.links[index].link.name); below != end;
           ++below) {
        const std::string child = end_of(below->second, "child");
        tree.links.push_back(
            {link_of(links[child], !joints_below.contains(child) && !is_fixed(below->second)),
             index});
        read_joint(below->second, tree.links.back());
      }
    }
    if (tree.links.size() <= children.size())
      file_.refuse(file_.root(),
                   "its links form more than one tree; join them, or remove what is not the robot");
    return tree;
  }

 private:
  static std::string end_of(Node joint, const char* end) {
    return joint.child(end).attribute("link").value();
  }
  static bool is_fixed(Node joint) { return folded(joint.attribute("type").value()) == "fixed"; }

  [[nodiscard]] std::string name_of(Node node) const {
    std::string name = node.attribute("name").value();
    if (name.empty() || has_control_characters(name))
      file_.refuse(node, fmt::format("this {} needs a name of one line", node.name()));
    return name;
  }

  template <int Count>
  Eigen::Matrix<double, Count, 1> numbers(Node node, const char* key,
                                          Eigen::Matrix<double, Count, 1> values) const {
    const std::string_view text = node.attribute(key).value();
    if (trimmed(text).empty()) return values;
    std::istringstream stream{std::string(text)};
    const std::vector<std::string> words(std::istream_iterator<std::string>(stream), {});
    for (int index = 0; index < Count; ++index) {
      const std::optional<double> value =
          std::ssize(words) == Count ? parse_number(words[index]) : std::nullopt;
      if (!value || std::abs(*value) > kLargestNumber) {
        file_.refuse(node,
                     fmt::format("{} is {}; give {} with a decimal point", key, in_quotes(text),
                                 Count == 1 ? "one number" : "three numbers, each"));
      }
      values[index] = *value;
    }
    return values;
  }

  double number(Node node, const char* key) const {
    return numbers<1>(node, key, Eigen::Matrix<double, 1, 1>::Zero())[0];
  }

  [[nodiscard]] Pose origin_of(Node node) const {
    const Vec3 rpy = numbers<3>(node.child("origin"), "rpy", Vec3::Zero());
    return Eigen::Translation3d(numbers<3>(node.child("origin"), "xyz", Vec3::Zero())) *
           Eigen::AngleAxisd(rpy.z(), Vec3::UnitZ()) * Eigen::AngleAxisd(rpy.y(), Vec3::UnitY()) *
           Eigen::AngleAxisd(rpy.x(), Vec3::UnitX());
  }

  std::optional<Shape> mesh_of(Node mesh, bool required) {
    const std::string reference = mesh.attribute("filename").value();
    if (!hulls_.contains(reference)) {
      const auto path = find_mesh(reference, folder_);
      if (!path && !required) return std::nullopt;
      if (!path)
        file_.refuse(mesh, fmt::format("the collision mesh {} is missing; put it beside this file, "
                                       "or in a folder 'meshes'",
                                       reference));
      if (*path != folder_ / reference)
        notes_.repair("found meshes by looking around the file",
                      "give each mesh's path from the file's folder",
                      path->lexically_relative(folder_));
      try {
        hulls_[reference] = read_hull(*path);
      } catch (const InputError& error) {
        file_.refuse(mesh, error.what());
      }
    }
    std::vector<Vec3> points_m = hulls_[reference].points_m;
    const Vec3 scale = numbers<3>(mesh, "scale", Vec3::Ones());
    for (Vec3& point : points_m) point = point.cwiseProduct(scale);
    return hull_of(points_m);
  }

  void add_shapes(Node link, const char* tag, std::vector<Shape>& shapes) {
    for (const Node holder : link.children(tag)) {
      const Node form = holder.child("geometry").find_child([](Node node) {
        return node.type() == pugi::node_element;
      });
      const std::string_view kind = form.name();
      const Vec3 round_m(number(form, "radius"), number(form, "radius"),
                         number(form, "length") / 2);
      std::optional<Shape> shape;
      if (kind == "mesh")
        shape = mesh_of(form, tag == std::string_view("collision"));
      else if (kind == "box")
        shape = {.kind = ShapeKind::kBox, .half_m = numbers<3>(form, "size", Vec3::Zero()) / 2};
      else if (kind == "sphere")
        shape = {.kind = ShapeKind::kSphere, .half_m = Vec3::Constant(round_m.x())};
      else if (kind == "cylinder")
        shape = {.kind = ShapeKind::kCylinder, .half_m = round_m};
      else if (kind == "capsule")
        shape = {.kind = ShapeKind::kCapsule, .half_m = round_m};
      else if (!kind.empty())
        file_.refuse(form,
                     fmt::format("{} is no shape; give a box, cylinder, sphere, capsule or mesh",
                                 in_quotes(kind)));
      if (!shape) continue;
      if (kind != "mesh" && shape->half_m.minCoeff() <= 0) {
        notes_.repair("left out shapes that have no size", "give them a size in the file",
                      name_of(link));
        continue;
      }
      shape->pose = origin_of(holder);
      shapes.push_back(std::move(*shape));
    }
  }

  /// `needs_shape`: it may be the trunk or a foot.
  Link link_of(Node node, bool needs_shape) {
    Link link{.name = name_of(node)};
    const Node inertial = node.child("inertial");
    const auto moment = [&](const char* key) { return number(inertial.child("inertia"), key); };
    const Mat3 inertia{{moment("ixx"), moment("ixy"), moment("ixz")},
                       {moment("ixy"), moment("iyy"), moment("iyz")},
                       {moment("ixz"), moment("iyz"), moment("izz")}};
    link.mass =
        origin_of(inertial) * Mass{number(inertial.child("mass"), "value"), Vec3::Zero(), inertia};
    add_shapes(node, "collision", link.shapes);
    if (link.shapes.empty() && (needs_shape || !has_collisions_)) {
      add_shapes(node, "visual", link.shapes);
      if (!link.shapes.empty())
        notes_.repair("used visual shapes where there were no collision shapes",
                      "add <collision> to these links", link.name);
    }
    return link;
  }

  void read_joint(Node node, TreeLink& child) const {
    const std::string type = folded(node.attribute("type").value());
    const Node limit = node.child("limit");
    child.link.pose = origin_of(node);
    Joint& joint = child.link.joint;
    joint.name = name_of(node);
    if (type == "fixed" || type == "floating") return;
    if (type != "revolute" && type != "continuous" && type != "prismatic" && type != "planar") {
      file_.refuse(node,
                   fmt::format("its type is {}; give revolute, continuous, prismatic or fixed",
                               in_quotes(type)));
    }
    child.hinge = Hinge::kNotDriven;
    if (type == "prismatic" || type == "planar" || !node.child("mimic").empty()) return;
    joint.axis = numbers<3>(node.child("axis"), "xyz", Vec3::UnitX()).normalized();
    if (joint.axis.isZero())
      file_.refuse(node.child("axis"), "the axis has no direction; give one, such as 0 0 1");
    joint.motor = {.stall_n_m = number(limit, "effort"), .speed_rad_s = number(limit, "velocity")};
    child.hinge = type == "continuous" ? Hinge::kEndless : Hinge::kServo;
    if (type == "continuous") return;
    joint.low_rad = number(limit, "lower");
    joint.high_rad = number(limit, "upper");
  }

  const XmlFile& file_;
  std::filesystem::path folder_;
  Notes& notes_;
  bool has_collisions_ = !file_.root().select_node("link/collision").node().empty();
  std::map<std::string, Shape> hulls_;
};

}  // namespace

LinkTree read_urdf(const XmlFile& file, const std::filesystem::path& folder, Notes& notes) {
  return UrdfReader(file, folder, notes).read();
}

}  // namespace regait
