#include "formats/durable_io.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <fstream>
#include <memory>
#include <sstream>

#include "regait/core/error.hpp"

namespace regait {
namespace {

namespace fs = std::filesystem;

void check_system_call(bool succeeded) {
  if (!succeeded) throw std::system_error(errno, std::generic_category());
}

int open_directory(const fs::path& directory) {
  return open((directory / ".").c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

}  // namespace

std::string read_bytes(const fs::path& path) {
  std::error_code ignored;
  std::ostringstream bytes;
  if (fs::is_regular_file(path, ignored)) bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return std::move(bytes).str();
}

void write_durably(const fs::path& path, std::string_view text) {
  const auto close_file = [](std::FILE* file) { std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close_file)> file(std::fopen(path.c_str(), "wbe"));
  check_system_call(file != nullptr);
  check_system_call(text.empty() ||
                    std::fwrite(text.data(), 1, text.size(), file.get()) == text.size());
  check_system_call(std::fflush(file.get()) == 0);
  check_system_call(fsync(fileno(file.get())) == 0);
}

void flush_directory(const fs::path& directory) {
  const int descriptor = open_directory(directory);
  if (descriptor < 0) return;
  fsync(descriptor);
  close(descriptor);
}

void throw_write_error(const fs::path& path, std::error_code error) {
  const bool is_full = error == std::errc::no_space_on_device ||
                       error == std::errc::file_too_large || error.value() == EDQUOT;
  throw RunError(fmt::format("{}: could not be written ({}); {}choose another --out", path.string(),
                             error.message(), is_full ? "free some space or " : ""));
}

DirectoryHandle::DirectoryHandle(const fs::path& directory)
    : descriptor_(open_directory(directory)) {
  check_system_call(descriptor_ >= 0);
}

DirectoryHandle::~DirectoryHandle() {
  flock(descriptor_, LOCK_UN);  // close() alone would leave the lock with any forked child
  close(descriptor_);
}

bool DirectoryHandle::try_lock() const {
  return flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

void DirectoryHandle::lock() const {
  while (flock(descriptor_, LOCK_EX) != 0 && errno == EINTR) {
  }
}

bool DirectoryHandle::is_at(const fs::path& path) const {
  struct stat opened{};
  struct stat current{};
  return fstat(descriptor_, &opened) == 0 && stat((path / ".").c_str(), &current) == 0 &&
         opened.st_dev == current.st_dev && opened.st_ino == current.st_ino;
}

}  // namespace regait
