#include "regait/core/version.hpp"

namespace regait {

std::string_view version() { return REGAIT_VERSION; }

}  // namespace regait
