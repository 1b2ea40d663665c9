#include "regait/formats/directory_lock.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <ranges>

#include "formats/durable_io.hpp"
#include "formats/file_transaction.hpp"
#include "regait/core/error.hpp"

namespace regait {
namespace {

/// A run that ends removes its empty directory, perhaps just as this one opens it.
constexpr int kMaxLockAttempts = 5;

}  // namespace

DirectoryLock::DirectoryLock(std::filesystem::path directory) : directory_(std::move(directory)) {
  for (int attempt = 1; !handle_; ++attempt) {
    try {
      acquire();
    } catch (const std::system_error& error) {
      if (error.code() == std::errc::no_such_file_or_directory && attempt < kMaxLockAttempts)
        continue;
      remove_created_directories();
      throw InputError(fmt::format("{}: cannot be written ({}); choose another --out",
                                   directory_.string(), error.code().message()));
    }
  }
  replay_journal(directory_);
}

DirectoryLock::~DirectoryLock() { remove_created_directories(); }

void DirectoryLock::acquire() {
  std::filesystem::path ancestor;
  for (const std::filesystem::path& name : directory_) {
    ancestor /= name;
    if (std::filesystem::create_directory(ancestor))
      created_.push_back(std::filesystem::absolute(ancestor));
  }
  auto handle = std::make_unique<DirectoryHandle>(directory_);
  if (!handle->try_lock()) {
    throw InputError(fmt::format(
        "{}: is in use by another run of regait; wait for it to finish, or choose another --out",
        directory_.string()));
  }
  if (!handle->is_at(directory_))
    throw std::system_error(std::make_error_code(std::errc::no_such_file_or_directory));
  handle_ = std::move(handle);
}

void DirectoryLock::remove_created_directories() const {
  for (const std::filesystem::path& directory : created_ | std::views::reverse)
    rmdir(directory.c_str());
}

}  // namespace regait
