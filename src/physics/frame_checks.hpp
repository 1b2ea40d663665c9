#pragma once

#include <span>

#include "body/body.hpp"
#include "regait/gait/fault.hpp"

/// The checks of a gait's frames that need no simulation.
namespace regait {

/// What a joint may be sent.
struct JointConstraint {
  std::string name;
  std::string leg;
  double low_rad = 0;
  double high_rad = 0;
  double max_speed_rad_s = 0;
  bool driven = true;  ///< false if it is missing, limp or locked
  bool locked = false;
};

/// In the order of a Frame.
std::vector<JointConstraint> get_joint_constraints(const Body& body,
                                                   std::span<const Fault> faults = {});

/// Puts each joint that is not driven at its standing angle in every frame.
void hold_undriven_joints(std::span<const JointConstraint> joints, JointGait& gait);

/// Each describes the first violation, with its frame and joint, or returns an empty string.
std::string find_locked_joint_motion(const JointGait& gait,
                                     std::span<const JointConstraint> joints);
std::string find_limit_violation(const JointGait& gait, std::span<const JointConstraint> joints);
std::string find_speed_violation(const JointGait& gait, std::span<const JointConstraint> joints);

}  // namespace regait
