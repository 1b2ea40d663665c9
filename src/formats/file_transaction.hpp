#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <string_view>

namespace regait {

/// Replaces several files of one directory atomically, with a redo journal.
///
/// Changes are staged in DIRECTORY/.regait-staging. Renaming that to .regait-journal is the commit
/// point: before it the old files are untouched, and after it only renames remain, which
/// replay_journal() completes if the process is killed. The caller holds the DirectoryLock.
class FileTransaction {
 public:
  explicit FileTransaction(std::filesystem::path directory);
  /// Discards what was not committed.
  ~FileTransaction();
  FileTransaction(const FileTransaction&) = delete;
  FileTransaction& operator=(const FileTransaction&) = delete;

  /// `file` is relative to the directory. All three throw RunError.
  void write(const std::string& file, std::string_view text);
  void remove(const std::string& file);
  void commit();

  /// Where the text of `file` is until the commit; it does not exist if `file` is to be removed.
  [[nodiscard]] std::filesystem::path get_pending_path(const std::string& file) const;

 private:
  void stage(const std::string& file, const char* action, const char* cancelled_action,
             std::string_view text);

  std::filesystem::path directory_;
  std::filesystem::path staging_;
  std::set<std::string> files_;
};

/// Completes a commit in `directory` that was interrupted, or waits for one that is in progress.
/// Throws InputError if there is one and it cannot be completed.
void replay_journal(const std::filesystem::path& directory);

}  // namespace regait
