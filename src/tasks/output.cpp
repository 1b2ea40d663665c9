#include "regait/tasks/output.hpp"

#include <fmt/format.h>

#include "formats/durable_io.hpp"
#include "formats/file_transaction.hpp"
#include "regait/core/error.hpp"
#include "regait/core/text.hpp"
#include "regait/formats/files.hpp"

namespace regait {
namespace {

namespace fs = std::filesystem;

constexpr const char* kRunsFolder = "runs";

/// Committed with the results, and removed when the run ends. So it is found only after a kill, and
/// tells the same command that the results are its own.
constexpr const char* kReceiptFile = ".regait-receipt";

/// A user's name for their robot may hold anything, slashes included.
std::string file_stem(std::string_view name) {
  std::string stem;
  for (const char letter : folded(name.substr(0, 40))) {
    const bool plain = (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9');
    if (plain || (!stem.empty() && stem.back() != '-')) stem += plain ? letter : '-';
  }
  if (stem.ends_with('-')) stem.pop_back();
  return stem.empty() ? "robot" : stem;
}

/// Creating the folder claims its number, even against another run.
fs::path claim_new_folder(const std::string& stem) {
  std::error_code error;
  fs::create_directories(kRunsFolder, error);
  for (int number = 1; !error || error == std::errc::file_exists; ++number) {
    fs::path folder = fs::path(kRunsFolder) / fmt::format("{}-{}", stem, number);
    if (fs::create_directory(folder, error)) return folder;
  }
  throw RunError(fmt::format("{}: no folder could be made there ({}); choose one with --out",
                             kRunsFolder, error.message()));
}

}  // namespace

fs::path named_run_folder(std::string_view run_name, std::string_view tag) {
  return fs::path(kRunsFolder) / fmt::format("{}-{}", file_stem(run_name), tag);
}

fs::path usual_cache_folder() {
  const char* cache = std::getenv("XDG_CACHE_HOME");
  const char* home = std::getenv("HOME");
  if (cache != nullptr && *cache == '/') return fs::path(cache) / "regait";
  return home != nullptr ? fs::path(home) / ".cache/regait" : "";
}

OutputFolder::OutputFolder(OutputOptions options, std::string_view run_name,
                           std::vector<std::string> files, const RunIdentity& identity)
    : options_(std::move(options)),
      stem_(file_stem(run_name)),
      files_(std::move(files)),
      inputs_digest_(digest(identity.inputs)) {
  if (!options_.save) return;
  const bool numbered = options_.folder.empty();
  for (const std::string& file : files_)
    require_writable((numbered ? kRunsFolder : options_.folder) / file, true);
  if (numbered) return;
  open_directory(options_.folder);
  options_.overwrite = options_.overwrite || identity.results_digest == compute_digest() ||
                       read_bytes(options_.folder / kReceiptFile) == make_receipt();
  for (const std::string& file : files_)
    require_writable(options_.folder / file, options_.overwrite);
}

OutputFolder::OutputFolder(const DirectoryLock& lock)
    : options_{.folder = lock.get_directory(), .overwrite = true},
      transaction_(std::make_unique<FileTransaction>(options_.folder)) {}

OutputFolder::~OutputFolder() {
  std::error_code ignored;
  if (has_committed_) fs::remove(options_.folder / kReceiptFile, ignored);
}

void OutputFolder::open_directory(fs::path directory) {
  lock_.emplace(directory);
  transaction_ = std::make_unique<FileTransaction>(directory);
  options_.folder = std::move(directory);
}

bool OutputFolder::is_taken(const std::string& file) const {
  std::error_code ignored;
  return !options_.overwrite && !options_.folder.empty() &&
         fs::exists(fs::symlink_status(options_.folder / file, ignored));
}

std::string OutputFolder::compute_digest() const {
  std::string digests;
  for (const std::string& file : files_) {
    if (transaction_) digests += digest(read_bytes(transaction_->get_pending_path(file)));
  }
  return digest(digests);
}

std::string OutputFolder::make_receipt() const {
  return fmt::format("{} {}\n", inputs_digest_, compute_digest());
}

fs::path OutputFolder::save(const std::string& file, std::string_view text) {
  if (!options_.save) return {};
  has_uncommitted_changes_ = true;
  if (!transaction_) open_directory(claim_new_folder(stem_));
  transaction_->write(file, text);
  if (!options_.overwrite) new_files_.push_back(file);
  return options_.folder / file;
}

void OutputFolder::remove(const std::string& file) {
  std::error_code ignored;
  if (!transaction_ ||
      !fs::exists(fs::symlink_status(transaction_->get_pending_path(file), ignored)))
    return;
  has_uncommitted_changes_ = true;
  transaction_->remove(file);
}

void OutputFolder::commit() {
  if (!has_uncommitted_changes_) return;
  for (const std::string& file : new_files_) {
    if (!is_taken(file)) continue;
    throw RunError(fmt::format(
        "{}: already exists, so nothing was saved; move it, or add --force to replace it",
        (options_.folder / file).string()));
  }
  transaction_->write(kReceiptFile, make_receipt());
  transaction_->commit();
  new_files_.clear();
  has_uncommitted_changes_ = false;
  has_committed_ = true;
}

}  // namespace regait
