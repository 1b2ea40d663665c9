#include "regait/tasks/calibrate.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <system_error>

#include "hardware/connect.hpp"
#include "hardware/guide.hpp"
#include "regait/core/text.hpp"
#include "regait/formats/calibration_file.hpp"
#include "regait/formats/robot_file.hpp"
#include "tasks/in_physics.hpp"

namespace regait {
namespace {

/// The robot file is replaced by a rename, which needs write access to its directory.
void require_replaceable(const std::filesystem::path& robot_file) {
  if (access(std::filesystem::canonical(robot_file).parent_path().c_str(), W_OK | X_OK) == 0)
    return;
  throw InputError(
      fmt::format("{}: cannot be written ({}); calibrate a copy of the robot in a directory that "
                  "you can write to",
                  robot_file.string(), std::generic_category().message(errno)));
}

}  // namespace

CalibrateReport calibrate_robot(const CalibrateOptions& options) {
  const Robot robot = load_chosen(options.robot);
  if (robot.built_in) {
    throw InputError(
        fmt::format("{0} is built in, so it cannot hold your calibration; run 'regait robot {0} > "
                    "mine.toml', and calibrate mine.toml",
                    robot.name));
  }
  CalibrateReport report{robot_file_at(options.robot.name_or_path)};
  require_replaceable(report.file);
  const std::vector<ServoKind> kinds = kinds_on(options.link, robot);
  const Rig rig = rig_for(robot);
  GuidePlan plan{
      .joints = {},
      .connect = {},
      .known =
          [&](ServoKind kind) {
            const Robot now = load_robot(options.robot.name_or_path);
            return calibration_of(now, kind) != nullptr ? *calibration_of(now, kind)
                                                        : Calibration{kind};
          },
      .save = [&](ServoKind kind,
                  const JointCalibration& joint) { save_calibration(report.file, kind, joint); },
      .likely_kind = kinds.front(),
      .servo_count = static_cast<int>(std::ranges::count(rig.joints, true, &RigJoint::driven))};
  const auto lacks = [&](const RigJoint& joint) {
    return joint.driven && std::ranges::none_of(kinds, [&](ServoKind kind) {
             return plan.known(kind).find(joint.name) != nullptr;
           });
  };
  for (const std::string& name : options.joints)
    plan.joints.push_back(rig.joints[index_of_name(name, joint_names(robot), "joint")]);
  if (options.joints.empty())
    std::ranges::copy_if(rig.joints, std::back_inserter(plan.joints), lacks);
  if (!plan.joints.empty()) {
    const SerialPort port(options.link.port);
    plan.connect = [&](int channel) {
      return connect(port, options.link, robot, kinds, [&](ServoKind /*kind*/) { return channel; });
    };
    for (const JointCalibration& joint : guide_calibration(plan, options.console))
      report.saved.push_back(joint.joint);
  }
  for (const RigJoint& joint : rig.joints) {
    if (lacks(joint)) report.left.push_back(joint.name);
  }
  return report;
}

}  // namespace regait
