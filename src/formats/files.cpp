#include "regait/formats/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "formats/durable_io.hpp"
#include "formats/file_transaction.hpp"
#include "regait/core/error.hpp"

namespace regait {
namespace {

namespace fs = std::filesystem;

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

std::string last_error() { return std::generic_category().message(errno); }

/// Refusing in the rename itself keeps two commands that write one path from losing a result.
void rename_unless_taken(const fs::path& from, const fs::path& to) {
  if (renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_NOREPLACE) == 0) return;
  if (errno != EINVAL) throw std::system_error(errno, std::generic_category());
  // A network file system lacks the flag, but has hard links.
  fs::create_hard_link(from, to);
  fs::remove(from);
}

}  // namespace

std::string read_text_file(const fs::path& path, std::size_t max_bytes) {
  replay_journal(path.parent_path());
  const auto require_fits = [&](std::uintmax_t bytes) {
    if (bytes <= max_bytes) return;
    throw InputError(fmt::format("{}: is over the limit of {} KiB; check that it is the right file",
                                 path.string(), max_bytes / 1024));
  };
  std::error_code unsized;  // as a pipe is
  if (const std::uintmax_t bytes = fs::file_size(path, unsized); !unsized) require_fits(bytes);
  const File file(std::fopen(path.c_str(), "rb"));
  std::string text;
  std::string block(std::size_t{1} << 16U, '\0');
  while (file) {
    const std::string_view read(block.data(),
                                std::fread(block.data(), 1, block.size(), file.get()));
    if (read.empty()) break;
    if (read.contains('\0'))
      throw InputError(fmt::format("{}: is not UTF-8 text; save it as UTF-8", path.string()));
    require_fits(text.append(read).size());
  }
  if (!file || std::ferror(file.get()) != 0) {
    throw InputError(
        fmt::format("{}: cannot be read ({}); check the path", path.string(), last_error()));
  }
  return text;
}

void require_distinct(const fs::path& output, const fs::path& input) {
  std::error_code ignored;
  if (!fs::equivalent(output, input, ignored)) return;
  throw InputError(fmt::format(
      "{}: is one of the files that this command reads; choose another --out", output.string()));
}

void require_writable(const fs::path& path, bool overwrite) {
  std::error_code ignored;
  const fs::file_status status = fs::status(path, ignored);
  if (!path.has_filename() || (fs::exists(status) && !fs::is_regular_file(status))) {
    throw InputError(
        fmt::format("{}: is not a plain file; give --out the name of one", path.string()));
  }
  if (!overwrite && fs::exists(fs::symlink_status(path, ignored))) {
    throw InputError(fmt::format(
        "{}: already exists; choose another --out, or add --force to replace it", path.string()));
  }
  fs::path folder = path.parent_path();
  while (folder.has_relative_path() && !fs::exists(folder, ignored)) folder = folder.parent_path();
  if (access((folder / ".").c_str(), W_OK | X_OK) != 0) {
    throw InputError(fmt::format("{}: cannot be written ({}); choose another --out", path.string(),
                                 last_error()));
  }
}

void write_file(const fs::path& path, std::string_view text, bool overwrite) {
  static std::atomic<unsigned> count = 0;
  const fs::path partial = path.parent_path() / fmt::format(".regait-{}-{}.tmp", getpid(), count++);
  try {
    if (path.has_parent_path()) fs::create_directories(path.parent_path());
    write_durably(partial, text);
    if (overwrite) {
      fs::rename(partial, path);
    } else {
      rename_unless_taken(partial, path);
    }
    flush_directory(path.parent_path());
  } catch (const std::system_error& error) {
    std::error_code ignored;
    fs::remove(partial, ignored);
    throw_write_error(path, error.code());
  }
}

}  // namespace regait
