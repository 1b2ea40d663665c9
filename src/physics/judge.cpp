#include "physics/judge.hpp"

#include <algorithm>

#include "body/kinematics.hpp"
#include "physics/walking_rules.hpp"

namespace regait {

namespace {

constexpr double kAimedFastFeetDown = 0.46;
constexpr double kAimedSafeFeetDown = 0.51;
constexpr double kAimedFastClearance = 0.02;
constexpr double kAimedTiltRad = 0.14;
constexpr double kHeadingScaleRad = 0.45;
constexpr double kHeadingCost = 0.25;
constexpr double kContactCost = 2;
constexpr double kFirstContactCost =
    0.25;  // of its square root, so that even a brush is worth avoiding
constexpr double kHoppingCost = 2.5;
constexpr double kAirborneCost = 1.5;

constexpr double kConstraintHeadroom = 1.1;
constexpr double kClearanceHeadroom = 1.25;
constexpr double kLoadHeadroom = 1.04;
constexpr double kSpeedHeadroom = 5;
constexpr double kFallViolation = 2;

double beyond(double value, double limit) { return std::max(0.0, value - limit); }

}  // namespace

Judge::Judge(const Body& body, Direction direction, Pace pace)
    : direction_(direction), pace_(pace), length_m_(body.leg_length_m()) {
  for (const Limb& limb : body.limbs)
    turning_radius_m_ +=
        standing_foot(limb).head<2>().norm() / static_cast<double>(body.limbs.size());
}

double Judge::speed_m_s(const Outcome& outcome) const {
  if (outcome.failed) return 0;
  return sense_of(direction_) *
         (turns(direction_) ? outcome.turn_rad * turning_radius_m_ : outcome.forward_m) /
         outcome.duration_s;
}

double Judge::fitness(const Outcome& outcome, double strictness) const {
  // Below any rollout that stays up; a later fall is the lesser evil.
  if (outcome.failed) return length_m_ * (outcome.duration_s - 100);
  const double speed = speed_m_s(outcome);
  const double path_m = std::max(std::abs(speed) * outcome.duration_s, length_m_);
  const Conduct& conduct = outcome.conduct;
  const bool safe = pace_ == Pace::kSafe;
  const double contact = conduct.dragging + conduct.colliding + conduct.at_limit;
  const double misconduct =
      (safe ? 2 : 1) * kHoppingCost *
          beyond(safe ? kAimedSafeFeetDown : kAimedFastFeetDown, conduct.feet_down) +
      kAirborneCost * conduct.airborne + kContactCost * contact +
      kFirstContactCost * std::sqrt(contact);
  double penalty = strictness * misconduct + beyond(outcome.tilt_rad, kAimedTiltRad) +
                   beyond(1, outcome.clearance_m / (length_m_ * (safe ? 1.3 * kSafeClearanceShare
                                                                      : kAimedFastClearance))) /
                       2;
  const double load = std::ranges::max(outcome.rms_loads);
  if (safe)
    penalty +=
        4 * beyond(load, 0.9 * kSafeLoadShare) + 4 * strictness * beyond(load, kSafeLoadShare);
  if (turns(direction_)) {
    penalty += 2 * std::hypot(outcome.forward_m, outcome.left_m) / path_m;
  } else {
    const double veer_rad = outcome.heading_rad * kRolloutS / outcome.duration_s;
    penalty += std::log1p(std::hypot(veer_rad, 1.5 * outcome.wobble_rad, outcome.left_m / path_m) /
                          kHeadingScaleRad) *
               kHeadingCost;
  }
  // The last term keeps a fault costly for a gait that has no speed to lose.
  return (speed > 0 ? speed * std::exp(-penalty) : speed) - 0.1 * length_m_ * penalty;
}

double Judge::compute_constraint_violation(const Outcome& outcome) const {
  if (outcome.failed) return kFallViolation;
  const Conduct& contacts = outcome.conduct;
  double violation =
      beyond(1, contacts.feet_down / (kConstraintHeadroom * kMinFeetDownFraction)) +
      beyond(kConstraintHeadroom * contacts.airborne, kMaxAirborneFraction) * 4 +
      beyond(2 * std::max({contacts.dragging, contacts.colliding, contacts.at_limit}),
             kMaxContactFraction) *
          4;
  const bool safe = pace_ == Pace::kSafe;
  const double min_clearance_m = length_m_ * (safe ? kSafeClearanceShare : 2 * kMinClearanceLegs);
  violation += beyond(1, outcome.clearance_m / (kClearanceHeadroom * min_clearance_m));
  // Stepping on the spot would keep every other constraint.
  violation += std::min(
      1.0, beyond(1, speed_m_s(outcome) / (kSpeedHeadroom * kMinSpeedLegsPerSecond * length_m_)));
  if (!safe) return violation;
  violation += beyond(kLoadHeadroom * std::ranges::max(outcome.rms_loads) / kSafeLoadShare, 1);
  if (turns(direction_)) return violation;
  const double veer_deg = std::max(std::abs(outcome.heading_rad) * kRolloutS / outcome.duration_s,
                                   std::atan2(std::abs(outcome.left_m),
                                              std::max(std::abs(outcome.forward_m), length_m_))) /
                          kDegreeRad;
  return violation + std::log1p(beyond(veer_deg / kSafeVeerDeg, 1)) / 4;
}

}  // namespace regait
