#include "physics/walking_rules.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace regait {
namespace {

/// Rounded away from `limit`, so that a message never shows a violation as equal to its limit.
double round_away_from(double limit, double value, double resolution) {
  return resolution *
         (value > limit ? std::ceil(value / resolution) : std::floor(value / resolution));
}

std::string describe_speed(const JointLoad& load, double limit) {
  return fmt::format("{} is sent at {:.0f}% of its no-load speed, over {:.0f}%", load.joint,
                     100 * round_away_from(limit, load.speed_share, 0.01), 100 * limit);
}

std::string describe_falls(const MotionScore& score) {
  return fmt::format("it falls or cannot be simulated in {} of {} runs", score.failed,
                     score.rollouts);
}

}  // namespace

std::vector<std::string> find_rule_violations(const Body& body, const MotionScore& score,
                                              RuleSet rules) {
  std::vector<std::string> violations;
  const auto check_fraction = [&](bool violated, std::string_view subject, double fraction) {
    if (violated)
      violations.push_back(fmt::format("{} {:.0f}% of the time", subject, 100 * fraction));
  };
  if (score.failed >
      (score.rollouts > kPreflightRolloutCount ? kMaxFallFraction * score.rollouts : 0))
    violations.push_back(describe_falls(score));
  if (score.failed == score.rollouts || rules == RuleSet::kFalls) return violations;

  const Conduct& contacts = score.conduct;
  if (score.speed_m_s.median < kMinSpeedLegsPerSecond * body.leg_length_m())
    violations.emplace_back("it makes no progress");
  check_fraction(contacts.dragging > kMaxContactFraction, "its trunk or a thigh drags",
                 contacts.dragging);
  check_fraction(contacts.colliding > kMaxContactFraction, "its legs collide", contacts.colliding);
  if (rules == RuleSet::kBodyContact) return violations;

  check_fraction(contacts.airborne > kMaxAirborneFraction, "it hops, with every foot in the air",
                 contacts.airborne);
  check_fraction(contacts.feet_down < kMinFeetDownFraction, "each foot is down only",
                 contacts.feet_down);
  check_fraction(contacts.at_limit > kMaxContactFraction, "a joint is against its end stop",
                 contacts.at_limit);
  if (score.clearance_m < kMinClearanceLegs * body.leg_length_m())
    violations.emplace_back("a foot never lifts off the floor");
  const JointLoad& fastest = *std::ranges::max_element(score.loads, {}, &JointLoad::speed_share);
  if (fastest.speed_share > 1) violations.push_back(describe_speed(fastest, 1));
  return violations;
}

std::vector<std::string> find_margin_violations(const Body& body, const MotionScore& score) {
  std::vector<std::string> violations;
  if (score.failed > 0) violations.push_back(describe_falls(score));
  if (score.failed == score.rollouts) return violations;
  const JointLoad& hardest = *std::ranges::max_element(score.loads, {}, &JointLoad::rms_share);
  if (hardest.rms_share > kSafeLoadShare) {
    violations.push_back(fmt::format(
        "{} carries {:.0f}% of its stall torque, over {:.0f}%", hardest.joint,
        100 * round_away_from(kSafeLoadShare, hardest.rms_share, 0.01), 100 * kSafeLoadShare));
  }
  const JointLoad& fastest = *std::ranges::max_element(score.loads, {}, &JointLoad::speed_share);
  if (fastest.speed_share > kSafeSpeedShare)
    violations.push_back(describe_speed(fastest, kSafeSpeedShare));
  if (score.clearance_m < score.safe_clearance_m) {
    violations.push_back(
        fmt::format("a foot lifts only {:.1f} mm, under {:.1f} mm",
                    1000 * round_away_from(score.safe_clearance_m, score.clearance_m, 1e-4),
                    1000 * round_away_from(0, score.safe_clearance_m, 1e-4)));
  }
  if (turns(score.direction)) return violations;
  const double distance_m = std::max(score.speed_m_s.median * kRolloutS, body.leg_length_m());
  const double veer_deg =
      std::max(score.turn_deg.median, std::atan2(score.sideways_m.median, distance_m) / kDegreeRad);
  if (veer_deg > kSafeVeerDeg) {
    violations.push_back(fmt::format("it veers by {:.0f} degrees in {:g} s, over {:g}",
                                     round_away_from(kSafeVeerDeg, veer_deg, 1), kRolloutS,
                                     kSafeVeerDeg));
  }
  return violations;
}

}  // namespace regait
