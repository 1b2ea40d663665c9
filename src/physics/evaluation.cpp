#include "physics/evaluation.hpp"

#include <algorithm>
#include <ranges>

#include "physics/frames.hpp"
#include "physics/judge.hpp"
#include "physics/packing.hpp"

namespace regait {
namespace {

/// The last whole cycle of a rollout.
std::vector<std::vector<bool>> extract_footfalls(const Outcome& outcome, const Motion& motion,
                                                 std::size_t legs) {
  std::vector<std::vector<bool>> rows(legs);
  if (outcome.feet_down.size() < motion.start.size() + motion.loop.size()) return rows;
  const std::size_t end = outcome.feet_down.size() -
                          (outcome.feet_down.size() - motion.start.size()) % motion.loop.size();
  for (std::size_t frame = end - motion.loop.size(); frame < end; ++frame) {
    for (std::size_t leg = 0; leg < legs; ++leg)
      rows[leg].push_back((outcome.feet_down[frame] >> leg & 1U) != 0);
  }
  return rows;
}

std::vector<Variation> draw_evaluation_robots(const EvaluationOptions& options) {
  std::vector<Variation> robots(1);
  Random fixed(0, Stream::kExamination, 1);
  robots.append_range(variations(kPreflightRolloutCount - 1, fixed));
  Random seeded(options.seed, Stream::kExamination);
  robots.append_range(
      variations(std::max(0, options.rollout_count - kPreflightRolloutCount), seeded));
  for (Variation& robot : robots) robot.faults = options.faults;
  return robots;
}

}  // namespace

MotionScore summarize_outcomes(const Body& body, const Motion& motion,
                               std::vector<Outcome> outcomes, RuleSet rules) {
  MotionScore score;
  score.direction = motion.direction;
  score.rollouts = static_cast<int>(outcomes.size());
  score.cycle_s = static_cast<double>(motion.loop.size() * kFrameMs) / 1000;
  score.safe_clearance_m = kSafeClearanceShare * body.leg_length_m();
  score.footfalls = extract_footfalls(outcomes.front(), motion, body.limbs.size());
  const Judge judge(body, motion.direction, Pace::kFast);
  score.speed_m_s = spread_of(outcomes, [&](const Outcome& run) { return judge.speed_m_s(run); });
  score.failed =
      static_cast<int>(std::erase_if(outcomes, [](const Outcome& run) { return run.failed; }));
  score.turn_deg =
      spread_of(outcomes, [](const Outcome& run) { return std::abs(run.turn_rad) / kDegreeRad; });
  score.sideways_m = spread_of(outcomes, [&](const Outcome& run) {
    return std::hypot(run.left_m, turns(motion.direction) ? run.forward_m : 0);
  });
  score.clearance_m =
      spread_of(outcomes, [](const Outcome& run) { return run.clearance_m; }).median;
  for (double Conduct::* share : {&Conduct::feet_down, &Conduct::airborne, &Conduct::dragging,
                                  &Conduct::colliding, &Conduct::at_limit}) {
    score.conduct.*share =
        spread_of(outcomes, [&](const Outcome& run) { return run.conduct.*share; }).mean;
  }
  const std::vector<Joint> joints = body.joints();
  for (std::size_t joint = 0; joint < joints.size(); ++joint) {
    score.loads.push_back(
        {joints[joint].name,
         spread_of(outcomes, [&](const Outcome& run) { return run.rms_loads[joint]; }).median,
         spread_of(outcomes, [&](const Outcome& run) { return run.peak_loads[joint]; }).median,
         top_speed_rad_s(motion, body.stand(), joint) / joints[joint].motor.speed_rad_s});
  }
  score.faults = find_rule_violations(body, score, rules);
  score.margins_missed = find_margin_violations(body, score);
  return score;
}

MotionScore evaluate_motion(const Body& body, const Simulator& fine, const Motion& motion,
                            const EvaluationOptions& options, Crew& crew) {
  const std::vector<Variation> robots = draw_evaluation_robots(options);
  auto runs = crew.map(options.rollout_count, [&](int index) {
    std::pair<Outcome, Recording> run;
    run.first = fine.run(motion, robots[index], kRolloutS, {}, index == 0 ? &run.second : nullptr);
    return run;
  });
  auto outcomes = std::ranges::to<std::vector>(std::views::keys(runs));
  MotionScore score = summarize_outcomes(body, motion, outcomes, options.rules);
  score.recording = std::move(runs.front().second);
  if (score.faults.empty() && options.rollout_count > kPreflightRolloutCount) {
    outcomes.resize(kPreflightRolloutCount);
    score.faults = summarize_outcomes(body, motion, outcomes, options.rules).faults;
  }
  return score;
}

}  // namespace regait
