#pragma once

#include <functional>
#include <mutex>

#include "body/body.hpp"
#include "physics/mujoco.hpp"
#include "physics/variation.hpp"
#include "regait/physics/score.hpp"
#include "regait/terrain/terrain.hpp"

namespace regait {

enum class Fidelity {
  kCoarse,  ///< a step of about one frame, with balls for feet
  kMedium,  ///< a third of that
  kFine,    ///< the scene as MuJoCo runs it by default
};

struct Outcome {
  bool failed = false;  ///< it fell or diverged, and the rest says nothing
  double duration_s = 0;
  double forward_m = 0;
  double left_m = 0;
  double turn_rad = 0;     ///< anticlockwise, counting whole turns
  double heading_rad = 0;  ///< the same, averaged over the last cycle
  double wobble_rad = 0;   ///< root-mean-square about that
  double tilt_rad = 0;     ///< the largest
  Conduct conduct;
  double clearance_m = 0;
  std::vector<double> rms_loads;  ///< for each joint, as shares of its stall torque
  std::vector<double> peak_loads;
  std::vector<unsigned> feet_down;  ///< in each frame, bit i for leg i
};

using Promising = std::function<bool(const Outcome&)>;

/// Plays motions on one body in MuJoCo. Several threads may call run() at once.
class Simulator {
 public:
  Simulator(Body body, Fidelity fidelity, const Terrain& terrain = {});

  class Walk;

  /// From standing. The same arguments always give the same outcome. At a third of the time,
  /// `promising` is shown how far the robot has got, and may end the rollout there.
  [[nodiscard]] Outcome run(const Motion& motion, const Variation& variation, double duration_s,
                            const Promising& promising = {}, Recording* recording = nullptr) const;

 private:
  class Rollout;

  /// What one rollout may change.
  struct Workspace {
    ModelPointer model;
    DataPointer data;
  };

  struct Drive {
    int joint;  ///< in a Frame
    int leg;
    int link;
    int position;
    int velocity;
    Joint source;
  };

  void simplify_solver();
  [[nodiscard]] Workspace take_workspace() const;
  void keep_workspace(Workspace workspace) const;
  void vary(const Variation& variation, Workspace& workspace) const;

  Body body_;
  ModelPointer model_;
  bool folded_;
  int steps_a_frame_;
  std::vector<Drive> drives_;     ///< in the order of the actuators
  std::vector<int> foot_bodies_;  ///< for each limb; -1 if it is missing
  std::vector<int> limb_of_body_;
  mutable std::mutex idle_mutex_;
  mutable std::vector<Workspace> idle_;
};

/// Where the trunk is, and how it turns.
struct TrunkState {
  Vec3 position_m;
  Mat3 rotation;
  Vec3 rates_rad_s;  ///< about its own axes
};

/// A rollout whose frames are chosen one at a time.
class Simulator::Walk {
 public:
  /// Starts standing at `x_m`, on the level, facing `heading_rad`.
  Walk(const Simulator& simulator, const Variation& variation, double x_m, double heading_rad,
       Recording* recording = nullptr);
  Walk(const Walk&) = delete;
  Walk& operator=(const Walk&) = delete;
  ~Walk();

  /// False once it has fallen or diverged, after which it must not be called again.
  bool play(const Frame& frame);

  [[nodiscard]] TrunkState trunk() const;

  /// Call it once, at the end.
  [[nodiscard]] Outcome finish();

 private:
  const Simulator& simulator_;
  Workspace workspace_;
  Motion played_;
  std::unique_ptr<Rollout> rollout_;
  bool spoiled_ = false;
};

}  // namespace regait
