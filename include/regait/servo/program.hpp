#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <vector>

#include "regait/gait/rig.hpp"
#include "regait/gait/robot.hpp"

namespace regait {

/// Commands here are whole numbers of the board's own unit.
struct ProgramServo {
  JointCalibration calibration;
  std::size_t joint = 0;  ///< in a Frame
  double units = 1;       ///< of the board, in one unit of the calibration
  int low = 0;
  int high = 0;
  int stand = 0;
  int rest = 0;
  int slew = 1;
  int lowest_used = 0;
  int highest_used = 0;
  int ease = 0;
  int max_step = 1;  ///< in one frame, at the servo's no-load speed
};

/// Frames packed as firmware/regait_player.h describes.
struct ProgramSection {
  std::vector<std::uint8_t> bytes;
  int frames = 0;
};

struct ProgramMotion {
  Direction direction = Direction::kForward;
  std::array<ProgramSection, 3> sections = {};  ///< start, loop and stop
};

/// A gait as the player holds it.
struct Program {
  std::vector<ProgramServo> servos;
  std::vector<ProgramMotion> motions;
  std::vector<ProgramSection> alternatives = {};  ///< to the forward loop
};

/// What a board can send.
struct BoardLimits {
  std::string name;
  int last_channel = 255;
  /// How many of its units make one unit of the calibration, on a channel.
  std::function<double(int)> units = [](int /*channel*/) { return 1.0; };
};

/// The robot's calibration for these servos; a nominal one for a built-in robot. Throws InputError
/// if any driven joint lacks one.
Calibration calibration_for(const Robot& robot, const Rig& rig, ServoKind kind);

/// Throws InputError, naming the joint, the frame and the excess, if a command is out of range.
void require_within_limits(const JointGait& gait, const Rig& rig, const Calibration& calibration);

/// The same for whichever joints the robot has calibrations of: angles that go to another
/// controller must keep the limits that were measured too.
void require_within_every_calibration(const JointGait& gait, const Rig& rig, const Robot& robot);

/// Checks that, and that the board has every channel. `gait` has the rig's joints, in its order.
Program compile_program(const JointGait& gait, const Rig& rig, const Calibration& calibration,
                        const BoardLimits& board);

}  // namespace regait
