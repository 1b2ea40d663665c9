#include "tasks/checkpoint.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>

#include "core/embedded.hpp"
#include "regait/core/error.hpp"
#include "regait/formats/files.hpp"

namespace regait {
namespace {

/// It vouches for the bytes that follow, which are unpacked without further checks.
std::string heading_for(std::string_view body) {
  return fmt::format("regait checkpoint {} {}", sources_digest(), digest(body));
}

/// Empty unless the file is sound.
std::string body_of(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  std::string heading;
  std::getline(stream, heading);
  std::ostringstream body;
  body << stream.rdbuf();
  return heading == heading_for(body.view()) ? std::move(body).str() : "";
}

}  // namespace

Checkpoint::Checkpoint(std::filesystem::path file, const std::string& identity, Crew& crew)
    : file_(crew.leads() ? std::move(file) : ""), crew_(crew) {
  const std::vector<std::string> runs = crew.share(heading_for(identity));
  if (const auto odd = std::ranges::adjacent_find(runs, std::not_equal_to()); odd != runs.end()) {
    throw InputError(fmt::format(
        "rank {} has other input files or another build of regait; give every machine the same",
        odd + 1 - runs.begin()));
  }
  const std::string body = crew.share(body_of(file_)).front();
  Journal earlier;
  if (!body.empty()) unpack(body, earlier, remark_);
  crew.open_journal(
      std::move(earlier), file_.empty() ? std::function<void()>() : [this] { save(); });
}

Checkpoint::~Checkpoint() { close(); }

void Checkpoint::keep(std::string remark) {
  remark_ = std::move(remark);
  save();
  close();
}

void Checkpoint::keep_only(std::string remark) {
  crew_.open_journal({}, {});
  keep(std::move(remark));
}

void Checkpoint::remove() {
  std::error_code ignored;
  std::filesystem::remove(file_, ignored);
  close();
}

void Checkpoint::save() const {
  if (file_.empty()) return;
  const std::string body = packed(crew_.journal(), remark_);
  try {
    write_file(file_, heading_for(body) + "\n" + body, true);
  } catch (const RunError&) {  // NOLINT(bugprone-empty-catch)
    // There may be room by the next time, or when the results are saved.
  }
}

void Checkpoint::close() {
  file_.clear();
  crew_.open_journal({}, {});
}

}  // namespace regait
