#pragma once

#include <string_view>

namespace regait {

/// The text of a file that src/CMakeLists.txt compiles in, so that the program stands alone.
std::string_view embedded(std::string_view name);

/// Tells this build of the library from one with any other source.
std::string_view sources_digest();

}  // namespace regait
