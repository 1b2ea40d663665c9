#pragma once

#include <optional>

#include "core/crew.hpp"
#include "physics/simulator.hpp"
#include "regait/gait/activation_cycle.hpp"
#include "regait/gait/pace.hpp"

namespace regait {

/// One body at each fidelity.
struct Simulators {
  explicit Simulators(const Body& body)
      : coarse(body, Fidelity::kCoarse),
        medium(body, Fidelity::kMedium),
        fine(body, Fidelity::kFine) {}

  Simulator coarse;
  Simulator medium;
  Simulator fine;
};

inline constexpr int kMotionsAGeneration = 24;

struct MotionRequest {
  Direction direction = Direction::kForward;
  Pace pace = Pace::kSafe;

  std::uint64_t seed = 0;
  int rollouts = 0;                               ///< it runs no more than these
  std::vector<ActivationCycle> cycles = {};       ///< from the kinematic search, as seeds
  std::vector<std::vector<double>> strides = {};  ///< more seeds; any of another robot are ignored
  std::optional<Motion> rival = std::nullopt;     ///< an earlier motion, kept if nothing beats it
  double first_step = 0.9;                        ///< how far it first looks, in a stride's units
  /// Adds a penalty for violating the walking rules and margins, whose weight grows for as long as
  /// a generation's best motion violates them, so that no speed can pay for it.
  bool enforces_constraints = false;
  double first_constraint_weight = 0;
  /// Draws the robots that motions are tried on.
  std::function<std::vector<Variation>(int, Random&)> robots = variations;
  /// Told the rollouts so far, and the best speed that the search has seen.
  std::function<bool(int, double)> go_on = {};
};

struct FoundMotion {
  Motion motion;
  int rollouts = 0;
  int generations = 0;
  bool interrupted = false;
};

/// The default search in physics, as docs/physics.md describes it.
FoundMotion search_motion(const Body& body, const Simulators& simulators,
                          const MotionRequest& request, Crew& crew);

}  // namespace regait
