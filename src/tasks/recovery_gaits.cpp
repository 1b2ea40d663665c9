#include "tasks/recovery_gaits.hpp"

#include <algorithm>
#include <ranges>

#include "physics/frame_checks.hpp"
#include "physics/frames.hpp"
#include "physics/scene.hpp"
#include "physics/walking_rules.hpp"
#include "recovery/constraints.hpp"
#include "regait/core/text.hpp"
#include "regait/core/version.hpp"
#include "regait/gait/damage.hpp"
#include "tasks/gait_origin.hpp"
#include "tasks/in_physics.hpp"
#include "tasks/preflight.hpp"

namespace regait {
namespace {

PreflightOptions make_preflight_options(const RecoverOptions& options, Direction direction) {
  return {
      .motions = {direction}, .skip_simulation = options.skip_checks, .threads = options.threads};
}

/// False if `robot` has that kind of damage already, which would hide this, or cannot take it.
bool can_add_damage(const Robot& robot, const std::string& text) {
  try {
    damaged(robot, parse_damage(text, robot));
  } catch (const InputError&) {
    return false;
  }
  return !find_omitted_damage({.damage = {text}}, robot).empty();
}

/// Stops the activations of each leg that has a joint which is not driven.
void hold_undriven_legs(const Body& constrained_body, ActivationCycle& cycle) {
  for (const auto& [index, limb] : std::views::enumerate(constrained_body.limbs)) {
    const auto is_held = [](const Link& link) { return link.joint.low_rad == link.joint.high_rad; };
    if (std::ranges::none_of(limb.links, is_held)) continue;
    const auto leg = static_cast<int>(index);
    for (std::vector<Step>* section : {&cycle.start, &cycle.loop}) {
      for (Step& step : *section)
        step.activation &= static_cast<Activation>(~(up_bit(leg) | back_bit(leg)));
    }
  }
}

std::vector<WeakLegUsage> measure_weak_legs(const CheckedGait& checked) {
  std::vector<bool> is_weak(checked.robot.legs.size());
  for (const std::string& text : checked.robot.damage) {
    const Damage damage = parse_damage(text, checked.robot);
    if (damage.kind == DamageKind::kWeak) is_weak[damage.leg] = true;
  }
  for (const Fault& fault : checked.faults) {
    if (fault.kind == FaultKind::kWeak) is_weak[fault.leg] = true;
  }
  if (!std::ranges::contains(is_weak, true)) return {};
  const MotionScore score = checked.scores.empty()
                                ? simulate_checked_gait(checked, checked.gait).front()
                                : checked.scores.front();
  std::vector<WeakLegUsage> usages;
  for (std::size_t index = 0; index < checked.rig.joints.size(); ++index) {
    const RigJoint& joint = checked.rig.joints[index];
    if (!joint.driven || !is_weak[find_leg(checked.robot, joint.leg)]) continue;
    if (usages.empty() || usages.back().leg != joint.leg) usages.push_back({joint.leg});
    WeakLegUsage& usage = usages.back();
    usage.load_fraction = std::max(usage.load_fraction, score.loads[index].rms_share);
    usage.speed_fraction =
        std::max(usage.speed_fraction,
                 top_speed_rad_s(checked.gait.motions.front(), checked.gait.stand, index) /
                     joint.max_speed_rad_s);
  }
  return usages;
}

/// The veer is left out: it is measured on the robot, and steered out against the simulation.
std::vector<std::string> find_missed_margins(const Body& body, MotionScore score) {
  score.turn_deg = score.sideways_m = {};
  return find_margin_violations(body, score);
}

}  // namespace

RecoveryGaits::RecoveryGaits(const RecoverOptions& options, const Robot& robot,
                             const SavedGait& given_gait, const Lab& lab,
                             const Hypotheses& hypotheses)
    : options_(options),
      robot_(robot),
      given_gait_(given_gait),
      lab_(lab),
      hypotheses_(hypotheses) {}

void RecoveryGaits::record_diagnosis(const Faults& diagnosis, GaitOrigin& origin) const {
  origin.robot = options_.robot.name_or_path;
  origin.robot_digest = compute_robot_digest(robot_);
  origin.damage = robot_.damage;
  origin.faults = lab_.known_faults;
  for (const Fault& fault : diagnosis) {
    const std::vector<std::string> damage = hypotheses_.damage({fault});
    if (!damage.empty() && can_add_damage(robot_, damage.front())) {
      origin.damage.push_back(damage.front());
    } else {
      origin.faults.push_back(fault);
    }
  }
}

DiagnosedGait RecoveryGaits::check_gait(SavedGait gait, Motion motion) const {
  const std::string key = digest(gait_text(gait));
  if (const auto found = checked_.find(key); found != checked_.end()) return found->second;
  DiagnosedGait result{std::move(gait), std::move(motion), {}};
  if (!options_.skip_checks) lab_.rollouts += kPreflightRolloutCount;
  try {
    const CheckedGait checked =
        run_preflight(result.gait, robot_, make_preflight_options(options_, Direction::kForward));
    result.weak_legs = measure_weak_legs(checked);
    // A cycle of activations has the kinematic model's margins.
    if (result.gait.origin.pace == to_string(Pace::kSafe) && result.gait.cycle.loop.empty() &&
        !checked.scores.empty())
      result.margins_missed = find_missed_margins(lab_.body, checked.scores.front());
    if (!result.margins_missed.empty()) result.gait.origin.pace.clear();
  } catch (const InputError& error) {
    const std::string_view message = error.what();
    result.violation = message.substr(0, message.find("; make a gait"));
  }
  return checked_[key] = std::move(result);
}

DiagnosedGait RecoveryGaits::make_gait(const Motion& motion, const Faults& diagnosis) const {
  const Motion constrained =
      constrain_motion(motion, lab_.make_constrained_body(diagnosis), options_.pace);
  SavedGait gait{.legs = given_gait_.legs,
                 .cycle = {},
                 .origin = {.version = std::string(version()),
                            .method = "recover",
                            .pace = to_string(options_.pace),
                            .from = options_.gait.string(),
                            .seed = options_.seed},
                 .frames = JointGait{joint_names(robot_), lab_.body.stand(), {constrained}}};
  record_diagnosis(diagnosis, gait.origin);
  return check_gait(std::move(gait), constrained);
}

DiagnosedGait RecoveryGaits::make_given_gait(const Faults& diagnosis) const {
  const Body constrained_body = lab_.make_constrained_body(diagnosis);
  const JointGait original = frames_for(given_gait_, robot_, body_for(robot_));
  JointGait frames = original;
  for (Motion& motion : frames.motions)
    motion = constrain_motion(motion, constrained_body, options_.pace);
  SavedGait gait = given_gait_;
  if (frames != original || !diagnosis.empty()) {
    frames.reflexes.clear();
    gait.frames = frames;
    gait.reflex_policy.reset();
    gait.population.clear();
    hold_undriven_legs(constrained_body, gait.cycle);
  }
  record_diagnosis(diagnosis, gait.origin);
  return check_gait(std::move(gait), motion_of(frames, Direction::kForward));
}

DiagnosedGait RecoveryGaits::make_trial_gait(const RecoveryLog& log, const Motion& motion,
                                             const Faults& diagnosis) const {
  return motion == log.trials.front().motion ? make_given_gait(diagnosis)
                                             : make_gait(motion, diagnosis);
}

void RecoveryGaits::require_walks_undamaged() const {
  Robot undamaged = robot_;
  undamaged.legs = robot_.sound_legs();
  undamaged.undamaged_legs.clear();
  undamaged.damage.clear();
  run_preflight(given_gait_, undamaged, make_preflight_options(options_, Direction::kForward));
}

std::vector<std::string> RecoveryGaits::remove_failing_motions(SavedGait& gait) const {
  std::vector<std::string> removed;
  if (!gait.frames) return removed;
  const SavedGait whole = gait;
  std::erase_if(gait.frames->motions, [&](const Motion& motion) {
    if (motion.direction == Direction::kForward) return false;
    try {
      run_preflight(whole, robot_, make_preflight_options(options_, motion.direction));
      return false;
    } catch (const InputError&) {
      removed.push_back(to_string(motion.direction));
      return true;
    }
  });
  return removed;
}

}  // namespace regait
