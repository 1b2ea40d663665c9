#pragma once

#include "regait/gait/rig.hpp"
#include "regait/tasks/gait.hpp"

/// The parts of the tasks that need MuJoCo. In a build without it, each throws InputError.
namespace regait {

struct Body;
class Crew;
enum class RuleSet;

inline constexpr int kExaminations = 21;

/// A cycle of activations is made on the kinematic model, which has its own rules of stepping, and
/// a body made from ruler measurements has no true shape to drag or collide.
RuleSet select_rule_set(const SavedGait& gait, const Robot& robot);

/// Fills in the report's gait, physics scores, failures, evaluations and origin.generations. The
/// gait has only the motions that passed their evaluation, and may have none.
void evolve_in_physics(const GaitOptions& options, Pace pace,
                       const std::optional<SavedGait>& earlier, Crew& crew, GaitReport& report);

/// What the pre-flight simulation finds wrong with a gait of activations. A build without MuJoCo
/// drives no servos, and returns nothing.
std::vector<std::string> find_cycle_violations(const SavedGait& gait, const Robot& robot,
                                               Crew& crew);

std::vector<MotionScore> score_in_physics(const SavedGait& gait, const Robot& robot,
                                          std::uint64_t seed, int threads,
                                          int rollouts = kExaminations);

/// With the joints in the robot's order; activations are ramped into frames.
JointGait frames_for(const SavedGait& gait, const Robot& robot, const Body& body);

/// Bytes that differ wherever two robots would be simulated differently.
std::string identity_of(const Body& body, const Robot& robot);
std::string identity_in_physics(const Robot& robot);

Rig rig_for(const Robot& robot);

}  // namespace regait
