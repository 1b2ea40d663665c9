#include "physics/stride.hpp"

#include <algorithm>

#include "body/kinematics.hpp"
#include "physics/frames.hpp"
#include "regait/physics/score.hpp"

namespace regait {
namespace {

constexpr double kPi = std::numbers::pi;
constexpr double kPhaseUnit = 0.025;
constexpr double kDutyUnit = 0.025;
constexpr double kPlainDuty = 0.55;
constexpr double kFewestCyclesASecond = 0.3;

double wrapped(double phase) { return phase - std::floor(phase); }

/// Bends a run from -1 to 1: above 0 it dwells at the ends.
double eased(double run, double ease) {
  return run + std::clamp(ease, -0.5, 1.0) * (run - run * run * run);
}

/// One foot's closed path in the trunk's frame.
class FootPath {
 public:
  FootPath(const Body& body, const Stride& stride, std::size_t leg, Direction direction)
      : stride_(stride), leg_(leg) {
    const Vec3 stand_m = standing_foot(body.limbs[leg]);
    length_m_ = body.leg_length_m();
    side_ = stand_m.y() < 0 ? -1 : 1;
    const double end = std::clamp(stand_m.x() / (0.3 * length_m_), -1.0, 1.0);
    centre_m_ = stand_m + length_m_ * Vec3(0.03 * stride[kLean] + 0.05 * end * stride[kSplay] +
                                               0.03 * own(kLegForward),
                                           side_ * (0.06 * stride[kSpread] + 0.03 * own(kLegOut)),
                                           -0.05 * stride[kHeight] + 0.008 * own(kLegUp));
    along_ = sense_of(direction) *
             (turns(direction) ? Vec3::UnitZ().cross(stand_m).normalized() : Vec3::UnitX());
    outward_ = Vec3::UnitZ().cross(along_);
    if (outward_.dot(stand_m) < 0) outward_ = -outward_;
    half_stroke_m_ =
        0.2 * length_m_ *
        std::exp(0.2 * stride[kStroke] + 0.1 * own(kLegStroke) - 0.01 * side_ * stride[kSteer]);
    lift_m_ = 0.12 * length_m_ * std::exp(0.25 * stride[kLift] + 0.15 * own(kLegLift));
    duty_ = std::clamp(kPlainDuty + kDutyUnit * (1.5 * stride[kDuty] + own(kLegDuty)), 0.3, 0.9);
  }

  [[nodiscard]] const Vec3& along() const { return along_; }
  [[nodiscard]] double side() const { return side_; }

  [[nodiscard]] Vec3 at(double cycle_phase) const {
    const double phase = wrapped(cycle_phase - kPhaseUnit * own(kLegPhase));
    const double run = phase < duty_ ? eased(1 - 2 * phase / duty_, 0.15 * stride_[kPushEase])
                                     : eased(2 * (phase - duty_) / (1 - duty_) - 1,
                                             0.3 + 0.15 * stride_[kSwingEase]);
    // The lift is centred on the swing, but may lead it and outlast it.
    const double air = std::clamp(1 - duty_ + 0.03 * stride_[kAirTime], 0.1, 0.8);
    const double flight = wrapped(phase + 0.02 * stride_[kLead] - (1 + duty_ - air) / 2);
    const double up_m =
        flight < air
            ? lift_m_ * std::pow(std::sin(kPi * flight / air), std::exp(-0.25 * stride_[kLiftEase]))
            : -0.01 * length_m_ * stride_[kPress] * std::sin(kPi * (flight - air) / (1 - air));
    const double out =
        0.08 * own(kLegSkew) * run - 0.08 * (stride_[kArc] + own(kLegArc)) * (run * run - 1.0 / 3);
    const double sway = stride_[kSwaySine] * std::sin(2 * kPi * cycle_phase) +
                        stride_[kSwayCosine] * std::cos(2 * kPi * cycle_phase);
    return centre_m_ + half_stroke_m_ * (run * along_ + out * outward_) +
           Vec3(0, 0.015 * length_m_ * sway, up_m + 0.008 * length_m_ * own(kLegSlope) * run);
  }

 private:
  [[nodiscard]] double own(LegNumber number) const { return stride_[leg_number(leg_, number)]; }

  const Stride& stride_;
  std::size_t leg_;
  double length_m_;
  double side_;
  Vec3 centre_m_;
  Vec3 along_;
  Vec3 outward_;
  double half_stroke_m_;
  double lift_m_;
  double duty_;
};

}  // namespace

Stride timed_stride(const std::vector<LegTiming>& timings) {
  Stride stride(leg_number(timings.size(), 0));
  for (std::size_t leg = 0; leg < timings.size(); ++leg) {
    stride[leg_number(leg, kLegPhase)] = timings[leg].phase / kPhaseUnit;
    stride[leg_number(leg, kLegDuty)] = (timings[leg].duty - 0.5) / kDutyUnit;
  }
  return stride;
}

std::vector<LegTiming> timings_of(const ActivationCycle& cycle, std::size_t legs) {
  const std::vector<Activation> ticks = expanded(cycle.loop);
  const auto count = static_cast<double>(ticks.size());
  std::vector<LegTiming> timings(legs);
  for (std::size_t leg = 0; leg < legs; ++leg) {
    std::size_t longest = 0;
    for (std::size_t tick = 0, run = 0; tick < 2 * ticks.size(); ++tick) {
      run = (ticks[tick % ticks.size()] & up_bit(static_cast<int>(leg))) == 0 ? run + 1 : 0;
      if (run <= longest || run >= ticks.size()) continue;
      longest = run;
      timings[leg] = {wrapped(static_cast<double>(tick + 1 - run) / count),
                      std::clamp(static_cast<double>(run) / count, 0.5, 0.8)};
    }
  }
  return timings;
}

Motion motion_for(const Body& body, const Stride& stride, Direction direction, Pace pace) {
  const double cycles_a_second =
      std::clamp(kMaxCyclesASecond * std::exp(0.12 * (stride[kRate] - kMaxCadenceRate)),
                 kFewestCyclesASecond, kMaxCyclesASecond);
  const auto frames = static_cast<int>(std::ceil(1 / (cycles_a_second * kFrameS) - 1e-9));
  const double start_s =
      (pace == Pace::kSafe ? 0.5 : 0.3) * std::exp(std::clamp(0.2 * stride[kStartTime], -0.5, 1.0));
  const Frame stand = body.stand();
  Motion motion{direction,
                std::vector(std::lround(start_s / kFrameS), stand),
                std::vector(frames, stand),
                {},
                stride};
  std::size_t first_joint = 0;
  for (std::size_t leg = 0; leg < body.limbs.size();
       first_joint += body.limbs[leg++].links.size()) {
    const Limb& limb = body.limbs[leg];
    if (!limb.works()) continue;
    const FootPath path(body, stride, leg, direction);
    Angles angles = limb.stand();
    std::vector<Angles> cycle(frames);
    // The frames before the first let the joints catch up with the path.
    for (int frame = -frames / 2; frame < frames; ++frame) {
      reach_for(limb, path.at(static_cast<double>(frame) / frames + 0.04 * stride[kStartPhase]),
                path.along(), 2, angles);
      if (frame >= 0) put(cycle[frame] = angles, first_joint, motion.loop[frame]);
    }
    // One side may swell sooner than the other, which cancels the twist of the first step.
    const auto count = static_cast<int>(motion.start.size());
    for (int frame = 0; frame < count; ++frame) {
      const double swell = std::pow(smooth_step((frame + 1.0) / (count + 1)),
                                    std::exp(0.15 * path.side() * stride[kStartSteer]));
      put(limb.stand() + swell * (cycle[(frame + count * (frames - 1)) % frames] - limb.stand()),
          first_joint, motion.start[frame]);
    }
  }
  add_stop(stand, 2 * frames, motion);
  limit_speed(body.joints(), pace == Pace::kSafe ? kSafeSpeedShare : 1, motion);
  return motion;
}

}  // namespace regait
