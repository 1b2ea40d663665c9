#pragma once

#include <span>
#include <vector>

#include "regait/gait/robot.hpp"

namespace regait {

enum class Pace {
  kSafe,  ///< also holds up on looser and slower servos than were measured
  kFast,  ///< takes the measurements at their word
};

/// The robot with twice its play, plus a tenth of its longest throw.
Robot loosened(Robot robot);

/// The robot with every servo at four fifths of its speed.
Robot slowed(Robot robot);

inline Robot worn(const Robot& robot) { return loosened(slowed(robot)); }

/// The robots that a gait is scored on, the measured one first.
std::vector<Robot> robots_for(Pace pace, const Robot& measured);

/// One score from a gait's distances on `robots_for(Pace::kSafe, ...)`: their geometric mean.
/// An arithmetic mean forgives a collapse on one robot, and the minimum tunes the gait to the
/// worst robot at the measured one's expense.
double safe_score_m(std::span<const double, 4> distances_m);

}  // namespace regait
