#pragma once

#include "regait/core/command.hpp"
#include "regait/core/ranks.hpp"
#include "regait/formats/recovery_file.hpp"
#include "regait/gait/pace.hpp"
#include "regait/tasks/play.hpp"

namespace regait {

struct RecoverOptions {
  RobotChoice robot;  ///< with any damage that is known
  std::filesystem::path gait;
  int trials = 5;  ///< in all, counting those that are already on disk
  Pace pace = Pace::kSafe;
  double seconds = 5;  ///< of each trial

  /// A shell command that runs a trial. If this and `simulate` are unset, the console is asked.
  std::string trial_command = {};
  /// The damage of a hidden, simulated robot to run trials on; it may be none.
  std::optional<std::vector<std::string>> simulate = std::nullopt;
  /// If it has a port, each trial at the console is played on it.
  LinkOptions link = {};
  bool confirmed = false;

  std::uint64_t seed = 0;
  int threads = 0;  ///< 0: every core
  /// An earlier recovery in the folder is resumed, unless this says to overwrite. With no folder,
  /// one is named for the robot and the gait.
  OutputOptions output = {};
  std::filesystem::path cache = {};  ///< a folder for the preparation; empty: it is not kept
  Console console = {};
  ProgressCallback on_progress = {};
  std::function<bool()> must_release = {};
  Ranks* ranks = nullptr;    ///< share the preparation
  bool skip_checks = false;  ///< omit the pre-flight check's simulation
};

struct Diagnosis {
  std::vector<std::string> legs;
  double confidence = 0;            ///< that these are the damaged legs, and no others
  std::string fault;                ///< the likeliest on those legs, in words
  std::vector<std::string> damage;  ///< the same as "LEG:KIND", as far as that can say it
};

/// Over kRolloutS. Unset if it was not read.
struct Measured {
  double speed_m_s = 0;
  std::optional<double> turn_deg = std::nullopt;
};

/// How hard the kept gait works a weak leg, relative to that leg's weakened servos.
struct WeakLegUsage {
  std::string leg;
  double load_fraction = 0;   ///< root-mean-square, of the stall torque, at the most loaded joint
  double speed_fraction = 0;  ///< the fastest command, of the no-load speed
};

struct RecoverReport {
  Robot robot;
  RecoveryLog log;
  int trials = 0;      ///< that the robot walked
  int resumed = 0;     ///< of those, the ones that were on disk already
  int best_trial = 0;  ///< from 1
  Measured best;
  std::optional<Measured> before;    ///< unset if the given gait fell or was skipped
  std::vector<Diagnosis> diagnoses;  ///< the likeliest first
  double unexplained = 0;            ///< the chance that the fault is of no listed kind
  std::optional<Measured> truth;     ///< with `simulate`: the best gait without noise
  std::vector<WeakLegUsage> weak_legs;
  std::vector<std::string> notes;  ///< sentences about the kept gait, for the user
  std::int64_t rollouts = 0;
  double prepare_s = 0;
  double longest_wait_s = 0;
  bool interrupted = false;
  std::filesystem::path file;
  std::filesystem::path page;
  std::vector<Command> next;
};

/// What came of it, in two sentences.
std::string answer_of(const RecoverReport& report);

/// `regait recover`. Throws RunError if a trial cannot be run, or none was measured.
RecoverReport recover_gait(const RecoverOptions& options);

}  // namespace regait
