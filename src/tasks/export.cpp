#include "regait/tasks/export.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "emit/emit.hpp"
#include "emit/opencat.hpp"
#include "emit/policy.hpp"
#include "regait/core/error.hpp"
#include "regait/core/text.hpp"
#include "regait/formats/files.hpp"
#include "regait/formats/frames_csv.hpp"
#include "regait/formats/learner_file.hpp"
#include "regait/formats/robot_file.hpp"
#include "regait/servo/player.hpp"
#include "tasks/driving.hpp"
#include "tasks/preflight.hpp"

namespace regait {
namespace {

namespace fs = std::filesystem;

/// In the order of export_format_names().
enum class Format { kActivations, kCsv, kC, kArduino, kArduinoPca9685, kOpenCat, kRos2 };

constexpr double kMinKeptSpeedFraction = 0.5;

constexpr std::string_view kPinMapNote =
    "Channel n is pin n + 2, except that channel 11 is pin A5. Connect no servo to pin 13, which "
    "the bootloader pulses at every reset.";

bool is_sketch(Format format) {
  return format == Format::kArduino || format == Format::kArduinoPca9685;
}

/// The Arduino IDE wants a sketch in a folder of the same name.
fs::path sketch_path(const fs::path& out) {
  if (lower_case(out.extension().string()) == ".ino") return out;
  const fs::path folder = fs::absolute(out / "").lexically_normal().parent_path();
  return out / (folder.filename().string() + ".ino");
}

fs::path get_script_path(const fs::path& skill_path) {
  return skill_path.parent_path() / (skill_path.stem().string() + "_play.py");
}

/// Why this export leaves out the reflexes of `policy`; empty if it includes them.
std::string_view explain_omitted_reflexes(const Policy& policy, const ExportOptions& options,
                                          Format format) {
  if (std::holds_alternative<KnownOnly>(policy.table))
    return "learning found none that improve on it";
  if (format != Format::kC && !is_sketch(format))
    return "only --to c, arduino and arduino-pca9685 can run them";
  if (options.motion.value_or(Direction::kForward) != Direction::kForward)
    return "they act only while it walks forward";
  if (!std::holds_alternative<AnchorTable>(policy.table))
    return "firmware can run only those that 'learn' makes with its default method";
  return "";
}

/// Throws RunError if the motion falls or loses much of its speed in the target's rounding.
Rescore compare_scores(const MotionScore& exact, const MotionScore& exported) {
  const Rescore rescore{exact.direction, exact.speed_m_s.median, exported.speed_m_s.median,
                        exact.turn_deg.median / kRolloutS, exported.turn_deg.median / kRolloutS};
  std::string problem;
  if (exported.failed > exact.failed) {
    problem = fmt::format("falls in {} of {} runs", exported.failed, exported.rollouts);
  } else if (rescore.exported_m_s >= kMinKeptSpeedFraction * rescore.exact_m_s) {
    return rescore;
  } else if (turns(exact.direction)) {
    problem = fmt::format("makes {:.1f} degrees/s in place of {:.1f}", rescore.exported_deg_s,
                          rescore.exact_deg_s);
  } else {
    problem =
        fmt::format("makes {:.3f} m/s in place of {:.3f}", rescore.exported_m_s, rescore.exact_m_s);
  }
  throw RunError(
      fmt::format("rounded for this target, the {} gait {}, so nothing was saved; use another "
                  "target, or a gait with longer strides",
                  to_string(exact.direction), problem));
}

class Export {
 public:
  Export(const ExportOptions& options, Format format)
      : options_(options),
        format_(format),
        robot_(load_chosen({options.robot, options.damage})),
        saved_(load_gait(options.gait, robot_)) {
    report_.file = is_sketch(format) ? sketch_path(options.out) : options.out;
    require_output_path(report_.file);
    if (format == Format::kOpenCat) require_output_path(get_script_path(report_.file));
    if (is_sketch(format)) require_own_calibration(robot_);
  }

  ExportReport run() {
    const std::string text = format_ == Format::kActivations
                                 ? activations()
                                 : naming(options_.robot, [&] { return frames(); });
    write_file(report_.file, text, options_.overwrite);
    if (!script_.empty()) write_file(get_script_path(report_.file), script_, options_.overwrite);
    return report_;
  }

 private:
  void require_output_path(const fs::path& output) const {
    const fs::path robot_file = options_.robot;
    for (const auto& input : {options_.gait, options_.gait / "gait.json", robot_file,
                              robot_file_at(robot_file), robot_.scene})
      require_distinct(output, input);
    require_writable(output, options_.overwrite);
  }

  std::string activations() {
    if (saved_.cycle.loop.empty() ||
        options_.motion.value_or(Direction::kForward) != Direction::kForward) {
      throw InputError(
          fmt::format("{}: has no activations for that; export it --to csv, or make a gait with "
                      "--model kinematic",
                      options_.gait.string()));
    }
    set_timing(ticks_in(saved_.cycle.start), ticks_in(saved_.cycle.loop), kTickMs);
    note_timing("activations");
    return activations_text(saved_.cycle, static_cast<int>(saved_.legs.size()));
  }

  void set_timing(int start, int loop, int tick_ms) {
    report_.start_ticks = start;
    report_.loop_ticks = loop;
    report_.tick_ms = tick_ms;
  }

  void note_timing(std::string_view what) {
    report_.notes.push_back(
        fmt::format("The gait has {} {} to start, then a loop of {}. Hold each for {} ms.",
                    report_.start_ticks, what, report_.loop_ticks, report_.tick_ms));
  }

  std::string frames() {
    const bool has_one_motion =
        format_ == Format::kCsv || format_ == Format::kRos2 || format_ == Format::kOpenCat;
    checked_ = run_preflight(
        saved_, robot_,
        {.motions = options_.motion ? std::vector{*options_.motion} : std::vector<Direction>(),
         .defaults_to_all_motions = !has_one_motion,
         .keep_reflexes = !has_one_motion,
         .skip_simulation = options_.skip_checks});
    gait_ = checked_.gait;
    rig_ = checked_.rig;
    report_.notes = checked_.notes;
    take_reflexes();
    const Motion& first = gait_.motions.front();
    set_timing(static_cast<int>(first.start.size()) + 1, static_cast<int>(first.loop.size()),
               kFrameMs);
    if (format_ == Format::kOpenCat) return skill();
    if (format_ == Format::kRos2) return make_trajectory();
    if (format_ != Format::kCsv) return format_ == Format::kC ? c_file() : sketch();
    note_timing("rows");
    return frames_csv(gait_, first, options_.seconds);
  }

  void take_reflexes() {
    if (!saved_.reflex_policy) return gait_.reflexes.clear();
    const std::string_view reason =
        explain_omitted_reflexes(*saved_.reflex_policy, options_, format_);
    if (!reason.empty()) {
      report_.notes.push_back(fmt::format("This is the gait without its reflexes: {}.", reason));
      return gait_.reflexes.clear();
    }
    reflexes_ = reflex_source(gait_.reflexes, std::get<AnchorTable>(saved_.reflex_policy->table));
    report_.notes.emplace_back(
        "Its reflexes need your IMU's readings: write regait_read_imu(), as the file describes.");
  }

  std::string make_trajectory() {
    report_.notes.push_back("Send it once, with your controller's name:\n  " +
                            make_ros2_command(report_.file.string()));
    report_.notes.emplace_back(
        "A controller that has more joints than the file needs allow_partial_joints_goal: true.");
    return ros2_yaml(gait_, gait_.motions.front(), rig_, options_.seconds);
  }

  Program program_for(ServoKind kind, const BoardLimits& board) {
    if (robot_.built_in) report_.notes.emplace_back(kNominalCalibrationNote);
    return compile_program(gait_, rig_, calibration_for(robot_, rig_, kind), board);
  }

  std::string c_file() {
    ServoKind kind =
        robot_.calibrations.empty() ? ServoKind::kPulse : robot_.calibrations.front().kind;
    if (!options_.servos.empty() || kind == ServoKind::kOpenCat) {
      std::vector<std::string> names = servo_kind_names();
      names.pop_back();
      kind = static_cast<ServoKind>(index_of_name(
          options_.servos.empty() ? "pulse" : options_.servos, names, "kind of servo"));
    }
    const Program program = program_for(kind, {"the player"});
    rescore(as_played(gait_, program));
    report_.notes.push_back(fmt::format(
        "Its commands are for {} servos, in {}; the top of the file says how to call it.",
        facts_of(kind).name, facts_of(kind).unit));
    if (kind == ServoKind::kFeetech) report_.notes.emplace_back(kFeetechAccelerationNote);
    return c_source(program, reflexes_, robot_.name, kind, robot_.built_in);
  }

  std::string sketch() {
    const Outputs outputs = format_ == Format::kArduino ? Outputs::kPins : Outputs::kPca9685;
    const Program program = program_for(ServoKind::kPulse, sketch_limits(outputs, robot_.board));
    const Sketch made = walking_sketch(program, reflexes_, robot_.name, outputs, robot_.board);
    rescore(as_played(gait_, program));
    std::string keys;
    for (const Motion& motion : gait_.motions)
      keys += fmt::format("{0:.1} {0}, ", to_string(motion.direction));
    report_.notes.push_back(
        fmt::format("It has {} bytes of tables, and {}. {}", made.table_bytes,
                    made.fits_uno ? "fits an Uno" : "needs a Mega",
                    outputs == Outputs::kPins
                        ? kPinMapNote
                        : "Channels 0 to 15 are at I2C address 0x40, and 16 to 31 at 0x41."));
    if (made.fits_uno && made.uses_pin_a5 && !reflexes_.definitions.empty())
      report_.notes.emplace_back("On an Uno, A5 is the I2C clock: with an I2C IMU, use a Mega.");
    report_.notes.push_back(fmt::format(
        "The robot stays limp until you send a lone letter at 115200 baud: {}s stand, x "
        "sit and release.",
        keys));
    return made.text;
  }

  std::string skill() {
    const OpenCatTiming timing = select_opencat_timing(options_.frame_ms, options_.max_frames);
    const OpenCatSkill made = make_opencat_skill(
        gait_, gait_.motions.front(), rig_, resolve_opencat_joints(checked_.robot, rig_), timing);
    script_ = made.script;
    set_timing(0, made.frame_count, static_cast<int>(timing.frame_ms));
    rescore({gait_.joints, gait_.stand, {made.played}});
    report_.notes.push_back(
        fmt::format("Play it, unmirrored and with IMU balancing off, with: python3 {} PORT",
                    shell_word(get_script_path(report_.file).string())));
    report_.notes.push_back(
        fmt::format("A skill has no timing of its own. This one needs {:g} ms a frame: time your "
                    "robot's, and give it as --frame-ms.{}",
                    timing.frame_ms,
                    timing.board == PetoiBoard::kNyBoard
                        ? " It is for a NyBoard; for an ESP32, give --max-frames 127."
                        : ""));
    if (!std::ranges::all_of(rig_.joints, &RigJoint::driven))
      report_.notes.emplace_back(
          "OpenCat holds a damaged leg at its standing angles, but moves it at power-up; unplug "
          "the servos of a jammed leg.");
    if (calibration_of(robot_, ServoKind::kOpenCat) == nullptr)
      report_.notes.emplace_back(
          "Zeros and signs were not measured, so try it with the robot in the air first.");
    return made.header;
  }

  void rescore(const JointGait& played) {
    if (options_.skip_checks) return;
    report_.rescores = std::ranges::to<std::vector>(std::views::zip_transform(
        compare_scores, checked_.scores, simulate_checked_gait(checked_, played)));
  }

  const ExportOptions& options_;
  Format format_;
  Robot robot_;
  SavedGait saved_;
  CheckedGait checked_;
  JointGait gait_;
  Rig rig_;
  ReflexSource reflexes_;
  std::string script_;  ///< for OpenCat
  ExportReport report_;
};

ExportReport export_policy(const ExportOptions& options, Format format) {
  const fs::path file =
      fs::is_directory(options.gait) ? options.gait / "policy.json" : options.gait;
  const bool only_a_gait = !fs::exists(file) && fs::exists(options.gait / "gait.json");
  if (format != Format::kC || only_a_gait || !holds_policy(file))
    throw InputError("--robot is missing; give it for a gait, or export a policy.json --to c");
  require_distinct(options.out, file);
  require_writable(options.out, options.overwrite);
  const Policy policy = load_policy(file);
  write_file(options.out, naming(file.string(), [&] { return policy_as_c(policy); }),
             options.overwrite);
  return {.file = options.out, .notes = {"The top of the file says how to call it."}};
}

}  // namespace

std::string policy_as_c(const Policy& policy) { return policy_c_source(policy); }

std::vector<std::string> export_format_names() {
  return {"activations", "csv", "c", "arduino", "arduino-pca9685", "opencat", "ros2"};
}

ExportReport export_gait(const ExportOptions& options) {
  const auto format =
      static_cast<Format>(index_of_name(options.to, export_format_names(), "export format"));
  require_within("seconds", options.seconds, kFrameS, kMaxExportS);
  if (options.frame_ms) require_within("frame-ms", *options.frame_ms, 1, 200);
  require_within("max-frames", options.max_frames, 2, 127);
  return options.robot.empty() ? export_policy(options, format) : Export(options, format).run();
}

ExportReport export_bridge(const BridgeOptions& options) {
  const auto outputs =
      static_cast<Outputs>(index_of_name(options.board, {"arduino", "arduino-pca9685"}, "board"));
  const fs::path file = sketch_path(options.out);
  require_writable(file, options.overwrite);
  write_file(file, bridge_sketch(outputs), options.overwrite);
  ExportReport report{.file = file,
                      .notes = {"Upload it, then give --driver ssc32 to 'calibrate' or 'play'."}};
  if (outputs == Outputs::kPins) {
    report.notes.push_back(
        fmt::format("{} An Uno or Nano cannot use both channel 11 and channel 17.", kPinMapNote));
  }
  return report;
}

}  // namespace regait
