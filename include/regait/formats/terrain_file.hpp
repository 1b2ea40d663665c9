#pragma once

#include <string>
#include <string_view>

#include "regait/terrain/terrain.hpp"

namespace regait {

/// Reads a CSV profile with the columns x_m and height_m. Throws InputError with the line.
Terrain parse_terrain(std::string_view text, const std::string& source);

/// "flat", "slope", "slope=20cm", "ramp=5deg", "step=20mm", "rough=10mm", or the path of a profile.
Terrain load_terrain(const std::string& name_or_path);

}  // namespace regait
