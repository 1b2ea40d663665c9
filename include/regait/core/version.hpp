#pragma once

#include <string_view>

namespace regait {

std::string_view version();

}  // namespace regait
