#pragma once

#include "core/packing.hpp"
#include "regait/terrain/terrain.hpp"

namespace regait {

REGAIT_PACKS(TerrainPoint, x_m, height_m)

}  // namespace regait
