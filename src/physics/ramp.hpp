#pragma once

#include "body/body.hpp"
#include "regait/gait/activation_cycle.hpp"
#include "regait/gait/robot.hpp"

namespace regait {

/// The most activations of a start or loop that are turned into frames.
inline constexpr int kMaxRampedTicks = 4000;

/// Joint frames for the paper's kind of gait. Each foot moves at its measured rates, so targets
/// ramp where the activations jump. Throws InputError if the gait is too long.
Motion ramped(const ActivationCycle& cycle, const Robot& robot, const Body& body);

}  // namespace regait
