#include "tasks/pages.hpp"

#include <fmt/core.h>

#include "formats/durable_io.hpp"
#include "regait/core/version.hpp"

namespace regait {
namespace {

/// Removes the CSV files that the existing page links to. Any other file there is the user's.
void remove_page_data(const std::string& stem, OutputFolder& output) {
  const std::filesystem::path& directory = output.get_directory();
  if (directory.empty()) return;
  const std::string page = read_bytes(directory / (stem + ".html"));
  std::error_code ignored;
  for (const auto& entry :
       std::filesystem::directory_iterator(directory / (stem + "-data"), ignored)) {
    const std::string file = fmt::format("{}-data/{}", stem, entry.path().filename().string());
    if (page.contains(fmt::format("\"{}\"", file))) output.remove(file);
  }
}

}  // namespace

std::filesystem::path save_page(const report::Page& page, OutputFolder& folder) {
  // Two commands may share a folder, and neither may lose its page.
  std::string stem = "report";
  for (int number = 2; folder.is_taken(stem + ".html") || folder.is_taken(stem + "-data"); ++number)
    stem = fmt::format("report-{}", number);
  remove_page_data(stem, folder);
  for (const auto& [name, text] : csv_files_of(page))
    folder.save(fmt::format("{}-data/{}", stem, name), text);
  return folder.save(stem + ".html", html_of(page, stem + "-data"));
}

void remove_page(OutputFolder& output) {
  remove_page_data("report", output);
  output.remove("report.html");
}

void sign(report::Page& page, std::uint64_t seed, const std::string& command, bool interrupted) {
  page.origin = fmt::format("regait {}, seed {}", version(), seed);
  page.command = command;
  if (interrupted)
    page.warnings.emplace_back(
        "The run was stopped early, so its command will get further than this.");
}

}  // namespace regait
