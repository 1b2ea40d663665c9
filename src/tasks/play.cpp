#include "regait/tasks/play.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "hardware/connect.hpp"
#include "hardware/session.hpp"
#include "regait/tasks/export.hpp"
#include "tasks/driving.hpp"
#include "tasks/preflight.hpp"

namespace regait {
namespace {

/// A Maestro's channels clip to this until they are set otherwise, in quarter-microseconds.
constexpr std::pair kMaestroUsualRange{4 * 992, 4 * 2000};

void tell_plan(const PlayOptions& options, const SessionPlan& plan, const Program& program,
               const Board& board) {
  const SessionDuration duration = compute_session_duration(program, plan);
  std::vector<std::string> motions;
  motions.reserve(plan.motions.size());
  for (const auto [direction, duration_s] : std::views::zip(plan.motions, duration.motions_s))
    motions.push_back(fmt::format("{} for {:.1f} s", to_string(direction), duration_s));
  options.console.say(
      fmt::format("{} servos will be enabled one at a time. The robot will stand, go {}, stop, sit "
                  "and go limp: {:.1f} s in all.",
                  program.servos.size(), fmt::join(motions, " then "), duration.total_s));
  options.console.say(board.fail_safe());
  const bool wide = std::ranges::any_of(program.servos, [](const ProgramServo& servo) {
    return servo.lowest_used < kMaestroUsualRange.first ||
           servo.highest_used > kMaestroUsualRange.second;
  });
  if (options.link.driver == Driver::kMaestro && wide)
    options.console.say(
        "The gait goes outside 992 to 2000 us, where a Maestro's channels clip unless you have "
        "widened them. The robot stops if one does.");
}

void confirm(const Console& console) {
  const std::string answer = lower_case(
      trimmed(console.ask("Ctrl-C stops it gently, and a second one releases it at once. Go? [y/N]")
                  .value_or("")));
  if (answer != "y" && answer != "yes")
    throw RunError("not confirmed, so nothing moved; answer y, or give --yes");
}

}  // namespace

PlayReport play_gait(const PlayOptions& options) {
  const Robot robot = load_chosen(options.robot);
  const SavedGait saved = load_gait(options.gait, robot);
  if (saved.reflex_policy) options.console.say(kWithoutReflexesNote);
  return play_gait(saved, robot, options);
}

PlayReport play_gait(const SavedGait& saved, const Robot& robot, const PlayOptions& options) {
  require_within("seconds", options.seconds, kFrameS, kMaxExportS);
  const std::vector<ServoKind> kinds = kinds_on(options.link, robot);
  require_own_calibration(robot);
  const CheckedGait checked = naming(options.robot.name_or_path, [&] {
    return run_preflight(saved, robot,
                         {.motions = options.motions, .skip_simulation = options.skip_checks});
  });
  const JointGait& gait = checked.gait;
  const Rig& rig = checked.rig;
  SessionPlan plan{options.motions,     options.seconds,      {},
                   options.on_progress, options.must_release, options.console};
  if (plan.motions.empty()) plan.motions = {gait.motions.front().direction};
  std::map<ServoKind, Calibration> calibrations;
  naming(options.robot.name_or_path, [&] {
    for (const ServoKind kind : kinds) calibrations[kind] = calibration_for(robot, rig, kind);
  });
  for (const std::string& note : checked.notes) options.console.say(note);
  const std::string& first_joint = std::ranges::find(rig.joints, true, &RigJoint::driven)->name;
  const std::unique_ptr<Board> board =
      connect(SerialPort(options.link.port), options.link, robot, kinds,
              [&](ServoKind kind) { return calibrations[kind].find(first_joint)->channel; });
  const Program program = naming(options.robot.name_or_path, [&] {
    return compile_program(gait, rig, calibrations[board->kind()], board->limits());
  });
  const double link_share = require_bandwidth(*board, program);
  plan.positions = inspect_servos(*board, program);
  tell_plan(options, plan, program, *board);
  if (!options.confirmed) {
    confirm(options.console);
    // The legs may have been moved meanwhile, and a Maestro's timeout may have run out.
    if (!board->answers(program.servos.front().calibration.channel)) {
      throw RunError(
          fmt::format("{}: stopped answering, so nothing moved; check the cables and the power",
                      options.link.port));
    }
    plan.positions = inspect_servos(*board, program);
  }
  if (!keep_going(options.on_progress, {"frame", 0, 1}))
    return {.link_share = link_share, .interrupted = true};
  const SessionResult result = run_session(*board, program, plan);
  return {result.walked_s, result.frames, result.late_frames, link_share, result.interrupted};
}

}  // namespace regait
