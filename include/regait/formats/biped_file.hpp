#pragma once

#include <filesystem>
#include <string>

#include "regait/biped/parameters.hpp"

namespace regait {

inline constexpr int kBipedFormat = 1;

/// A commented TOML file of every parameter.
std::string biped_text(const BipedParameters& parameters);

/// A parameter that the file leaves out keeps its default. Throws InputError with the line.
BipedParameters load_biped(const std::filesystem::path& path);

}  // namespace regait
