#pragma once

#include <filesystem>

#include "regait/core/console.hpp"
#include "regait/core/progress.hpp"
#include "regait/hardware/link.hpp"
#include "regait/tasks/score.hpp"

namespace regait {

struct PlayOptions {
  std::filesystem::path gait;
  RobotChoice robot;
  LinkOptions link = {};
  std::vector<Direction> motions = {};  ///< played in turn; empty: the gait's first
  double seconds = 5;                   ///< of each, carried on to the end of its loop
  bool confirmed = false;               ///< else it asks on the console before anything moves
  Console console = {};
  ProgressCallback on_progress = {};        ///< false: stop, sit and release
  std::function<bool()> must_release = {};  ///< true: go limp at once
  bool skip_checks = false;                 ///< omit the pre-flight check's simulation
};

struct PlayReport {
  double walked_s = 0;
  int frames = 0;
  int late_frames = 0;
  double link_share = 0;  ///< of the port's capacity, in the busiest frame
  bool interrupted = false;
};

/// `regait play`. Nothing moves until every frame and the link have been checked.
PlayReport play_gait(const PlayOptions& options);

/// The same for a gait in memory, on a robot that has been loaded. `options.gait` is not read.
PlayReport play_gait(const SavedGait& saved, const Robot& robot, const PlayOptions& options);

}  // namespace regait
