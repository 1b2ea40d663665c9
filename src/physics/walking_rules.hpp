#pragma once

#include "body/body.hpp"
#include "regait/physics/score.hpp"

/// The limits that tell walking from other ways of moving, and the safe pace's margins.
namespace regait {

// The search aims well inside these.
inline constexpr double kMinFeetDownFraction = 0.4;
inline constexpr double kMaxAirborneFraction = 0.08;
inline constexpr double kMaxContactFraction = 0.03;
inline constexpr double kMaxFallFraction = 0.2;
inline constexpr double kMinSpeedLegsPerSecond = 0.01;
inline constexpr double kMinClearanceLegs = 0.002;

/// The pre-flight check simulates this many robots: the first ones of every evaluation.
inline constexpr int kPreflightRolloutCount = 7;

/// Each set includes the one before it.
enum class RuleSet {
  kFalls,
  kBodyContact,  ///< it also makes progress, and neither drags its body nor collides with itself
  kAll,          ///< it also steps properly, clear of its end stops and within its servos' speed
};

/// One phrase for each rule of `rules` that `score` violates.
std::vector<std::string> find_rule_violations(const Body& body, const MotionScore& score,
                                              RuleSet rules);

/// One phrase for each safe margin that `score` misses.
std::vector<std::string> find_margin_violations(const Body& body, const MotionScore& score);

}  // namespace regait
