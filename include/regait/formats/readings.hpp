#pragma once

#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "regait/gait/walk_trial.hpp"

/// A trial's result as a person types it or a program prints it. Each function throws InputError
/// with the remedy. `max_m` is further than the robot could have gone.
namespace regait {

/// "1.2", "1,2 m", "120cm", "4 ft" or "30 cm back". A number without a unit is in metres, and is
/// refused above `max_unitless_m`.
double parse_forward_m(std::string_view text, double max_m,
                       double max_unitless_m = std::numeric_limits<double>::infinity());

/// The same, with "left", "right" or a sign.
double parse_left_m(std::string_view text, double max_m,
                    double max_unitless_m = std::numeric_limits<double>::infinity());

/// "8", "-8°", or "8 deg" with "left", "right", "cw" or "ccw".
double parse_turn_deg(std::string_view text);

/// Reads the last JSON object in `output` that has a forward distance. Returns nothing if any
/// object reports a fall. The reading's keys that have no meaning are appended to `unused_keys`.
std::optional<Reading> parse_trial_output(std::string_view output, double max_m,
                                          std::vector<std::string>* unused_keys = nullptr);

}  // namespace regait
