#pragma once

#include "body/body.hpp"
#include "regait/gait/activation_cycle.hpp"
#include "regait/gait/pace.hpp"

namespace regait {

/// The numbers that shape a motion: those for the whole robot, then those for each leg. Each is
/// scaled so that 0 is a plain walk and 1 a change worth trying.
using Stride = std::vector<double>;

enum WholeNumber {
  kRate,
  kStroke,
  kLift,
  kDuty,
  kHeight,
  kSpread,
  kLean,
  kSplay,
  kLead,
  kAirTime,
  kPushEase,
  kSwingEase,
  kLiftEase,
  kArc,
  kPress,
  kSwaySine,
  kSwayCosine,
  kSteer,
  kStartSteer,
  kStartPhase,
  kStartTime,
  kWholeNumbers
};

/// From this value of kRate upward, the cadence is at its limit.
inline constexpr double kMaxCadenceRate = 0.5;

enum LegNumber {
  kLegPhase,
  kLegDuty,
  kLegStroke,
  kLegLift,
  kLegForward,
  kLegOut,
  kLegUp,
  kLegSkew,
  kLegArc,
  kLegSlope,
  kLegNumbers
};

constexpr std::size_t leg_number(std::size_t leg, int number) {
  return kWholeNumbers + leg * kLegNumbers + number;
}
inline std::size_t stride_size(const Body& body) { return leg_number(body.limbs.size(), 0); }

/// When in the cycle a leg comes down, and for what share of it.
struct LegTiming {
  double phase = 0;
  double duty = 0.5;
};

/// A plain stride with this timing.
Stride timed_stride(const std::vector<LegTiming>& timings);

/// The timing of each leg's longest time on the floor in the cycle's loop.
std::vector<LegTiming> timings_of(const ActivationCycle& cycle, std::size_t legs);

/// Draws each foot's path, and follows it with the joints. Every frame is within the joints'
/// limits and no-load speeds, and at the safe pace within their speed margin.
Motion motion_for(const Body& body, const Stride& stride, Direction direction, Pace pace);

}  // namespace regait
