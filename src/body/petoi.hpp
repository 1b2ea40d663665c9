#pragma once

#include <optional>

#include "body/body.hpp"
#include "regait/gait/calibration.hpp"

namespace regait {

/// The zero and sign of a joint in a Bittle's convention: at zero the upper leg points straight
/// down and the lower leg straight forward, and a positive angle swings the foot back. Returns
/// nothing unless `limb` has two pitch joints.
std::optional<JointCalibration> infer_petoi_calibration(const Limb& limb, std::size_t link_index);

}  // namespace regait
