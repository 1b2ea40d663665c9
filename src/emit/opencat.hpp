#pragma once

#include <optional>
#include <string>

#include "regait/gait/rig.hpp"
#include "regait/gait/robot.hpp"

/// Gaits for Petoi's OpenCat firmware. Each function throws InputError past the firmware's limits.
namespace regait {

inline constexpr int kOpenCatFirstChannel = 8;
inline constexpr int kOpenCatJointCount = 8;

enum class PetoiModel { kBittle, kNybble };

/// kEither: a skill that fits both boards, timed by the user.
enum class PetoiBoard { kNyBoard, kEsp32, kEither };

struct OpenCatTiming {
  PetoiBoard board = PetoiBoard::kNyBoard;
  double frame_ms = 0;
  int max_frames = 0;
};

/// A `max_frames` that no NyBoard holds selects an ESP32. `frame_ms` defaults to the board's.
OpenCatTiming select_opencat_timing(std::optional<double> frame_ms, int max_frames);

struct OpenCatJoints {
  PetoiModel model = PetoiModel::kBittle;
  Calibration calibration;  ///< one entry for each joint of the rig, in its order
};

/// The robot file's [calibration.opencat], or else the zeros and signs that a Bittle's geometry
/// implies. Any other robot must be calibrated.
OpenCatJoints resolve_opencat_joints(const Robot& robot, const Rig& rig);

/// Returns the calibration narrowed to the angles that the firmware sends without clamping, after
/// checking that every frame of `gait` is within it.
Calibration apply_firmware_limits(const JointGait& gait, const OpenCatJoints& joints,
                                  PetoiBoard board);

struct OpenCatSkill {
  std::string header;  ///< a C array for the firmware's skill table
  std::string script;  ///< a Python program that plays the skill over a serial port
  int frame_count = 0;
  Motion played;  ///< as the firmware plays it, sampled every kFrameMs
};

/// Resamples the loop of `motion`, since the firmware plays a skill at its own frame rate.
/// OpenCat cannot leave a joint undriven, so `gait` must hold such joints still.
OpenCatSkill make_opencat_skill(const JointGait& gait, const Motion& motion, const Rig& rig,
                                const OpenCatJoints& joints, const OpenCatTiming& timing);

}  // namespace regait
