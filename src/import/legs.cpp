#include <fmt/format.h>

#include <algorithm>

#include "body/kinematics.hpp"
#include "import/steps.hpp"
#include "regait/core/error.hpp"
#include "regait/core/text.hpp"

namespace regait {
namespace {

using Chain = std::vector<int>;

/// Each run of moving links from a tip up to where the tree branches, from the hip outward.
std::vector<Chain> chains_of(const LinkTree& tree, const std::vector<bool>& moving) {
  const int count = static_cast<int>(tree.links.size());
  std::vector<int> above(count, -1);
  std::vector<int> branches(count);
  for (int link = 0; link < count; ++link) {
    const int parent = tree.links[link].parent;
    if (parent >= 0) above[link] = moving[parent] ? parent : above[parent];
    if (moving[link] && above[link] >= 0) ++branches[above[link]];
  }
  std::vector<Chain> chains;
  for (int tip = 0; tip < count; ++tip) {
    if (!moving[tip] || branches[tip] > 0) continue;
    Chain chain{tip};
    while (above[chain.back()] >= 0 && branches[above[chain.back()]] == 1)
      chain.push_back(above[chain.back()]);
    chains.emplace_back(chain.rbegin(), chain.rend());
  }
  return chains;
}

/// Without wheels, toes and fingers, and with no more joints than a leg may have.
std::vector<Chain> limb_chains(const LinkTree& tree) {
  std::vector<bool> moving;
  moving.reserve(tree.links.size());
  for (const TreeLink& each : tree.links)
    moving.push_back(each.hinge == Hinge::kServo || each.hinge == Hinge::kEndless);
  for (const Chain& chain : chains_of(tree, moving)) {
    const bool is_wheel = tree.links[chain.back()].hinge == Hinge::kEndless &&
                          tree.links[chain.front()].hinge == Hinge::kServo && chain.size() > 2;
    if (chain.size() == 1 || is_wheel) moving[chain.back()] = false;
  }
  std::vector<Chain> chains = chains_of(tree, moving);
  std::erase_if(
      chains, [](const Chain& chain) { return chain.size() < 2 || chain.size() > kMaxLegJoints; });
  return chains;
}

/// The foot is the end of the last link that is farthest from its joint.
void find_foot(Limb& limb) {
  Vec3 tip_m = Vec3::Zero();
  for (const Shape& shape : limb.links.back().shapes) {
    for (const Vec3& direction : spread_directions(200)) {
      const Vec3 point = farthest(shape, direction);
      if (point.norm() > tip_m.norm()) tip_m = point;
    }
  }
  if (!tip_m.isZero()) fit_foot(limb, tip_m.normalized());
}

/// Legs come in twins and are among the longest limbs. Arms, necks and tails are single, and
/// feelers and jaws are short.
std::vector<Chain> legs_among(const std::vector<Chain>& chains, Body candidates) {
  for (Limb& limb : candidates.limbs) find_foot(limb);
  const auto has_twin = [&](const Limb& limb) {
    return std::ranges::count_if(candidates.limbs, [&](const Limb& other) {
             return other.links.size() == limb.links.size() &&
                    std::abs(other.length_m() - limb.length_m()) <= 0.25 * limb.length_m();
           }) > 1;
  };
  std::vector<double> lengths_m;
  lengths_m.reserve(candidates.limbs.size());
  for (const Limb& limb : candidates.limbs)
    lengths_m.push_back(has_twin(limb) ? limb.length_m() : 0);
  std::vector<double> longest_first = lengths_m;
  std::ranges::sort(longest_first, std::greater());
  if (longest_first.size() <= kMinLegs) return chains;
  std::vector<Chain> legs;
  for (std::size_t index = 0; index < chains.size(); ++index) {
    if (lengths_m[index] > 0.6 * longest_first[kMinLegs - 1]) legs.push_back(chains[index]);
  }
  return legs;
}

/// A link between two hinges at one point often has no mass, which no solver can divide by.
void weigh_empty_links(Body& body, Notes& notes) {
  const double kg = 1e-3 * body.mass().kg;
  const Mass token{kg, Vec3::Zero(),
                   kg * std::pow(0.03 * body.leg_length_m(), 2) * Mat3::Identity()};
  const auto weigh = [&](Link& link) {
    if (link.mass.kg > 0) return;
    link.mass = token;
    notes.repair("gave moving links with no mass or shape a thousandth of the robot's mass",
                 "edit <inertial> in scene.xml", link.name);
  };
  weigh(body.trunk);
  for (Limb& limb : body.limbs) std::ranges::for_each(limb.links, weigh);
}

}  // namespace

Body find_legs(const LinkTree& tree, Notes& notes) {
  const std::vector<Chain> chains = limb_chains(tree);
  const std::vector<Chain> legs = legs_among(chains, body_of(tree, chains));
  if (legs.size() < kMinLegs || legs.size() > kMaxLegs) {
    throw InputError(
        fmt::format("has {} limbs that could be legs; regait walks robots with {} to {} legs, each "
                    "a chain of 2 to {} driven hinges",
                    legs.size(), kMinLegs, kMaxLegs, kMaxLegJoints));
  }
  for (int index = 0; index < std::ssize(tree.links); ++index) {
    const bool in_leg = std::ranges::any_of(
        legs, [&](const Chain& leg) { return std::ranges::contains(leg, index); });
    if (in_leg || tree.links[index].hinge == Hinge::kFixed) continue;
    notes.repair("fixed joints that are not a leg's driven hinges",
                 "set their pose in the file, as fixed joints", tree.links[index].link.joint.name);
  }
  Body body = body_of(tree, legs);
  for (Limb& limb : body.limbs) {
    if (limb.links.back().shapes.empty()) {
      throw InputError(
          fmt::format("link {} ends a leg but has no collision shape to stand on; add one, or the "
                      "mesh that it names",
                      in_quotes(limb.links.back().name)));
    }
    find_foot(limb);
  }
  if (body.trunk.shapes.empty()) {
    std::vector<Vec3> hips_m;
    hips_m.reserve(body.limbs.size());
    for (const Limb& limb : body.limbs) hips_m.emplace_back(limb.links.front().pose.translation());
    body.trunk.shapes = {hull_of(hips_m)};
    notes.repair("gave the trunk, which had no collision shape, a plate between the hips",
                 "add <collision> to it");
  }
  weigh_empty_links(body, notes);
  return body;
}

void name_legs(Body& body) {
  const double centre_m = 0.05 * body.leg_length_m();
  const auto side_of = [&](const Limb& limb) {
    const double left_m = standing_foot(limb).y();
    return left_m < -centre_m ? 0 : (left_m > centre_m ? 1 : 2);
  };
  std::ranges::stable_sort(body.limbs, std::greater(), [](const Limb& limb) {
    return standing_foot(limb).x() + limb.links[0].pose.translation().x();
  });
  std::array<int, 3> totals{};
  for (const Limb& limb : body.limbs) ++totals[side_of(limb)];
  std::array<int, 3> ranks{};
  std::vector<std::pair<int, Limb>> ordered;
  for (Limb& limb : body.limbs) {
    constexpr std::array kSides{"right", "left", "centre"};
    constexpr std::array kPlaces{"front", "second", "third", "fourth", "fifth", "sixth", "seventh"};
    const int side = side_of(limb);
    const int rank = ranks[side]++;
    const bool is_rear = rank + 1 == totals[side] && (rank > 0 || standing_foot(limb).x() < 0);
    limb.name =
        fmt::format("{}_{}", kSides[side],
                    is_rear ? "rear" : (totals[side] == 3 && rank == 1 ? "middle" : kPlaces[rank]));
    ordered.emplace_back(3 * (is_rear ? kMaxLegs : rank) + side, limb);
  }
  std::ranges::stable_sort(ordered, {}, &std::pair<int, Limb>::first);
  std::ranges::transform(ordered, body.limbs.begin(), &std::pair<int, Limb>::second);
}

}  // namespace regait
