#pragma once

#include <string>

#include "regait/gait/joint_gait.hpp"
#include "regait/hybrid/policy.hpp"

namespace regait {

/// One file of C99 that is also C++. Throws InputError for a policy of the paper's methods, or one
/// that still explores.
std::string policy_c_source(const Policy& policy);

/// What reflexes add to a gait's firmware. It is empty for a gait without them.
struct ReflexSource {
  std::string declarations = {};
  std::string definitions = {};
  std::size_t avr_bytes = 0;  ///< of its tables and its code
};

ReflexSource reflex_source(const ReflexLoops& loops, const AnchorTable& table);

}  // namespace regait
