#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "emit/opencat.hpp"
#include "formats/json_field.hpp"
#include "regait/core/error.hpp"
#include "regait/core/text.hpp"

namespace regait {
namespace {

constexpr int kFirstKneeChannel = kOpenCatFirstChannel + 4;

/// In a Bittle's convention a straight leg has this knee angle, and a smaller angle bends the knee
/// rearward. A leg within the tolerance of straight could bend either way.
constexpr double kStraightKneeDeg = 90;
constexpr double kStraightKneeToleranceDeg = 5;

struct AngleRange {
  double min_deg;
  double max_deg;
};

/// `angleLimit` in src/OpenCat.h of PetoiCamp/OpenCat and PetoiCamp/OpenCatEsp32, for the front
/// upper legs, the hind upper legs, the front knees and the hind knees.
using FirmwareLimits = std::array<AngleRange, 4>;
constexpr FirmwareLimits kBittleLimits{{{-200, 80}, {-80, 200}, {-80, 200}, {-80, 200}}};
constexpr FirmwareLimits kNybbleNyBoardLimits{{{-100, 80}, {-80, 100}, {-60, 120}, {-120, 60}}};
constexpr FirmwareLimits kNybbleEsp32Limits{{{-200, 80}, {-80, 200}, {-80, 80}, {-80, 80}}};

AngleRange get_firmware_range(PetoiModel model, PetoiBoard board, int channel) {
  const int pair_index = (channel - kOpenCatFirstChannel) / 2;
  if (model == PetoiModel::kBittle) return kBittleLimits[pair_index];
  const AngleRange nyboard = kNybbleNyBoardLimits[pair_index];
  const AngleRange esp32 = kNybbleEsp32Limits[pair_index];
  if (board != PetoiBoard::kEither) return board == PetoiBoard::kEsp32 ? esp32 : nyboard;
  return {std::max(nyboard.min_deg, esp32.min_deg), std::min(nyboard.max_deg, esp32.max_deg)};
}

/// The upper legs come first, then the knees: left front, right front, right hind, left hind.
int get_channel(const Robot& robot, std::size_t joint_index) {
  const Leg& leg = robot.legs[joint_index / 2];
  const bool left = leg.hip_left_mm > 0;
  const int corner = leg.hip_forward_mm > 0 ? (left ? 0 : 1) : (left ? 3 : 2);
  return (joint_index % 2 == 0 ? kOpenCatFirstChannel : kFirstKneeChannel) + corner;
}

bool is_hind_channel(int channel) { return (channel - kOpenCatFirstChannel) % 4 >= 2; }

/// The model whose knees bend as this robot's do when it stands: a Bittle's all rearward, and a
/// Nybble's rearward in front and forward behind.
std::optional<PetoiModel> infer_model_from_knees(const Robot& robot, const Rig& rig) {
  int hind_forward_count = 0;
  for (std::size_t index = 1; index < rig.joints.size(); index += 2) {
    const RigJoint& knee = rig.joints[index];
    if (!knee.petoi) return std::nullopt;
    const double flexion_deg = knee.petoi->command_at(knee.stand_rad) - kStraightKneeDeg;
    if (std::abs(flexion_deg) < kStraightKneeToleranceDeg) return std::nullopt;
    if (flexion_deg < 0) continue;
    if (!is_hind_channel(get_channel(robot, index))) return std::nullopt;
    ++hind_forward_count;
  }
  if (hind_forward_count == 1) return std::nullopt;
  return hind_forward_count == 0 ? PetoiModel::kBittle : PetoiModel::kNybble;
}

/// A Bittle stands with every upper leg at a positive angle, and a Nybble's hind ones are negative.
PetoiModel infer_model_from_stance(const Rig& rig, const Calibration& calibration) {
  for (std::size_t index = 0; index < rig.joints.size(); ++index) {
    const JointCalibration& joint = calibration.joints[index];
    const bool negative = joint.command_at(rig.joints[index].stand_rad) < 0;
    if (joint.channel < kFirstKneeChannel && negative != is_hind_channel(joint.channel))
      return PetoiModel::kBittle;
  }
  return PetoiModel::kNybble;
}

constexpr std::string_view kCalibrationAdvice =
    "Write a line for each joint under [calibration.opencat], as NAME = { channel = 8, centre = 0, "
    "per_degree = 1, min = -80, max = 80 }. Channels 8 to 11 are the upper legs and 12 to 15 the "
    "knees, each from the left front, right front, right hind to the left hind. Send the robot "
    "'kcalib', which puts every joint at Petoi's 0; if the robot file's angle for that pose is A "
    "degrees, centre is -A x per_degree. Send 'm8 10' to see a channel's direction: per_degree is "
    "1 if the robot file's angle grows too, and otherwise -1";

std::string describe_unknown_zeros(const Robot& robot, std::optional<PetoiModel> model) {
  if (robot.built_in)
    return "a built-in robot's joints are not Petoi's. Import your robot's URDF, or copy this one "
           "with 'regait robot'";
  if (model == PetoiModel::kNybble)
    return "this robot is built like a Nybble, whose hind knees have other zeros than a Bittle's";
  return "this robot's legs are not built like a Bittle's";
}

Calibration infer_bittle_calibration(const Robot& robot, const Rig& rig) {
  Calibration calibration{ServoKind::kOpenCat};
  for (std::size_t index = 0; index < rig.joints.size(); ++index) {
    JointCalibration joint = rig.joints[index].petoi.value_or(JointCalibration{});
    joint.channel = get_channel(robot, index);
    joint.min = facts_of(calibration.kind).lowest;
    joint.max = facts_of(calibration.kind).highest;
    validate(joint, calibration.kind, calibration.joints);
    calibration.joints.push_back(joint);
  }
  return calibration;
}

/// The firmware drives all eight joints, so those of a damaged leg need their zeros too.
Calibration order_calibration(const Calibration& measured, const Rig& rig) {
  Calibration calibration{ServoKind::kOpenCat};
  for (const RigJoint& joint : rig.joints) {
    const JointCalibration* found = measured.find(joint.name);
    if (found == nullptr) {
      throw InputError(fmt::format(
          "joint {} has no line under [calibration.opencat], and servos are not driven on guesses; "
          "OpenCat drives all eight, even those of a damaged leg. {}",
          in_quotes(joint.name), kCalibrationAdvice));
    }
    validate(*found, calibration.kind, calibration.joints);
    calibration.joints.push_back(*found);
  }
  return calibration;
}

std::string format_calibration(const Calibration& calibration) {
  std::string text = "[calibration.opencat]";
  for (const JointCalibration& joint : calibration.joints) {
    // A JSON string is also a TOML key.
    text += fmt::format(
        "\n{} = {{ channel = {}, centre = {:g}, per_degree = {:g}, min = {:g}, max = {:g} }}",
        Json(joint.joint).dump(-1, ' ', false, Json::error_handler_t::replace), joint.channel,
        joint.centre, joint.per_degree, joint.min, joint.max);
  }
  return text;
}

}  // namespace

OpenCatJoints resolve_opencat_joints(const Robot& robot, const Rig& rig) {
  if (robot.legs.size() != 4 || rig.joints.size() != kOpenCatJointCount) {
    throw InputError(
        fmt::format("an OpenCat gait moves 4 legs of 2 joints, but this robot has {} legs and {} "
                    "joints; export it --to arduino or c",
                    robot.legs.size(), rig.joints.size()));
  }
  // A Nybble's file may allow a Bittle's stance, and the import may have chosen that one.
  const std::optional<PetoiModel> model = lower_case(robot.name).contains("nybble")
                                              ? PetoiModel::kNybble
                                              : infer_model_from_knees(robot, rig);
  if (const Calibration* measured = calibration_of(robot, ServoKind::kOpenCat)) {
    const Calibration calibration = order_calibration(*measured, rig);
    return {model.value_or(infer_model_from_stance(rig, calibration)), calibration};
  }
  if (model != PetoiModel::kBittle) {
    throw InputError(fmt::format("OpenCat's zeros and signs are not calibrated, and {}. {}",
                                 describe_unknown_zeros(robot, model), kCalibrationAdvice));
  }
  return {PetoiModel::kBittle, infer_bittle_calibration(robot, rig)};
}

Calibration apply_firmware_limits(const JointGait& gait, const OpenCatJoints& joints,
                                  PetoiBoard board) {
  Calibration narrowed = joints.calibration;
  for (JointCalibration& joint : narrowed.joints) {
    const AngleRange range = get_firmware_range(joints.model, board, joint.channel);
    joint.min = std::max(joint.min, range.min_deg);
    joint.max = std::min(joint.max, range.max_deg);
  }
  for_each_frame(gait, [&](const Frame& frame, const FramePlace& location) {
    for (std::size_t index = 0; index < frame.size(); ++index) {
      const JointCalibration& joint = narrowed.joints[index];
      const double angle_deg = joint.command_at(frame[index]);
      if (angle_deg >= joint.min && angle_deg <= joint.max) continue;
      throw InputError(fmt::format(
          "{} sends {} to {:.1f} degrees, past the limits of {:g} to {:g} on channel {} of a {}, "
          "where the firmware would clamp it; check the zeros, put these lines in the robot file, "
          "and make a gait within them with 'gait --model physics --from':\n{}",
          to_string(location), in_quotes(joint.joint), angle_deg, joint.min, joint.max,
          joint.channel, joints.model == PetoiModel::kBittle ? "Bittle" : "Nybble",
          format_calibration(narrowed)));
    }
  });
  return narrowed;
}

}  // namespace regait
