#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "body/shape.hpp"

namespace regait {

/// The file that a URDF in `folder` means by `reference`: a plain path, "package://...",
/// "file://$(find ...)/..." and the like, in any letter case.
std::optional<std::filesystem::path> find_mesh(std::string reference,
                                               const std::filesystem::path& folder);

/// The convex hull of an STL, OBJ, DAE, PLY or glTF file. Throws InputError.
Shape read_hull(const std::filesystem::path& path);

}  // namespace regait
