#pragma once

#include <map>
#include <string>

#include "body/body.hpp"

namespace regait {

/// A joint of a new import that is the same servo as one of an earlier import.
struct JointMatch {
  std::string joint;
  int leg_index = 0;
  bool has_same_angles = false;  ///< its zero and sign are unchanged, so its calibration holds
};

/// By the joint's name in `before`. A joint is recognised by its name, or if it was renamed, by its
/// link's. Either body may face any way. Nothing matches if names have moved between legs.
std::map<std::string, JointMatch> match_joints(const Body& before, const Body& after);

}  // namespace regait
