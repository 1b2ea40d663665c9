#include <fmt/format.h>

#include <cmath>
#include <ranges>

#include "emit/emit.hpp"
#include "formats/json_field.hpp"
#include "regait/core/text.hpp"

namespace regait {

std::string make_ros2_command(const std::string& file) {
  // Without --once the message repeats every second, and each copy restarts the trajectory.
  return fmt::format(
      "ros2 topic pub --once --keep-alive 2 /joint_trajectory_controller/joint_trajectory "
      "trajectory_msgs/msg/JointTrajectory --yaml-file {}",
      shell_word(file));
}

std::string ros2_yaml(const JointGait& gait, const Motion& motion, const Rig& rig, double seconds) {
  // A first point at 0 would skip the controller's ramp from wherever the joints are.
  constexpr int kRampMs = 3000;
  const auto select_driven = [&]<class Value>(const std::vector<Value>& values) {
    std::vector<Value> driven;
    for (const auto& [value, joint] : std::views::zip(values, rig.joints))
      if (joint.driven) driven.push_back(value);
    return driven;
  };
  // YAML reads JSON, and escaping all but ASCII keeps out the characters that it forbids.
  std::string yaml = fmt::format(
      "# A trajectory_msgs/msg/JointTrajectory from regait. Send it once, with your controller's "
      "name:\n#   {}\n"
      "# On Jazzy, which has no --yaml-file, end the command with --stdin < FILE.\n"
      "# A controller that has more joints than joint_names rejects it, unless its parameter\n"
      "# allow_partial_joints_goal is true; it then holds those joints where they are.\n"
      "joint_names: {}\npoints:\n",
      make_ros2_command("FILE"),
      Json(select_driven(gait.joints)).dump(-1, ' ', true, Json::error_handler_t::replace));
  int time_ms = kRampMs;
  const auto add = [&](const std::vector<Frame>& frames) {
    for (const Frame& frame : frames) {
      yaml += fmt::format("- {{positions: [{:.4f}], time_from_start: {{sec: {}, nanosec: {}}}}}\n",
                          fmt::join(select_driven(frame), ", "), time_ms / 1000,
                          time_ms % 1000 * 1'000'000);
      time_ms += kFrameMs;
    }
  };
  add({gait.stand});
  add(motion.start);
  do {
    add(motion.loop);
  } while (time_ms - kRampMs <= std::lround(1000 * seconds));
  add(motion.stop);
  add({gait.stand});
  return yaml;
}

}  // namespace regait
