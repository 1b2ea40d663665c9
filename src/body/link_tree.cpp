#include "body/link_tree.hpp"

#include <set>

namespace regait {

Body body_of(const LinkTree& tree, const std::vector<std::vector<int>>& chains) {
  Body body{tree.name, {.name = "trunk"}, std::vector<Limb>(chains.size())};
  std::vector<Link*> owners(tree.links.size());
  for (std::size_t leg = 0; leg < chains.size(); ++leg) {
    body.limbs[leg].links.resize(chains[leg].size());
    for (std::size_t place = 0; place < chains[leg].size(); ++place)
      owners[chains[leg][place]] = &body.limbs[leg].links[place];
  }
  // Collisions are excluded by name, and MuJoCo keeps "world" for itself.
  std::set<std::string> names{"", "world", "trunk"};
  std::vector<Pose> in_owner(tree.links.size(), Pose::Identity());
  for (std::size_t index = 0; index < tree.links.size(); ++index) {
    const auto& [link, parent, hinge] = tree.links[index];
    const Pose above = parent < 0 ? Pose::Identity() : in_owner[parent];
    if (owners[index] != nullptr) {
      *owners[index] = link;
      owners[index]->pose = above * link.pose;
      std::string& name = owners[index]->name;
      if (name.empty()) name = link.joint.name;
      while (!names.insert(name).second) name += "_";
      continue;
    }
    Link& owner = parent < 0 ? body.trunk : *owners[parent];
    owners[index] = &owner;
    in_owner[index] =
        above * (hinge == Hinge::kFixed ? link.pose : link.pose_at(link.joint.stand_rad));
    owner.mass = owner.mass + in_owner[index] * link.mass;
    for (Shape shape : link.shapes) {
      shape.pose = in_owner[index] * shape.pose;
      owner.shapes.push_back(std::move(shape));
    }
  }
  return body;
}

}  // namespace regait
