#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace regait {

/// Throws InputError if the file cannot be read, is larger than `max_bytes`, or is not text.
/// It first completes any save that was interrupted in the file's directory.
std::string read_text_file(const std::filesystem::path& path, std::size_t max_bytes);

/// Throws InputError unless write_file could be expected to succeed. It creates nothing, so a
/// command can call it before any long work.
void require_writable(const std::filesystem::path& path, bool overwrite);

/// Throws InputError if writing `output` would destroy `input`.
void require_distinct(const std::filesystem::path& output, const std::filesystem::path& input);

/// Writes the whole file or nothing, creating its folders. Throws RunError on failure.
void write_file(const std::filesystem::path& path, std::string_view text, bool overwrite);

}  // namespace regait
