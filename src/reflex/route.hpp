#pragma once

#include <optional>

#include "reflex/ground.hpp"
#include "reflex/senses.hpp"
#include "regait/hybrid/learner.hpp"
#include "regait/reflex/crossing.hpp"

namespace regait {

/// A terrain with level ground before and after it, and the time allowed.
struct Route {
  /// Throws InputError if a robot cannot start on it, or it is too long or too fine.
  Route(const Subject& subject, const Terrain& given, std::optional<double> seconds);

  /// With no obstacle to cross, the task is to hold the heading.
  [[nodiscard]] bool is_level() const { return terrain.points().empty(); }

  Terrain terrain;
  double start_m = 0;
  double finish_m = 0;
  double limit_s = 0;
  Simulator simulator;
};

/// Whether any foot of a robot between these places may be on ground that is not level.
bool is_uneven(const Terrain& terrain, const Subject& subject, double from_m, double to_m);

/// Returns its headway, as a share of the gait's on the level.
double walk_a_cycle(Walker& walker, const Subject& subject, int loop);

/// A cycle earns its headway, less a cost for a wrong heading.
double reward_for(double headway_share, const CycleCues& seen);

/// What a heading costs besides, where holding it is the task.
double holding_cost(const Observation& after);

enum class Build { kNominal, kAsBuilt };

/// A route as the learner sees it. A step is one cycle, and a control is control_of_loop()'s.
class RoutePlant final : public Plant {
 public:
  RoutePlant(const Route& route, const Subject& subject, const Repertoire& repertoire, Build build,
             Recording* recording = nullptr);

  Observation reset(std::uint64_t seed) override;
  Feedback step(const Control& control) override;

  /// The paper's methods explore only because what is untried looks best, so they need rewards
  /// of at most 0.
  void reward_as_costs() { as_costs_ = true; }

  /// Of the latest trial.
  [[nodiscard]] const Crossing& crossing() const { return crossing_; }
  [[nodiscard]] const std::vector<regait_imu>& readings() const { return walker_->readings(); }

 private:
  const Route& route_;
  const Subject& subject_;
  const Repertoire& repertoire_;
  Build build_;
  Recording* recording_;
  bool as_costs_ = false;
  double worst_reward_ = 0;  ///< of this trial
  std::optional<Walker> walker_;
  std::optional<Observer> observer_;
  Crossing crossing_;
};

/// The learner's options, with an action for each loop but the gait's own.
LearnerOptions reflex_learner_options(LearningMethod method, std::uint64_t seed);

/// Keeps to one loop. The known controller is loop 0.
Controller always(int loop);

}  // namespace regait
