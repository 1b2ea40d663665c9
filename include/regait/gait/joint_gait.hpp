#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace regait {

/// Servos get a new target this often.
inline constexpr int kFrameMs = 20;
inline constexpr double kFrameS = kFrameMs / 1000.0;

/// A target for each joint in radians, in the signs and zeros of the robot's own file.
using Frame = std::vector<double>;

enum class Direction { kForward, kBackward, kLeft, kRight };

/// In the order of Direction.
std::vector<std::string> direction_names();

/// Reads a name in any letter case, and throws InputError with the nearest one.
Direction parse_direction(std::string_view name);
std::string to_string(Direction direction);

constexpr bool turns(Direction direction) { return direction >= Direction::kLeft; }

/// 1 for forward and anticlockwise, -1 for the other two.
constexpr double sense_of(Direction direction) {
  return direction == Direction::kForward || direction == Direction::kLeft ? 1 : -1;
}

/// `start` leads from standing into `loop`, and `stop` from the loop's end back to standing.
struct Motion {
  Direction direction = Direction::kForward;
  std::vector<Frame> start = {};
  std::vector<Frame> loop = {};
  std::vector<Frame> stop = {};
  /// The numbers that the search shaped it from, to carry on with. May be empty.
  std::vector<double> stride = {};

  /// The frame to play `index` frames after standing.
  [[nodiscard]] const Frame& at(std::size_t index) const {
    return index < start.size() ? start[index] : loop[(index - start.size()) % loop.size()];
  }

  bool operator==(const Motion&) const = default;
};

/// A loop that may follow any other of its set, with what an IMU shows of it.
struct ReflexLoop {
  std::string name;
  std::vector<Frame> frames;
  /// These turn a cycle's IMU readings into an observation, as firmware/regait_senses.h describes.
  std::vector<double> usual_cues = {};
  std::vector<double> steady_weights = {};
  std::vector<double> changed_weights = {};  ///< for a cycle that follows another loop

  bool operator==(const ReflexLoop&) const = default;
};

/// The forward motion's loop, then an alternative to it for each action of a policy.
using ReflexLoops = std::vector<ReflexLoop>;

/// For each joint, the most that any of the loops moves it in a frame. A change of loop is eased
/// in at no more than this.
Frame largest_steps_rad(const ReflexLoops& loops);

/// Motions that share one standing pose, so that any may follow any other.
struct JointGait {
  std::vector<std::string> joints;
  Frame stand;
  std::vector<Motion> motions;
  ReflexLoops reflexes = {};

  bool operator==(const JointGait&) const = default;
};

struct FramePlace {
  const Motion* motion = nullptr;  ///< null for the standing pose
  std::string_view section = {};
  std::size_t index = 0;
};

/// Such as "frame 3 of the forward loop".
std::string to_string(const FramePlace& place);

/// Visits the standing pose, then every frame of every motion and of its reflexes.
void for_each_frame(const JointGait& gait,
                    const std::function<void(const Frame&, const FramePlace&)>& visit);

/// The same gait with its joints in this order. Throws InputError if it has other joints.
JointGait in_joint_order(JointGait gait, const std::vector<std::string>& joints);

/// Throws InputError, naming the motions that there are.
const Motion& motion_of(const JointGait& gait, Direction direction);

}  // namespace regait
