#pragma once

#include "hardware/board.hpp"
#include "regait/core/console.hpp"

namespace regait {

struct GuidePlan {
  std::vector<RigJoint> joints;  ///< to calibrate, in this order
  /// Opens the board, once the first servo's channel is known.
  std::function<std::unique_ptr<Board>(int)> connect;
  /// What is known so far of such servos.
  std::function<Calibration(ServoKind)> known;
  std::function<void(ServoKind, const JointCalibration&)> save;
  ServoKind likely_kind = ServoKind::kPulse;
  int servo_count = 1;  ///< that the link must carry when the robot walks
};

/// Talks a person through each joint, saving it before the next, and releases the servos at the
/// end. Returns the joints that were saved.
std::vector<JointCalibration> guide_calibration(const GuidePlan& plan, const Console& console);

}  // namespace regait
