#pragma once

#include "formats/json_field.hpp"
#include "regait/gait/joint_gait.hpp"

namespace regait {

Json joint_gait_json(const JointGait& gait);

/// Throws InputError with the place.
JointGait joint_gait_in(const JsonField& field);

}  // namespace regait
