#pragma once

#include <string>

#include "emit/policy.hpp"
#include "regait/servo/program.hpp"

/// A gait as the text that another machine runs. Each throws InputError past its target's limits.
namespace regait {

inline constexpr std::string_view kFeetechAccelerationNote =
    "An STS servo as sold limits its acceleration to 7.7 rad/s2, too little for a gait: after each "
    "power-up write 0 to register 85, then 0 to register 41.";

/// The player and its tables, as one file of C99 that is also C++.
std::string c_source(const Program& program, const ReflexSource& reflexes,
                     const std::string& robot_name, ServoKind kind, bool nominal_calibration);

/// Where a sketch's pulses come from.
enum class Outputs { kPins, kPca9685 };

BoardLimits sketch_limits(Outputs outputs, const BoardSheet& board);

struct Sketch {
  std::string text;
  std::size_t table_bytes = 0;
  bool fits_uno = false;     ///< else it needs a Mega
  bool uses_pin_a5 = false;  ///< for channel 11
};

Sketch walking_sketch(const Program& program, const ReflexSource& reflexes,
                      const std::string& robot_name, Outputs outputs, const BoardSheet& board);

/// Makes an Arduino answer like an SSC-32.
std::string bridge_sketch(Outputs outputs);

/// A trajectory_msgs/JointTrajectory that stands, walks whole loops for at least `seconds`, and
/// stops. It omits the joints that `rig` does not drive.
std::string ros2_yaml(const JointGait& gait, const Motion& motion, const Rig& rig, double seconds);

/// The shell command that publishes the trajectory in `file`.
std::string make_ros2_command(const std::string& file);

}  // namespace regait
