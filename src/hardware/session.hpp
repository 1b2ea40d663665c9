#pragma once

#include "hardware/board.hpp"
#include "regait/core/console.hpp"
#include "regait/core/progress.hpp"

namespace regait {

struct SessionResult {
  double walked_s = 0;
  int frames = 0;
  int late_frames = 0;  ///< sent over half a frame after their time
  bool interrupted = false;
};

/// Throws InputError unless the port can carry every frame in time. Returns its utilization.
double require_bandwidth(Board& board, const Program& program);

/// Throws RunError if a bus servo is absent, would clip the gait, or lies far outside its limits.
/// Returns where each one is, or nothing for pulse servos.
std::vector<int> inspect_servos(Board& board, const Program& program);

struct SessionPlan {
  std::vector<Direction> motions;
  double seconds = 0;  ///< of each, carried on to the end of its loop
  std::vector<int> positions = {};
  ProgressCallback on_progress = {};        ///< false: stop, sit and release
  std::function<bool()> must_release = {};  ///< true: go limp at once
  Console console = {};                     ///< told at once of a stop, and its cause
};

struct SessionDuration {
  std::vector<double> motions_s = {};  ///< of each motion's start and loops
  double total_s = 0;                  ///< from enabling the first servo to the release
};

/// How long the session takes if nothing stops it.
SessionDuration compute_session_duration(const Program& program, const SessionPlan& plan);

/// Configures and enables the servos, stands, walks, stops, sits and releases. After an error it
/// does as much of that ending as it can, and then throws.
SessionResult run_session(Board& board, const Program& program, const SessionPlan& plan);

}  // namespace regait
