#pragma once

#include <map>

#include "regait/formats/directory_lock.hpp"
#include "regait/tasks/recover.hpp"
#include "report/page.hpp"

namespace regait {

/// The output directory of `recover`, which it locks: the log, each trial's files, and the result.
/// An earlier run that is to be overwritten stays whole until this one has a trial to learn from.
class RecoveryDirectory {
 public:
  /// `log` identifies the run, and receives the trials of an earlier one that is resumed. It must
  /// outlive this object, as must `given_gait`. Throws InputError if the directory is in use, or if
  /// a file in it would be lost.
  RecoveryDirectory(const RecoverOptions& options, const std::string& robot_name,
                    const SavedGait& given_gait, RecoveryLog& log);
  ~RecoveryDirectory();
  RecoveryDirectory(const RecoveryDirectory&) = delete;
  RecoveryDirectory& operator=(const RecoveryDirectory&) = delete;

  [[nodiscard]] const std::filesystem::path& get_path() const { return lock_->get_directory(); }
  [[nodiscard]] std::filesystem::path get_gait_path() const;

  /// Whether the files are still those of the run that is to be overwritten.
  [[nodiscard]] bool holds_earlier_run() const { return holds_earlier_run_; }

  // Each of these throws RunError.
  std::filesystem::path save_trial_file(const std::string& name, std::string_view text);
  void save_log();
  /// Also removes the result, which may have been the gait of the trial that was undone.
  void save_log_after_undo();
  /// Returns the page's path.
  std::filesystem::path save_result(const SavedGait& gait, const report::Page& page);

 private:
  void lock_default_directory(const RecoverOptions& options, const std::string& robot_name);
  [[nodiscard]] std::string describe_mismatch(const RecoveryLog& earlier) const;
  [[nodiscard]] bool has_modified_gait() const;
  void stage_log(OutputFolder& output) const;
  void stage_removal_of_earlier_run(OutputFolder& output) const;

  const SavedGait& given_gait_;
  RecoveryLog& log_;
  std::optional<DirectoryLock> lock_;
  bool holds_earlier_run_ = false;
  /// While `holds_earlier_run_`: the former text of each trial file that has been written.
  std::map<std::string, std::optional<std::string>> replaced_trial_files_;
};

}  // namespace regait
