#include "formats/file_transaction.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <vector>

#include "formats/durable_io.hpp"
#include "regait/core/error.hpp"

namespace regait {
namespace {

namespace fs = std::filesystem;

constexpr const char* kStagingDirectory = ".regait-staging";
constexpr const char* kJournalDirectory = ".regait-journal";

// Each mirrors the tree of the output directory, so a journal cannot name a path outside it.
constexpr const char* kWriteAction = "write";
constexpr const char* kRemoveAction = "remove";

/// A symbolic link is never followed, for the same reason.
bool is_real_directory(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(fs::symlink_status(path, ignored));
}

std::vector<fs::path> list_entries(const fs::path& directory) {
  if (!is_real_directory(directory)) return {};
  std::vector<fs::path> entries(fs::directory_iterator(directory), fs::directory_iterator{});
  std::ranges::sort(entries);
  return entries;
}

void move_entries(const fs::path& source, const fs::path& destination) {
  for (const fs::path& entry : list_entries(source)) {
    const fs::path target = destination / entry.filename();
    if (is_real_directory(entry) && is_real_directory(target)) {
      move_entries(entry, target);
      continue;
    }
    if (is_real_directory(entry) && fs::is_symlink(target)) fs::remove(target);
    fs::rename(entry, target);
  }
  flush_directory(destination);
}

void remove_entries(const fs::path& markers, const fs::path& destination) {
  for (const fs::path& marker : list_entries(markers)) {
    const fs::path target = destination / marker.filename();
    if (is_real_directory(marker) != is_real_directory(target)) continue;
    if (is_real_directory(marker)) {
      remove_entries(marker, target);
      if (!fs::is_empty(target)) continue;
    }
    fs::remove(target);
  }
}

/// Idempotent. The caller holds the journal's lock.
void apply_journal(const fs::path& directory) {
  const fs::path journal = directory / kJournalDirectory;
  remove_entries(journal / kRemoveAction, directory);
  move_entries(journal / kWriteAction, directory);
  fs::remove_all(journal);
}

/// Finds before the commit point what would make a rename fail after it.
void check_replaceable(const fs::path& directory, const fs::path& file) {
  const auto fail = [&](std::errc error) {
    throw_write_error(directory / file, std::make_error_code(error));
  };
  if (is_real_directory(directory / file)) fail(std::errc::is_a_directory);
  const fs::path parent = directory / file.parent_path();
  std::error_code ignored;
  if (fs::is_regular_file(fs::symlink_status(parent, ignored))) fail(std::errc::not_a_directory);
  if (is_real_directory(parent) && access(parent.c_str(), W_OK | X_OK) != 0)
    fail(std::errc::permission_denied);
}

}  // namespace

FileTransaction::FileTransaction(fs::path directory)
    : directory_(std::move(directory)), staging_(directory_ / kStagingDirectory) {
  std::error_code ignored;
  fs::remove_all(staging_, ignored);  // a killed run's
}

FileTransaction::~FileTransaction() {
  std::error_code ignored;
  fs::remove_all(staging_, ignored);
}

void FileTransaction::write(const std::string& file, std::string_view text) {
  stage(file, kWriteAction, kRemoveAction, text);
}

void FileTransaction::remove(const std::string& file) {
  stage(file, kRemoveAction, kWriteAction, "");
}

void FileTransaction::stage(const std::string& file, const char* action,
                            const char* cancelled_action, std::string_view text) {
  check_replaceable(directory_, file);
  const fs::path path = staging_ / action / file;
  try {
    fs::create_directories(path.parent_path());
    fs::remove(staging_ / cancelled_action / file);
    write_durably(path, text);
  } catch (const std::system_error& error) {
    std::error_code ignored;
    fs::remove(path, ignored);
    throw_write_error(directory_ / file, error.code());
  }
  files_.insert(file);
}

fs::path FileTransaction::get_pending_path(const std::string& file) const {
  return files_.contains(file) ? staging_ / kWriteAction / file : directory_ / file;
}

void FileTransaction::commit() {
  if (files_.empty()) return;
  bool is_committed = false;
  try {
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(staging_)) {
      if (entry.is_directory()) flush_directory(entry);
    }
    flush_directory(staging_);
    const DirectoryHandle journal(staging_);
    journal.lock();
    fs::rename(staging_, directory_ / kJournalDirectory);
    is_committed = true;
    files_.clear();
    flush_directory(directory_);
    apply_journal(directory_);
  } catch (const std::system_error& error) {
    if (!is_committed) throw_write_error(directory_, error.code());
    throw RunError(fmt::format(
        "{}: could not be written ({}); the results are kept in {} there, and the next command "
        "that uses the directory publishes them",
        directory_.string(), error.code().message(), kJournalDirectory));
  }
}

void replay_journal(const fs::path& directory) {
  const fs::path path = directory / kJournalDirectory;
  while (is_real_directory(path)) {
    try {
      const DirectoryHandle journal(path);
      journal.lock();
      if (journal.is_at(path)) apply_journal(directory);
    } catch (const std::system_error& error) {
      if (!is_real_directory(path)) return;  // its writer finished first
      throw InputError(fmt::format(
          "{}: holds the rest of an interrupted save, which cannot be completed ({}); make the "
          "directory writable, or copy all of it to one that is",
          path.string(), error.code().message()));
    }
  }
}

}  // namespace regait
