#pragma once

#include <array>

#include "physics/simulator.hpp"
#include "regait/core/random.hpp"

#include "regait_senses.h"

namespace regait {

/// A gait and its alternatives.
struct Repertoire {
  std::vector<Frame> start;
  ReflexLoops loops;
};

/// What the IMU showed over one cycle.
struct CycleCues {
  int loop = 0;
  bool changed = false;  ///< the cycle before was of another loop
  std::array<double, REGAIT_CUES> cues = {};
  double heading_deg = 0;
};

struct WalkerStart {
  Variation robot = {};
  double x_m = 0;
  double heading_rad = 0;
  std::uint64_t seed = 0;  ///< of its IMU's errors
};

/// A simulated robot with a cheap IMU, walking one cycle at a time as the firmware does.
class Walker {
 public:
  /// Plays the start and the first cycle, which is the gait's own.
  Walker(const Simulator& simulator, const Repertoire& repertoire, const WalkerStart& start,
         Recording* recording = nullptr);

  /// Plays out the current loop and then this one, up to the next time to decide.
  void walk(int loop);

  /// One before each frame.
  [[nodiscard]] const std::vector<regait_imu>& readings() const { return readings_; }

  [[nodiscard]] const CycleCues& latest() const { return latest_; }
  [[nodiscard]] bool fell() const { return fell_; }
  [[nodiscard]] double time_s() const { return static_cast<double>(readings_.size()) * kFrameS; }
  [[nodiscard]] Vec3 position_m() const { return walk_.trunk().position_m; }

  /// The true one, averaged over the latest cycle, from that at the start.
  [[nodiscard]] double turn_rad() const { return mean_turn_rad_; }

  [[nodiscard]] Outcome finish() { return walk_.finish(); }

 private:
  void play(std::span<const Frame> frames);
  void play_to_decision();
  regait_imu read_imu();

  const Repertoire& repertoire_;
  Simulator::Walk walk_;
  Random random_;
  Frame largest_steps_rad_;
  Frame command_;
  regait_imu bias_ = {};
  double drift_deg_s_;
  double start_heading_rad_;
  double turn_rad_ = 0;
  double turn_sum_rad_ = 0;
  double mean_turn_rad_ = 0;
  regait_senses senses_ = {};
  std::vector<regait_imu> readings_;
  CycleCues latest_;
  bool fell_ = false;
};

}  // namespace regait
