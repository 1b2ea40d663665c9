#include "regait/tasks/recover.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "body/rig.hpp"
#include "hardware/connect.hpp"
#include "physics/scene.hpp"
#include "regait/core/error.hpp"
#include "regait/formats/frames_csv.hpp"
#include "regait/servo/program.hpp"
#include "tasks/checkpoint.hpp"
#include "tasks/driving.hpp"
#include "tasks/gait_origin.hpp"
#include "tasks/in_physics.hpp"
#include "tasks/pages.hpp"
#include "tasks/recovery_directory.hpp"
#include "tasks/recovery_result.hpp"
#include "tasks/trial_runners.hpp"

namespace regait {
namespace {

using Wish = TrialAnswer::Wish;

/// No gait here covers this many leg lengths in a second.
constexpr double kMostLegsASecond = 8;

double seconds_taken(const std::function<void()>& work) {
  const auto began = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
}

std::string describe_outcome(const WalkTrial& trial) {
  if (trial.status != TrialStatus::kMeasured)
    return trial_status_names()[static_cast<int>(trial.status)];
  const auto sided = [](std::optional<double> value, const char* form) {
    return value ? fmt::format(fmt::runtime(form), std::abs(*value), *value < 0 ? "right" : "left")
                 : "";
  };
  return fmt::format("{:.3g} m forward{}{}", trial.reading.forward_m,
                     sided(trial.reading.left_m, ", {:.3g} m {}"),
                     sided(trial.reading.turn_deg, ", turned {:.0f} degrees {}"));
}

/// The robot of `choice`, with the damage that `gait` was made for.
Robot load_robot_for_gait(RobotChoice choice, const SavedGait& gait) {
  choice.damage.append_range(find_omitted_damage(gait.origin, load_chosen(choice)));
  return load_chosen(choice);
}

/// A log without trials. Its digests cover only what decides the meaning of a reading, so that it
/// outlives a new pace or release.
RecoveryLog make_empty_log(const RecoverOptions& options, const SavedGait& given_gait) {
  const Robot robot = load_chosen(options.robot);
  const Body body = body_for(robot);
  RecoveryLog log{{}, joint_names(robot), body.stand()};
  const JointGait frames = frames_for(given_gait, robot, body);
  log.setup = digest(fmt::format(
      "{}|{}|{}",
      frames_csv({log.joints, log.stand, {}}, motion_of(frames, Direction::kForward), kRolloutS),
      fmt::join(robot.damage, ","),
      options.simulate ? fmt::format("{}|{}", fmt::join(*options.simulate, ","), options.seed)
                       : "real"));
  std::string identity = compute_robot_digest(robot);
  for (const Calibration& calibration : robot.calibrations) {
    if (options.simulate) break;
    for (const JointCalibration& joint : calibration.joints)
      identity +=
          fmt::format("|{} {} {} {}", joint.joint, joint.channel, joint.centre, joint.per_degree);
  }
  log.robot_digest = digest(identity);
  return log;
}

/// A trial that has passed the pre-flight check.
struct PlannedTrial {
  WalkTrial trial;
  SavedGait gait;
};

class Recovery {
 public:
  explicit Recovery(const RecoverOptions& options)
      : options_(options),
        saved_(load_gait(options.gait, load_chosen(options.robot))),
        robot_(naming(options.gait.string(),
                      [&] { return load_robot_for_gait(options.robot, saved_); })),
        crew_(options.threads, options.ranks),
        lab_(body_to_search(robot_), saved_.origin.faults, options.pace, options.seed, crew_),
        hypotheses_(lab_.body, robot_),
        gaits_(options, robot_, saved_, lab_, hypotheses_),
        protocol_{options.seconds, options.trial_command.empty() && !options.simulate} {
    naming(options.gait.string(), [&] {
      log_ = make_empty_log(options, saved_);
      given_ = gaits_.make_given_gait({});
    });
    if (options.simulate) {
      RobotChoice hidden = options.robot;
      hidden.damage.append_range(*options.simulate);
      hidden_.emplace(load_robot_for_gait(hidden, saved_), lab_.known_faults, options.seed);
    }
    if (!crew_.leads()) return;
    directory_.emplace(options_, robot_.name, saved_, log_);
    // A given gait that the log has a reading of is not played again.
    if (!given_.passes() && std::ranges::none_of(log_.trials, &WalkTrial::informs))
      naming(options.gait.string(), [&] { gaits_.require_walks_undamaged(); });
    if (options.link.port.empty()) return;
    // Better found now than after the preparation.
    require_own_calibration(robot_);
    naming(options.robot.name_or_path, [&] {
      calibration_for(robot_, rig_of(lab_.body, robot_), kinds_on(options.link, robot_).front());
    });
    const SerialPort port(options.link.port);
  }

  RecoverReport run() {
    report_.resumed = trials_run();
    if (report_.resumed > 0)
      options_.console.say(
          fmt::format("Resuming after {} trials in {}{}; --force would start again.",
                      report_.resumed, directory_->get_path().string(),
                      report_.resumed < options_.trials ? "" : ", with none left to walk"));
    if (!saved_.origin.damage.empty() || !saved_.origin.faults.empty())
      options_.console.say("The damage that the given gait records is taken as known.");
    const bool has_trials_to_choose =
        trials_run() < options_.trials && (options_.trials > 1 || !given_.passes());
    if (!crew_.share(has_trials_to_choose ? "prepare" : "").front().empty())
      report_.prepare_s = seconds_taken([&] { prepare(); });
    // There is one robot, and a person may take an hour over it.
    crew_.part();
    if (!crew_.leads()) return report_;
    while (trials_run() < options_.trials && !has_no_candidate_ && going()) run_trial();
    return finish();
  }

 private:
  [[nodiscard]] int trials_run() const {
    return static_cast<int>(std::ranges::count_if(log_.trials, &WalkTrial::was_run));
  }

  bool going() {
    report_.interrupted =
        report_.interrupted ||
        !keep_going(options_.on_progress, {"trial", trials_run(), options_.trials});
    return !report_.interrupted;
  }

  void prepare() {
    const std::string identity = packed(options_.pace, identity_of(lab_.body, robot_));
    const std::optional<StrideBank> bank = cached(options_.cache, "bank", identity, crew_, [&] {
      options_.console.say(
          "Preparing gaits for this robot with one or two legs lost. This takes up to a minute, "
          "once.");
      return prepare_bank(lab_, crew_.watched_by(options_.on_progress));
    });
    report_.interrupted = !bank;
    bank_ = bank.value_or(StrideBank());
  }

  const Belief& belief() {
    if (!belief_) belief_.emplace(lab_, hypotheses_);
    while (trial_diagnoses_.size() < log_.trials.size()) {
      const WalkTrial& trial = log_.trials[trial_diagnoses_.size()];
      trial_diagnoses_.push_back(belief_->find_established_faults());
      if (trial.informs()) belief_->learn(trial);
    }
    return *belief_;
  }

  [[nodiscard]] PlannedTrial plan_trial(const DiagnosedGait& checked, std::string purpose) const {
    // The cycle stays, since it decides which walking rules apply.
    return {{checked.motion, std::move(purpose), protocol_},
            {.legs = checked.gait.legs,
             .cycle = checked.gait.cycle,
             .origin = checked.gait.origin,
             .frames = JointGait{log_.joints, log_.stand, {checked.motion}}}};
  }

  /// Nothing if no candidate passes the pre-flight check.
  std::optional<PlannedTrial> plan_next_trial() {
    if (log_.trials.empty()) {
      constexpr const char* kPurpose = "the gait that was given";
      if (given_.passes()) return plan_trial(given_, kPurpose);
      options_.console.say(fmt::format(
          "The given gait is skipped, since with the known damage, {}.", given_.violation));
      log_.trials.push_back({given_.motion, kPurpose, protocol_, TrialStatus::kSkipped});
    }
    const Faults diagnosis = belief().find_established_faults();
    const WalkTrial& last = log_.trials.back();
    if (last.status == TrialStatus::kGarbled || last.status == TrialStatus::kFailed) {
      const DiagnosedGait repeated = gaits_.make_trial_gait(log_, last.motion, diagnosis);
      if (repeated.passes()) return plan_trial(repeated, last.purpose);
    }
    options_.console.say("Choosing the next trial...");
    const std::optional<WalkTrial> proposed =
        Advisor(lab_, belief(), log_.trials, protocol_)
            .propose(bank_, saved_.cycle, options_.trials - trials_run(),
                     [&](const Motion& motion) {
                       const DiagnosedGait candidate = gaits_.make_gait(motion, diagnosis);
                       if (!candidate.passes())
                         options_.console.say(
                             fmt::format("  Rejected a candidate: {}.", candidate.violation));
                       return candidate.passes();
                     });
    if (!proposed) return std::nullopt;
    return plan_trial(gaits_.make_gait(proposed->motion, diagnosis), proposed->purpose);
  }

  TrialAnswer answer_for(const WalkTrial& trial, const SavedGait& gait) {
    const int number = trials_run() + 1;
    const Timeline timeline = timeline_of(trial.motion, log_.stand, protocol_);
    const WalkEnd expected = lab_.walk(lab_.simulators.coarse, timeline, middling_build());
    const TrialRequest request{
        gait,
        number,
        directory_->save_trial_file(fmt::format("trial-{}.csv", number),
                                    frames_csv(*gait.frames, timeline.motion, timeline.duration_s)),
        directory_->save_trial_file(fmt::format("trial-{}.json", number), gait_text(gait)),
        kMostLegsASecond * lab_.body.leg_length_m() * timeline.duration_s,
        std::hypot(expected.forward_m, expected.left_m)};
    options_.console.say(
        fmt::format("\nTrial {} of {}: {}.", number, options_.trials, trial.purpose));
    if (hidden_) return hidden_->measure(request, options_.seconds);
    return options_.trial_command.empty()
               ? ask_at_prompt(request, robot_, options_)
               : run_command(request, options_.trial_command, options_.console);
  }

  void run_trial() {
    std::optional<PlannedTrial> planned;
    report_.longest_wait_s =
        std::max(report_.longest_wait_s, seconds_taken([&] { planned = plan_next_trial(); }));
    has_no_candidate_ = !planned;
    if (!planned || !going()) return;
    WalkTrial& trial = planned->trial;
    directory_->save_log();
    const TrialAnswer answer = answer_for(trial, planned->gait);
    report_.interrupted = answer.wish == Wish::kQuit;
    if (answer.wish == Wish::kUndo) undo();
    if (answer.wish != Wish::kGoOn) return;
    trial.status = answer.status;
    trial.reading = answer.reading;
    options_.console.say(fmt::format("  {}{}{}", describe_outcome(trial),
                                     answer.complaint.empty() ? "" : ": ", answer.complaint));
    record_trial(trial);
    garbled_ = trial.status == TrialStatus::kGarbled ? garbled_ + 1 : 0;
    // After a failure the robot is in no known state, so it is not moved again unasked.
    if ((trial.status == TrialStatus::kFailed || garbled_ > 1) && going())
      throw RunError(fmt::format("{}. Every finished trial is saved; fix that, and run {} to go on",
                                 answer.complaint, describe_resume_command()));
    if (answer.is_last) {
      report_.interrupted = trials_run() < options_.trials;
    } else if (protocol_.with_stop && trials_run() == options_.trials) {
      offer_last_undo();
    }
  }

  void record_trial(const WalkTrial& trial) {
    log_.trials.push_back(trial);
    try {
      directory_->save_log();
    } catch (const RunError& error) {
      if (!trial.informs()) throw;
      throw RunError(fmt::format("{}. Trial {} is not saved; its reading was: {}", error.what(),
                                 trials_run(), describe_outcome(trial)));
    }
  }

  /// A second --force would discard the trials that this run has saved.
  [[nodiscard]] const char* describe_resume_command() const {
    return options_.output.overwrite && !directory_->holds_earlier_run()
               ? "the same command without --force"
               : "the same command";
  }

  void offer_last_undo() {
    if (folded(options_.console.ask("That was the last trial. Press Enter to finish, or type undo.")
                   .value_or("")) == "undo")
      undo();
  }

  void undo() {
    if (log_.trials.empty()) return options_.console.say("There is nothing to undo.");
    options_.console.say(fmt::format("Took back: {}", describe_outcome(log_.trials.back())));
    log_.trials.pop_back();
    directory_->save_log_after_undo();
    if (trial_diagnoses_.size() <= log_.trials.size()) return;
    belief_.reset();
    trial_diagnoses_.clear();
  }

  RecoverReport finish() {
    const RecoveryEvidence evidence{lab_, hypotheses_, belief(), log_, trial_diagnoses_};
    const std::vector<RankedTrial> ranking =
        log_.trials.empty() ? std::vector<RankedTrial>()
                            : Advisor(lab_, belief(), log_.trials, protocol_).rank_trials();
    report_.robot = robot_;
    report_.log = log_;
    report_.trials = trials_run();
    if (has_no_candidate_) {
      report_.notes.push_back(fmt::format(
          "It ended after {} of {} trials, since no further gait passed the pre-flight check.",
          trials_run(), options_.trials));
    }
    std::optional<DiagnosedGait> kept = select_kept_gait(evidence, ranking, gaits_, report_);
    if (!kept) throw RunError(describe_failure(ranking));
    if (hidden_) {
      const Outcome truth = hidden_->truth(kept->motion, options_.seconds);
      report_.truth = {truth.forward_m / options_.seconds,
                       truth.turn_rad / kDegreeRad * kRolloutS / options_.seconds};
    }
    const Variation likeliest = report_diagnoses(evidence, report_);
    report_.rollouts = lab_.rollouts;
    GaitOrigin& origin = kept->gait.origin;
    origin.speed_m_s = report_.best.speed_m_s;
    origin.finished = origin.finished && !report_.interrupted;
    report_.file = directory_->get_gait_path();
    report_.next = steps_after_recovery(options_, report_);
    report_.page = directory_->save_result(
        kept->gait, recover_page(options_, report_, record_walk(lab_, given_.motion, likeliest),
                                 record_walk(lab_, kept->motion, likeliest)));
    return report_;
  }

  /// Why no gait can be kept, and the remedy.
  std::string describe_failure(const std::vector<RankedTrial>& ranking) {
    const Faults diagnosis = belief().find_established_faults();
    std::string cause = "no trial has been measured";
    if (!ranking.empty()) {
      const Motion& best = log_.trials[ranking.front().index].motion;
      cause = fmt::format("no tried gait passes the pre-flight check if {} ({})",
                          hypotheses_.words(diagnosis),
                          gaits_.make_trial_gait(log_, best, diagnosis).violation);
    }
    if (has_no_candidate_) {
      return fmt::format(
          "{}, and no further gait passes the pre-flight check, so there is no gait to keep; "
          "repair the robot, or skip the simulation at your own risk with --skip-checks",
          cause);
    }
    return fmt::format("{}, so there is no gait to keep; run {}{} to go on", cause,
                       describe_resume_command(), report_.interrupted ? "" : " with more --trials");
  }

  const RecoverOptions& options_;
  SavedGait saved_;
  Robot robot_;  ///< with all the damage that is known
  Crew crew_;
  Lab lab_;
  Hypotheses hypotheses_;
  RecoveryGaits gaits_;
  Protocol protocol_;
  RecoveryLog log_;
  DiagnosedGait given_;
  std::optional<HiddenRobot> hidden_;
  std::optional<RecoveryDirectory> directory_;
  StrideBank bank_;
  std::optional<Belief> belief_;
  std::vector<Faults> trial_diagnoses_;  ///< one for each trial that the belief has been given
  int garbled_ = 0;                      ///< in a row
  bool has_no_candidate_ = false;
  RecoverReport report_;
};

}  // namespace

RecoverReport recover_gait(const RecoverOptions& options) {
  require_within("trials", options.trials, 1, kMaxRecoveryTrials);
  require_within("seconds", options.seconds, 2, 20);
  if (static_cast<int>(!options.trial_command.empty()) +
          static_cast<int>(options.simulate.has_value()) +
          static_cast<int>(!options.link.port.empty()) >
      1)
    throw InputError("give only one of --trial-command, --simulate and --port");
  if (!options.output.save)
    throw InputError("recovery keeps each trial on disk; let it save its output");
  return Recovery(options).run();
}

}  // namespace regait
