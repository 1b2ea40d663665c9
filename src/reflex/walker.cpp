#include "reflex/walker.hpp"

#include <algorithm>
#include <utility>

namespace regait {
namespace {

// About what an MPU-6050 with a complementary filter gives on a walking robot.
constexpr double kMountingDeg = 2;
constexpr double kTiltNoiseDeg = 0.5;
constexpr double kHeadingNoiseDeg = 0.2;
constexpr double kDriftDegS = 0.1;
constexpr double kRateBiasDegS = 1;
constexpr double kRateNoiseDegS = 1;
constexpr double kCountsADegree = 100;

}  // namespace

Walker::Walker(const Simulator& simulator, const Repertoire& repertoire, const WalkerStart& start,
               Recording* recording)
    : repertoire_(repertoire),
      walk_(simulator, start.robot, start.x_m, start.heading_rad, recording),
      random_(start.seed, Stream::kPlant, 1),
      largest_steps_rad_(largest_steps_rad(repertoire.loops)),
      drift_deg_s_(random_.uniform(-kDriftDegS, kDriftDegS)),
      start_heading_rad_(start.heading_rad) {
  bias_.roll_deg = random_.uniform(-kMountingDeg, kMountingDeg);
  bias_.pitch_deg = random_.uniform(-kMountingDeg, kMountingDeg);
  bias_.heading_deg = random_.uniform(-180, 180);
  for (double& rate_deg_s : bias_.rates_deg_s)
    rate_deg_s = random_.uniform(-kRateBiasDegS, kRateBiasDegS);
  play(repertoire.start);
  // The start is no cycle, and says nothing of the ground.
  if (senses_.frames > 0) regait_senses_close(&senses_, latest_.cues.data());
  turn_sum_rad_ = 0;
  play_to_decision();
}

void Walker::walk(int loop) {
  play(std::span(repertoire_.loops[latest_.loop].frames).last(REGAIT_LEAD_FRAMES));
  latest_.changed = loop != latest_.loop;
  latest_.loop = loop;
  play_to_decision();
}

void Walker::play_to_decision() {
  const std::span frames(repertoire_.loops[latest_.loop].frames);
  play(frames.first(frames.size() - REGAIT_LEAD_FRAMES));
  if (fell_) return;
  mean_turn_rad_ = std::exchange(turn_sum_rad_, 0) / senses_.frames;
  latest_.heading_deg = regait_senses_close(&senses_, latest_.cues.data());
}

void Walker::play(std::span<const Frame> frames) {
  for (const Frame& frame : frames) {
    if (fell_) return;
    readings_.push_back(read_imu());
    if (readings_.size() == 1) regait_senses_zero(&senses_, &readings_.back());
    regait_senses_add(&senses_, &readings_.back());
    if (readings_.size() <= std::max<std::size_t>(1, repertoire_.start.size())) command_ = frame;
    for (std::size_t joint = 0; joint < frame.size(); ++joint) {
      command_[joint] = std::clamp(frame[joint], command_[joint] - largest_steps_rad_[joint],
                                   command_[joint] + largest_steps_rad_[joint]);
    }
    fell_ = !walk_.play(command_);
  }
}

regait_imu Walker::read_imu() {
  const TrunkState trunk = walk_.trunk();
  const Mat3& axes = trunk.rotation;
  turn_rad_ += std::remainder(std::atan2(axes(1, 0), axes(0, 0)) - start_heading_rad_ - turn_rad_,
                              2 * std::numbers::pi);
  turn_sum_rad_ += turn_rad_;
  regait_imu reading = bias_;
  reading.roll_deg +=
      std::atan2(axes(2, 1), axes(2, 2)) / kDegreeRad + kTiltNoiseDeg * random_.normal();
  reading.pitch_deg +=
      std::asin(std::clamp(axes(2, 0), -1.0, 1.0)) / kDegreeRad + kTiltNoiseDeg * random_.normal();
  reading.heading_deg =
      std::remainder(reading.heading_deg + turn_rad_ / kDegreeRad + drift_deg_s_ * time_s() +
                         kHeadingNoiseDeg * random_.normal(),
                     360);
  for (int axis = 0; axis < 3; ++axis)
    reading.rates_deg_s[axis] +=
        trunk.rates_rad_s[axis] / kDegreeRad + kRateNoiseDegS * random_.normal();
  for (double* number : {&reading.roll_deg, &reading.pitch_deg, &reading.heading_deg,
                         &reading.rates_deg_s[0], &reading.rates_deg_s[1], &reading.rates_deg_s[2]})
    *number = std::round(*number * kCountsADegree) / kCountsADegree;
  return reading;
}

}  // namespace regait
