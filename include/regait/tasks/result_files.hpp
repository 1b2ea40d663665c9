#pragma once

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

namespace regait {

/// Saves results that were held in memory, as a command would: as a set, and under the directory's
/// lock. Each of `files` is a path relative to `directory`, and its text.
void save_result_files(const std::filesystem::path& directory,
                       const std::vector<std::pair<std::string, std::string>>& files,
                       bool overwrite);

}  // namespace regait
