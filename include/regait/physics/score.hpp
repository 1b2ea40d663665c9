#pragma once

#include <string>
#include <vector>

#include "regait/core/statistics.hpp"
#include "regait/gait/joint_gait.hpp"
#include "regait/gait/recording.hpp"

namespace regait {

/// A gait is scored in physics on its first 5 s from standing.
inline constexpr double kRolloutS = 5;
inline constexpr double kMaxCyclesASecond = 2;

// The safe pace's margins.
inline constexpr double kSafeLoadShare = 0.4;        ///< root-mean-square, of the stall torque
inline constexpr double kSafeSpeedShare = 0.7;       ///< commanded, of the no-load speed
inline constexpr double kSafeClearanceShare = 0.04;  ///< of the leg's length
inline constexpr double kSafeVeerDeg = 15;           ///< of the heading or the path, in kRolloutS

struct JointLoad {
  std::string joint;
  double rms_share = 0;  ///< of the stall torque
  double peak_share = 0;
  double speed_share = 0;  ///< the fastest command, of the no-load speed
};

/// Shares of the time, which together tell walking from other ways of getting along.
struct Conduct {
  double feet_down = 0;  ///< of the undamaged feet, on average
  double airborne = 0;
  double dragging = 0;   ///< the trunk or a thigh is on the floor
  double colliding = 0;  ///< with itself
  double at_limit = 0;   ///< a joint is against its end stop
};

/// One motion on freshly varied robots, with the fine solver and every collision.
struct MotionScore {
  Direction direction = Direction::kForward;
  int rollouts = 0;
  int failed = 0;     ///< it fell, or the simulation diverged; those count as no progress
  Spread speed_m_s;   ///< in its direction; for a turn, that of the feet around the centre
  Spread turn_deg;    ///< in kRolloutS, without its sign
  Spread sideways_m;  ///< off the line, or for a turn off the spot
  double cycle_s = 0;
  Conduct conduct;
  double clearance_m = 0;  ///< how high the lowest-stepping foot is lifted
  double safe_clearance_m = 0;
  std::vector<JointLoad> loads;
  /// For each leg, whether it is down in each frame of one settled cycle on the nominal robot.
  std::vector<std::vector<bool>> footfalls;
  Recording recording;  ///< of the nominal robot

  /// Each way in which this is not walking, in words. Empty for a good gait.
  std::vector<std::string> faults;
  /// Each of the safe pace's margins that it does not keep.
  std::vector<std::string> margins_missed;
};

}  // namespace regait
