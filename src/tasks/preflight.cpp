#include "tasks/preflight.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "body/rig.hpp"
#include "physics/evaluation.hpp"
#include "physics/frame_checks.hpp"
#include "physics/scene.hpp"
#include "regait/core/error.hpp"
#include "regait/core/text.hpp"
#include "regait/gait/damage.hpp"
#include "regait/servo/program.hpp"
#include "tasks/gait_origin.hpp"
#include "tasks/in_physics.hpp"

namespace regait {
namespace {

void add_gait_damage(const GaitOrigin& origin, CheckedGait& checked) {
  for (const std::string& text : find_omitted_damage(origin, checked.robot)) {
    checked.robot =
        damaged(checked.robot,
                naming("the gait's origin", [&] { return parse_damage(text, checked.robot); }));
    checked.notes.push_back(fmt::format(
        "The gait was made for the damage {}, which is applied here too.", in_quotes(text)));
  }
}

void select_motions(const PreflightOptions& options, JointGait& gait) {
  if (options.motions.empty() && !options.defaults_to_all_motions) gait.motions.resize(1);
  for (const Direction direction : options.motions) motion_of(gait, direction);
  std::erase_if(gait.motions, [&](const Motion& motion) {
    return !options.motions.empty() && !std::ranges::contains(options.motions, motion.direction);
  });
  if (!options.keep_reflexes ||
      !std::ranges::contains(gait.motions, Direction::kForward, &Motion::direction))
    gait.reflexes.clear();
}

std::vector<MotionScore> simulate_motions(const Body& body, const JointGait& gait,
                                          const EvaluationOptions& options, int threads) {
  Crew crew(threads);
  const Simulator fine(body, Fidelity::kFine);
  std::vector<MotionScore> scores;
  scores.reserve(gait.motions.size());
  for (const Motion& motion : gait.motions)
    scores.push_back(evaluate_motion(body, fine, motion, options, crew));
  return scores;
}

/// The problem in words; empty if there is none.
std::string find_walking_violation(const SavedGait& saved, const CheckedGait& checked) {
  if (!saved.origin.violations.empty()) {
    return fmt::format("the gait records what its search did not achieve ({})",
                       fmt::join(saved.origin.violations, "; "));
  }
  for (const MotionScore& score : checked.scores) {
    if (score.faults.empty()) continue;
    return fmt::format("in simulation, {} is not walking on this robot: {}",
                       to_string(score.direction), fmt::join(score.faults, ", and "));
  }
  if (saved.frames || score_cycle(saved.cycle, checked.robot).footfalls.speed_m_s > 0) return "";
  return "on the kinematic model, the gait makes no progress on this robot";
}

}  // namespace

CheckedGait run_preflight(const SavedGait& saved, const Robot& robot,
                          const PreflightOptions& options) {
  CheckedGait checked;
  checked.robot = robot;
  add_gait_damage(saved.origin, checked);
  const Body body = body_for(checked.robot);
  std::ranges::copy_if(saved.origin.faults, std::back_inserter(checked.faults),
                       [&](const Fault& fault) { return body.limbs.at(fault.leg).works(); });
  checked.gait = frames_for(saved, checked.robot, body);
  select_motions(options, checked.gait);

  const bool is_foreign = !saved.origin.robot_digest.empty() &&
                          saved.origin.robot_digest != compute_robot_digest(robot);
  const std::string provenance =
      is_foreign ? fmt::format("The gait was made for another robot, or before an edit: {}.",
                               in_quotes(saved.origin.robot))
                 : "";
  const auto require_none = [&](const std::string& violation, std::string_view alternative = "") {
    if (violation.empty()) return;
    throw InputError(
        fmt::format("{}; make a gait for this robot as it is now, with 'gait --from'{}{}{}",
                    violation, alternative, is_foreign ? ". " : "", provenance));
  };

  const std::vector<JointConstraint> constraints = get_joint_constraints(body, checked.faults);
  require_none(find_locked_joint_motion(checked.gait, constraints));
  hold_undriven_joints(constraints, checked.gait);
  require_none(find_limit_violation(checked.gait, constraints));
  checked.rig = rig_of(body, checked.robot);
  for (auto [joint, constraint] : std::views::zip(checked.rig.joints, constraints)) {
    joint.driven = constraint.driven;
    joint.max_speed_rad_s = constraint.max_speed_rad_s;
  }
  require_within_every_calibration(checked.gait, checked.rig, checked.robot);
  require_none(find_speed_violation(checked.gait, constraints));

  if (!options.skip_simulation) {
    checked.scores = simulate_motions(
        body, checked.gait, {.rules = select_rule_set(saved, robot), .faults = checked.faults},
        options.threads);
    require_none(find_walking_violation(saved, checked),
                 ", or skip the simulation at your own risk with --skip-checks");
  }
  if (is_foreign) checked.notes.push_back(provenance);
  if (!saved.origin.finished) checked.notes.emplace_back("The gait's search did not finish.");
  return checked;
}

std::vector<MotionScore> simulate_checked_gait(const CheckedGait& checked,
                                               const JointGait& played) {
  return simulate_motions(body_for(checked.robot), played, {.faults = checked.faults}, 0);
}

}  // namespace regait
