#include "emit/opencat.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/embedded.hpp"
#include "regait/core/error.hpp"
#include "regait/core/text.hpp"
#include "regait/servo/program.hpp"

namespace regait {
namespace {

/// An upload ends at this byte, so no frame count and no angle may equal it.
constexpr int kEndByte = '~';

/// What fits in a NyBoard's 467-byte command buffer.
constexpr int kMaxNyBoardFrames = 57;

/// `delayShort + delayMid` in OpenCatEsp32's src/OpenCat.h. A NyBoard has no fixed frame time.
constexpr double kEsp32FrameMs = 11;

/// The firmware moves to a skill's first frame at its own speed, taken here to need 0.5 s.
constexpr int kLeadInFrames = 25;

/// Angles in the order of the channels, in degrees divided by the skill's ratio.
using SkillRow = std::array<long, kOpenCatJointCount>;

struct EncodedSkill {
  int ratio = 1;
  SkillRow stand = {};
  std::vector<SkillRow> loop = {};
};

Frame interpolate_loop(const std::vector<Frame>& loop, double position) {
  const auto index = static_cast<std::size_t>(position);
  Frame frame = loop[index % loop.size()];
  for (std::size_t joint = 0; joint < frame.size(); ++joint)
    frame[joint] = std::lerp(frame[joint], loop[(index + 1) % loop.size()][joint],
                             position - std::floor(position));
  return frame;
}

int count_skill_frames(const Motion& motion, const OpenCatTiming& timing) {
  const double exact_count = static_cast<double>(motion.loop.size() * kFrameMs) / timing.frame_ms;
  int count = std::max(2, static_cast<int>(std::lround(exact_count)));
  if (count == kEndByte) count += timing.max_frames > kEndByte ? 1 : -1;
  if (count <= timing.max_frames) return count;
  throw InputError(fmt::format(
      "the {} loop is {} frames of {:g} ms, {} more than the {} that the board holds; {}make a "
      "quicker gait",
      to_string(motion.direction), count, timing.frame_ms, count - timing.max_frames,
      timing.max_frames,
      timing.board == PetoiBoard::kEsp32 ? "" : "give --max-frames 127 for an ESP32, or "));
}

SkillRow encode_row(const Frame& frame, const Calibration& calibration, int ratio) {
  SkillRow row{};
  for (std::size_t index = 0; index < frame.size(); ++index) {
    const JointCalibration& joint = calibration.joints[index];
    // Rounding must not carry an angle past its limit.
    row[joint.channel - kOpenCatFirstChannel] = std::lround(std::min(
        std::max(std::round(joint.command_at(frame[index]) / ratio), std::ceil(joint.min / ratio)),
        std::floor(joint.max / ratio)));
  }
  return row;
}

Frame decode_row(const SkillRow& row, const Calibration& calibration, int ratio) {
  Frame frame;
  for (const JointCalibration& joint : calibration.joints) {
    frame.push_back(
        joint.angle_rad_at(static_cast<double>(ratio * row[joint.channel - kOpenCatFirstChannel])));
  }
  return frame;
}

EncodedSkill encode_skill(const JointGait& gait, const Calibration& calibration, int frame_count) {
  EncodedSkill skill;
  for_each_frame(gait, [&](const Frame& frame, const FramePlace& /*location*/) {
    for (std::size_t index = 0; index < frame.size(); ++index) {
      if (std::abs(calibration.joints[index].command_at(frame[index])) > kEndByte - 1)
        skill.ratio = 2;
    }
  });
  skill.stand = encode_row(gait.stand, calibration, skill.ratio);
  const std::vector<Frame>& loop = gait.motions.front().loop;
  for (int row = 0; row < frame_count; ++row) {
    const double position = static_cast<double>(row * loop.size()) / frame_count;
    skill.loop.push_back(encode_row(interpolate_loop(loop, position), calibration, skill.ratio));
  }
  return skill;
}

/// A whole number of frames makes the cycle shorter or longer than the gait's own.
void require_skill_speed(const EncodedSkill& skill, const Rig& rig, const Calibration& calibration,
                         double frame_ms) {
  for (std::size_t index = 0; index < rig.joints.size(); ++index) {
    const JointCalibration& joint = calibration.joints[index];
    const int column = joint.channel - kOpenCatFirstChannel;
    const double max_step_deg = std::abs(joint.per_degree) * rig.joints[index].max_speed_rad_s /
                                kDegreeRad * frame_ms / 1000;
    for (std::size_t row = 0; row < skill.loop.size(); ++row) {
      const long step =
          std::abs(skill.loop[(row + 1) % skill.loop.size()][column] - skill.loop[row][column]);
      // Rounding adds up to one unit to a step, and takes it from a later one.
      if (static_cast<double>(skill.ratio * (step - 1)) <= max_step_deg) continue;
      throw InputError(fmt::format(
          "at {:g} ms a frame, frame {} of the skill moves {} at {:.0f}% of its servo's no-load "
          "speed; make a slower gait with --pace safe",
          frame_ms, row + 1, in_quotes(joint.joint),
          100 * static_cast<double>(skill.ratio * step) / max_step_deg));
    }
  }
}

Motion sample_playback(const EncodedSkill& skill, const Calibration& calibration, double frame_ms) {
  const auto decode = [&](const SkillRow& row) {
    return decode_row(row, calibration, skill.ratio);
  };
  Motion played;
  for (int frame = 1; frame <= kLeadInFrames; ++frame) {
    played.start.push_back(interpolate_loop({decode(skill.stand), decode(skill.loop.front())},
                                            1.0 * frame / kLeadInFrames));
  }
  const auto row_count = static_cast<long>(skill.loop.size());
  const long frame_count =
      std::max(1L, std::lround(static_cast<double>(row_count) * frame_ms / kFrameMs));
  for (long frame = 0; frame < frame_count; ++frame)
    played.loop.push_back(decode(skill.loop[frame * row_count / frame_count]));
  return played;
}

std::string format_rows(const EncodedSkill& skill) {
  std::string text = fmt::format("{}, 0, 0, {},\n", skill.loop.size(), skill.ratio);
  for (const SkillRow& row : skill.loop) text += fmt::format("{:4},\n", fmt::join(row, ","));
  return text;
}

/// Stops the firmware from compiling for a model or a board that the skill was not made for.
std::string format_target_guards(PetoiModel model, PetoiBoard board) {
  const auto format_guard = [](std::string_view macro, std::string_view message) {
    return fmt::format("#ifdef {}\n#error \"{}\"\n#endif\n", macro, message);
  };
  std::string text =
      model == PetoiModel::kBittle
          ? format_guard("NYBBLE", "This skill has a Bittle's zeros; write [calibration.opencat].")
          : format_guard("BITTLE",
                         "This skill has a Nybble's zeros; correct [calibration.opencat].");
  if (board == PetoiBoard::kNyBoard)
    text +=
        format_guard("ESP32", "This skill is timed for a NyBoard; export with --max-frames 127.");
  if (board == PetoiBoard::kEsp32)
    text += format_guard("__AVR__", "This skill is for an ESP32; export without --max-frames.");
  return text;
}

std::string format_header(const EncodedSkill& skill, Direction direction, PetoiModel model,
                          const OpenCatTiming& timing) {
  // The firmware matches a name by all but its last letter, so no name is a prefix of another.
  const std::string name = fmt::format("regait{:c}L", std::toupper(to_string(direction).front()));
  return fmt::format(
      "// A {0} gait from regait, for {1:g} ms a frame. The script beside this file plays it with\n"
      "// no change to the firmware. To build it in instead, paste this into the firmware's\n"
      "// Instinct header, add \"{2}N\" to skillNameWithType and {2} to progmemPointer,\n"
      "// turn balancing off (G on a NyBoard, gb on an ESP32), and send k{2}.\n"
      "// Keep the final L: under any other name the firmware swaps left and right at random.\n"
      "{3}const int8_t {2}[] PROGMEM = {{\n{4}}};\n",
      to_string(direction), timing.frame_ms, name, format_target_guards(model, timing.board),
      format_rows(skill));
}

std::string format_script(const EncodedSkill& skill, const Rig& rig, PetoiModel model,
                          PetoiBoard board) {
  constexpr std::array kBoardNames{R"("NyBoard")", R"("ESP32")", "None"};
  // A posture is one frame of all 16 joints; the first 8 are the head's and the tail's.
  const std::string settings = fmt::format(
      "SKILL = {{\n\"model\": \"{}\",\n\"board\": {},\n\"has_damaged_leg\": {},\n"
      "\"stand\": [1, 0, 0, {}, 0, 0, 0, 0, 0, 0, 0, 0, {}],\n\"gait\": [\n{}],\n}}\n",
      model == PetoiModel::kBittle ? "Bittle" : "Nybble", kBoardNames[static_cast<int>(board)],
      std::ranges::all_of(rig.joints, &RigJoint::driven) ? "False" : "True", skill.ratio,
      fmt::join(skill.stand, ", "), format_rows(skill));
  return replaced(embedded("opencat_play.py"), "SKILL = {}\n", settings);
}

}  // namespace

OpenCatTiming select_opencat_timing(std::optional<double> frame_ms, int max_frames) {
  if (max_frames > kMaxNyBoardFrames)
    return {PetoiBoard::kEsp32, frame_ms.value_or(kEsp32FrameMs), max_frames};
  return {frame_ms ? PetoiBoard::kEither : PetoiBoard::kNyBoard, frame_ms.value_or(kFrameMs),
          max_frames};
}

OpenCatSkill make_opencat_skill(const JointGait& gait, const Motion& motion, const Rig& rig,
                                const OpenCatJoints& joints, const OpenCatTiming& timing) {
  // A skill has no start and no stop.
  const JointGait selected{
      gait.joints, gait.stand, {{.direction = motion.direction, .loop = motion.loop}}};
  require_within_limits(selected, rig, joints.calibration);
  const Calibration calibration = apply_firmware_limits(selected, joints, timing.board);
  const int frame_count = count_skill_frames(motion, timing);
  const EncodedSkill encoded = encode_skill(selected, calibration, frame_count);
  require_skill_speed(encoded, rig, calibration, timing.frame_ms);
  OpenCatSkill skill{format_header(encoded, motion.direction, joints.model, timing),
                     format_script(encoded, rig, joints.model, timing.board), frame_count,
                     sample_playback(encoded, calibration, timing.frame_ms)};
  skill.played.direction = motion.direction;
  return skill;
}

}  // namespace regait
