#include "tasks/recovery_directory.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "regait/core/error.hpp"
#include "regait/core/text.hpp"
#include "regait/formats/files.hpp"
#include "tasks/pages.hpp"

namespace regait {
namespace {

namespace fs = std::filesystem;

constexpr const char* kRecoveryLogFile = "recovery.json";
constexpr const char* kRecoveredGaitFile = "gait.json";
constexpr std::array kRecoveryFiles{kRecoveredGaitFile, "trials.csv",  "report.html",
                                    kRecoveryLogFile,   "trial-1.csv", "trial-1.json"};
constexpr std::size_t kMaxRecoveryFileBytes = std::size_t{256} << 20U;

bool is_present(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(path, ignored));
}

std::optional<std::string> try_read_text(const fs::path& path) {
  try {
    return read_text_file(path, kMaxRecoveryFileBytes);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

/// Whether `text` holds the given gait, or the unchanged motion of one of the log's trials.
bool is_tried_gait(const std::string& text, const SavedGait& given_gait, const RecoveryLog& log) {
  SavedGait gait;
  try {
    gait = parse_gait(text, kRecoveredGaitFile);
  } catch (const InputError&) {
    return false;
  }
  gait.origin = given_gait.origin;
  return gait == given_gait || std::ranges::any_of(log.trials, [&](const WalkTrial& trial) {
           return gait.frames == JointGait{log.joints, log.stand, {trial.motion}};
         });
}

}  // namespace

RecoveryDirectory::RecoveryDirectory(const RecoverOptions& options, const std::string& robot_name,
                                     const SavedGait& given_gait, RecoveryLog& log)
    : given_gait_(given_gait), log_(log) {
  if (options.output.folder.empty()) {
    lock_default_directory(options, robot_name);
  } else {
    require_writable(options.output.folder / kRecoveryLogFile, true);
    lock_.emplace(options.output.folder);
  }
  const fs::path log_path = get_path() / kRecoveryLogFile;
  const bool resumes = !options.output.overwrite && is_present(log_path);
  for (const fs::path& input : {options.gait, options.gait / "gait.json"}) {
    require_distinct(get_gait_path(), input);
    for (int number = 1; number <= kMaxRecoveryTrials; ++number)
      require_distinct(get_path() / fmt::format("trial-{}.json", number), input);
  }
  for (const char* file : kRecoveryFiles) {
    require_writable(get_path() / file, resumes || options.output.overwrite);
    holds_earlier_run_ = holds_earlier_run_ || (!resumes && is_present(get_path() / file));
  }
  if (!resumes) return;
  const RecoveryLog earlier = load_recovery(log_path);
  if (const std::string mismatch = describe_mismatch(earlier); !mismatch.empty()) {
    throw InputError(fmt::format("{}: {}; choose another --out, or add --force to start again",
                                 log_path.string(), mismatch));
  }
  log_.trials = earlier.trials;
  log_.result_digest = earlier.result_digest;
  if (has_modified_gait()) {
    throw InputError(
        fmt::format("{}: has been changed since this recovery saved it; move it away to resume, or "
                    "add --force to replace it and start again",
                    get_gait_path().string()));
  }
}

RecoveryDirectory::~RecoveryDirectory() {
  if (!holds_earlier_run_) return;
  try {
    OutputFolder output(*lock_);
    for (const auto& [name, text] : replaced_trial_files_) {
      if (text) {
        output.save(name, *text);
      } else {
        output.remove(name);
      }
    }
    output.commit();
    // NOLINTNEXTLINE(bugprone-empty-catch): the log holds every frame of these files
  } catch (const std::exception&) {
  }
}

fs::path RecoveryDirectory::get_gait_path() const { return get_path() / kRecoveredGaitFile; }

/// The same command resumes its unfinished run. One that has finished, is still running, or was of
/// the robot before an edit is left alone.
void RecoveryDirectory::lock_default_directory(const RecoverOptions& options,
                                               const std::string& robot_name) {
  const std::string tag =
      digest(fmt::format("{} {} {}", log_.setup, options.trial_command, options.seed)).substr(0, 6);
  for (int number = 1;; ++number) {
    const fs::path path =
        named_run_folder(fmt::format("{} recover", robot_name), fmt::format("{}-{}", tag, number));
    try {
      lock_.emplace(path);
    } catch (const InputError&) {
      if (is_present(path)) continue;
      throw;
    }
    if (!is_present(path / kRecoveryLogFile)) return;
    const RecoveryLog earlier = load_recovery(path / kRecoveryLogFile);
    const bool finished =
        is_present(path / "report.html") &&
        std::ranges::count_if(earlier.trials, &WalkTrial::was_run) >= options.trials;
    if (!finished && describe_mismatch(earlier).empty()) return;
  }
}

/// Empty if the readings of `earlier` hold for this run.
std::string RecoveryDirectory::describe_mismatch(const RecoveryLog& earlier) const {
  if (earlier.setup != log_.setup || (!earlier.trials.empty() && earlier.joints != log_.joints))
    return "holds the trials of another robot, gait or damage";
  if (!earlier.robot_digest.empty() && earlier.robot_digest != log_.robot_digest &&
      std::ranges::any_of(earlier.trials, &WalkTrial::was_run)) {
    return "holds the trials of another robot, or of this one before its body, servos or "
           "calibration were changed";
  }
  return {};
}

bool RecoveryDirectory::has_modified_gait() const {
  if (!is_present(get_gait_path())) return false;
  const std::optional<std::string> text = try_read_text(get_gait_path());
  if (!text) return true;
  return log_.result_digest.empty() ? !is_tried_gait(*text, given_gait_, log_)
                                    : digest(*text) != log_.result_digest;
}

fs::path RecoveryDirectory::save_trial_file(const std::string& name, std::string_view text) {
  if (holds_earlier_run_) replaced_trial_files_.try_emplace(name, try_read_text(get_path() / name));
  write_file(get_path() / name, text, true);
  return get_path() / name;
}

void RecoveryDirectory::stage_log(OutputFolder& output) const {
  output.save(kRecoveryLogFile, recovery_text(log_));
  output.save("trials.csv", trials_csv(log_));
}

void RecoveryDirectory::stage_removal_of_earlier_run(OutputFolder& output) const {
  output.remove(kRecoveredGaitFile);
  remove_page(output);
  for (int number = 1; number <= kMaxRecoveryTrials; ++number) {
    for (const char* extension : {"csv", "json"}) {
      const std::string name = fmt::format("trial-{}.{}", number, extension);
      if (!replaced_trial_files_.contains(name)) output.remove(name);
    }
  }
}

void RecoveryDirectory::save_log() {
  if (holds_earlier_run_ && std::ranges::none_of(log_.trials, &WalkTrial::informs)) return;
  OutputFolder output(*lock_);
  if (holds_earlier_run_) stage_removal_of_earlier_run(output);
  stage_log(output);
  output.commit();
  holds_earlier_run_ = false;
}

void RecoveryDirectory::save_log_after_undo() {
  if (holds_earlier_run_) return;
  OutputFolder output(*lock_);
  if (!has_modified_gait()) {
    output.remove(kRecoveredGaitFile);
    remove_page(output);
  }
  stage_log(output);
  output.commit();
}

fs::path RecoveryDirectory::save_result(const SavedGait& gait, const report::Page& page) {
  if (has_modified_gait()) {
    throw RunError(
        fmt::format("{}: was changed during this run, so it is not replaced. Every trial is saved; "
                    "move that file away, and run the same command without --force",
                    get_gait_path().string()));
  }
  const std::string text = gait_text(gait);
  log_.result_digest = digest(text);
  OutputFolder output(*lock_);
  output.save(kRecoveredGaitFile, text);
  fs::path page_path = save_page(page, output);
  stage_log(output);
  output.commit();
  return page_path;
}

}  // namespace regait
