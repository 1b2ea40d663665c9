#pragma once

#include "regait/formats/gait_file.hpp"
#include "regait/gait/rig.hpp"
#include "regait/physics/score.hpp"

/// The one check that a gait passes before it drives servos, as docs/safety.md describes it.
namespace regait {

struct PreflightOptions {
  std::vector<Direction> motions = {};  ///< empty: the gait's first, or all of them
  bool defaults_to_all_motions = false;
  bool keep_reflexes = false;
  bool skip_simulation = false;
  int threads = 0;  ///< 0: every core
};

/// All that an output may use.
struct CheckedGait {
  Robot robot;                ///< with the gait's damage added
  std::vector<Fault> faults;  ///< the gait's, on legs that work
  Rig rig;                    ///< a dead, missing or locked joint is not driven
  /// The chosen motions, in the robot's joint order. A joint that is not driven stays standing.
  JointGait gait;
  std::vector<MotionScore> scores;  ///< for each motion; empty if the simulation was skipped
  std::vector<std::string> notes;   ///< for the user
};

/// Throws InputError, with the cause and the remedy, if a frame moves a locked joint, is outside a
/// joint's or a calibration's limits or exceeds a servo's no-load speed, or if a motion does not
/// walk in simulation.
CheckedGait run_preflight(const SavedGait& saved, const Robot& robot,
                          const PreflightOptions& options);

/// Scores `played`, a rounded or resampled form of `checked.gait`, on the same simulated robots.
std::vector<MotionScore> simulate_checked_gait(const CheckedGait& checked, const JointGait& played);

}  // namespace regait
