#include "tasks/in_physics.hpp"

#include "body/rig.hpp"
#include "physics/evaluation.hpp"
#include "physics/ramp.hpp"
#include "physics/scene.hpp"

namespace regait {

JointGait frames_for(const SavedGait& gait, const Robot& robot, const Body& body) {
  if (!gait.frames) return {joint_names(robot), body.stand(), {ramped(gait.cycle, robot, body)}};
  return in_joint_order(*gait.frames, joint_names(robot));
}

RuleSet select_rule_set(const SavedGait& gait, const Robot& robot) {
  if (gait.cycle.loop.empty()) return RuleSet::kAll;
  return robot.scene.empty() ? RuleSet::kFalls : RuleSet::kBodyContact;
}

std::vector<std::string> find_cycle_violations(const SavedGait& gait, const Robot& robot,
                                               Crew& crew) {
  const Body body = body_for(robot);
  return evaluate_motion(body, Simulator(body, Fidelity::kFine), ramped(gait.cycle, robot, body),
                         {.rules = select_rule_set(gait, robot)}, crew)
      .faults;
}

std::vector<MotionScore> score_in_physics(const SavedGait& gait, const Robot& robot,
                                          std::uint64_t seed, int threads, int rollouts) {
  Crew crew(threads);
  const Body body = body_for(robot);
  const Simulator fine(body, Fidelity::kFine);
  std::vector<MotionScore> scores;
  for (const Motion& motion : frames_for(gait, robot, body).motions)
    scores.push_back(evaluate_motion(body, fine, motion, {rollouts, seed}, crew));
  return scores;
}

std::string identity_of(const Body& body, const Robot& robot) {
  return packed(scene_text(body), body.servo.delay_ms, body.servo.dead_band_deg,
                body.servo.play_deg, robot.damage);
}

std::string identity_in_physics(const Robot& robot) { return identity_of(body_for(robot), robot); }

Rig rig_for(const Robot& robot) { return rig_of(body_for(robot), robot); }

}  // namespace regait
