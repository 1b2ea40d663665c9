#pragma once

#include "body/body.hpp"

namespace regait {

inline constexpr std::size_t kMaxLinks = 2000;

enum class Hinge {
  kFixed,
  kServo,
  kEndless,    ///< it may be a wheel
  kNotDriven,  ///< it slides, swivels or follows another joint, so it is held still
};

struct TreeLink {
  Link link;
  int parent = -1;
  Hinge hinge = Hinge::kFixed;
};

/// A robot as a file gives it, before anyone knows what its legs are. Parents come first.
struct LinkTree {
  std::string name;
  std::vector<TreeLink> links;
  bool posed = false;  ///< the file gives the joints' stand_rad
};

/// `chains` lists each leg's moving links from the hip outward. Every other link is fixed, at its
/// stand_rad, to the nearest of those above it or to the trunk.
Body body_of(const LinkTree& tree, const std::vector<std::vector<int>>& chains);

}  // namespace regait
