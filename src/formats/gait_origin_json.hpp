#pragma once

#include "formats/json_field.hpp"
#include "regait/formats/gait_file.hpp"

namespace regait {

/// `legs` names the legs that `origin.faults` gives by index.
Json encode_origin(const GaitOrigin& origin, const std::vector<std::string>& legs);
GaitOrigin decode_origin(const JsonField& field, const std::vector<std::string>& legs);

}  // namespace regait
