#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "regait/gait/joint_gait.hpp"
#include "regait/hybrid/policy.hpp"

namespace regait {

inline constexpr double kMaxExportS = 3600;

std::vector<std::string> export_format_names();

struct ExportOptions {
  std::filesystem::path gait;  ///< or a policy.json
  std::string robot;           ///< empty for a policy
  std::string to;              ///< one of export_format_names()
  /// A file. For a sketch, the folder to put it in, unless this ends in .ino.
  std::filesystem::path out;
  bool overwrite = false;
  double seconds = 5;  ///< of a CSV file or a trajectory
  /// Unset: every motion for firmware, and otherwise the gait's first.
  std::optional<Direction> motion = std::nullopt;
  std::vector<std::string> damage = {};
  std::string servos = {};  ///< for C: which calibration; empty: the robot's first
  /// For OpenCat: how long its firmware holds a frame. Unset: 20, or 11 on an ESP32.
  std::optional<double> frame_ms = std::nullopt;
  int max_frames = 55;       ///< for OpenCat: what a NyBoard holds; over 57 means an ESP32
  bool skip_checks = false;  ///< omit the pre-flight check's simulation
};

/// A motion in physics, as it was made and as the target will play it.
struct Rescore {
  Direction direction = Direction::kForward;
  double exact_m_s = 0;
  double exported_m_s = 0;
  double exact_deg_s = 0;  ///< the rate of turning, without its sign
  double exported_deg_s = 0;
};

struct ExportReport {
  std::filesystem::path file;
  int start_ticks = 0;  ///< of the first motion
  int loop_ticks = 0;
  int tick_ms = 0;  ///< how long an activation or a frame is held
  std::vector<Rescore> rescores = {};
  std::vector<std::string> notes = {};  ///< what the user must know to run it
};

/// One file of C99 that holds the scaling, the selector and the policy, with test vectors.
std::string policy_as_c(const Policy& policy);

/// `regait export`
ExportReport export_gait(const ExportOptions& options);

struct BridgeOptions {
  std::string board;  ///< "arduino" or "arduino-pca9685"
  std::filesystem::path out;
  bool overwrite = false;
};

/// `regait bridge`: a sketch that lets `calibrate` and `play` use an Arduino.
ExportReport export_bridge(const BridgeOptions& options);

}  // namespace regait
