#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "regait/formats/directory_lock.hpp"

namespace regait {

/// Where a task keeps its results.
struct OutputOptions {
  /// Empty: a new folder runs/NAME-1, runs/NAME-2, ...
  std::filesystem::path folder = {};
  bool overwrite = false;
  bool save = true;                ///< false: write nothing
  std::string program = "regait";  ///< begins each command that a report suggests
};

/// runs/NAME-TAG, for a task that must find its folder again.
std::filesystem::path named_run_folder(std::string_view run_name, std::string_view tag);

/// By the XDG base directory specification; empty if the user has no home.
std::filesystem::path usual_cache_folder();

class FileTransaction;

/// What lets a repeated command replace its own earlier results without `overwrite`.
struct RunIdentity {
  std::string inputs = {};          ///< equal only for runs that give the same results
  std::string results_digest = {};  ///< compute_digest() after an earlier, stopped run
};

/// A task's output directory, which it locks, and whose files it replaces as a set: save() and
/// remove() stage changes, and commit() publishes them all. Uncommitted changes are discarded.
class OutputFolder {
 public:
  /// Throws InputError if any of `files` could not be saved or another run uses the directory, so
  /// that no work is wasted.
  OutputFolder(OutputOptions options, std::string_view run_name, std::vector<std::string> files,
               const RunIdentity& identity = {});

  /// For a task that holds the lock itself, for longer than this object lives. It overwrites.
  explicit OutputFolder(const DirectoryLock& lock);

  ~OutputFolder();
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;

  /// Stages `file`. Returns the path that it has after commit(), or an empty one if the options say
  /// to write nothing.
  std::filesystem::path save(const std::string& file, std::string_view text);

  /// Stages the removal of `file`, if it exists.
  void remove(const std::string& file);

  /// Throws RunError, as save() and remove() do; the old files are then unchanged.
  void commit();

  [[nodiscard]] bool saves() const { return options_.save; }
  [[nodiscard]] bool has_uncommitted_changes() const { return has_uncommitted_changes_; }

  /// Empty until the first save(), if the options name no directory.
  [[nodiscard]] const std::filesystem::path& get_directory() const { return options_.folder; }

  /// Whether saving `file` would be refused, because it exists.
  [[nodiscard]] bool is_taken(const std::string& file) const;

  /// A digest of the constructor's `files`, with the staged changes applied.
  [[nodiscard]] std::string compute_digest() const;

 private:
  void open_directory(std::filesystem::path directory);
  [[nodiscard]] std::string make_receipt() const;

  OutputOptions options_;
  std::string stem_;
  std::vector<std::string> files_;
  std::string inputs_digest_;
  std::optional<DirectoryLock> lock_;
  std::unique_ptr<FileTransaction> transaction_;
  std::vector<std::string> new_files_;  ///< staged, and must not replace anything
  bool has_uncommitted_changes_ = false;
  bool has_committed_ = false;
};

}  // namespace regait
