#include "regait/tasks/result_files.hpp"

#include <algorithm>
#include <ranges>

#include "tasks/pages.hpp"

namespace regait {

void save_result_files(const std::filesystem::path& directory,
                       const std::vector<std::pair<std::string, std::string>>& files,
                       bool overwrite) {
  const auto names = std::ranges::to<std::vector>(std::views::keys(files));
  OutputFolder output({.folder = directory, .overwrite = overwrite}, "result", names);
  if (std::ranges::contains(names, std::string_view("report.html"))) remove_page(output);
  for (const auto& [name, text] : files) output.save(name, text);
  output.commit();
}

}  // namespace regait
