#pragma once

#include <filesystem>
#include <memory>
#include <vector>

namespace regait {

class DirectoryHandle;

/// Exclusive use of an output directory, against other processes and other threads. It is released
/// when the process ends, however that happens, and there is no lock file.
class DirectoryLock {
 public:
  /// Creates `directory` if it is absent, and completes any save that was interrupted there.
  /// Throws InputError if another run holds the lock, or the directory cannot be written.
  explicit DirectoryLock(std::filesystem::path directory);

  /// Removes the directories that the constructor created, if they are still empty.
  ~DirectoryLock();
  DirectoryLock(const DirectoryLock&) = delete;
  DirectoryLock& operator=(const DirectoryLock&) = delete;

  [[nodiscard]] const std::filesystem::path& get_directory() const { return directory_; }

 private:
  void acquire();
  void remove_created_directories() const;

  std::filesystem::path directory_;
  std::vector<std::filesystem::path> created_;  ///< outermost first
  std::unique_ptr<DirectoryHandle> handle_;
};

}  // namespace regait
