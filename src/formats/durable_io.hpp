#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>

/// The POSIX calls behind atomic writes and locks. They throw std::system_error.
namespace regait {

/// The file's bytes, unchecked. Empty if it is absent or cannot be read.
std::string read_bytes(const std::filesystem::path& path);

/// Returns once `text` is on the disk.
void write_durably(const std::filesystem::path& path, std::string_view text);

/// Until its directory is on the disk too, a power cut could undo a rename.
void flush_directory(const std::filesystem::path& directory);

/// Throws the RunError that tells a user why `path` was not written.
[[noreturn]] void throw_write_error(const std::filesystem::path& path, std::error_code error);

/// An open directory that can hold an exclusive flock(2). The kernel releases the lock when the
/// process ends, and no lock file exists.
class DirectoryHandle {
 public:
  explicit DirectoryHandle(const std::filesystem::path& directory);
  ~DirectoryHandle();
  DirectoryHandle(const DirectoryHandle&) = delete;
  DirectoryHandle& operator=(const DirectoryHandle&) = delete;

  /// False if another handle holds the lock. Both succeed on a file system that has no locks.
  [[nodiscard]] bool try_lock() const;
  void lock() const;

  /// False if the directory was removed or renamed after it was opened.
  [[nodiscard]] bool is_at(const std::filesystem::path& path) const;

 private:
  int descriptor_;
};

}  // namespace regait
