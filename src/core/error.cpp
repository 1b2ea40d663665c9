#include "regait/core/error.hpp"

#include <fmt/core.h>

namespace regait {

void require_within(std::string_view what, double value, double low, double high) {
  if (value >= low && value <= high) return;
  throw InputError(fmt::format("{} is {}; give {} to {}", what, value, low, high));
}

}  // namespace regait
