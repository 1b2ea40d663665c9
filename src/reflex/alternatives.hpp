#pragma once

#include <optional>

#include "core/crew.hpp"
#include "physics/stride.hpp"
#include "reflex/ground.hpp"
#include "regait/hybrid/trial.hpp"

namespace regait {

/// What preparation finds. It depends on the body and the gait alone.
struct Alternatives {
  std::vector<double> limits;  ///< see limits_of()
  Stride plain;                ///< the gait's own, or the nearest to it
  Stride climbing;
  Stride stepping;
};

inline constexpr int kAlternativeGenerations = 40;

/// Returns nothing if it is told to stop.
std::optional<Alternatives> evolve_alternatives(const Subject& subject, int generations, Crew& crew,
                                                const ProgressCallback& on_progress);

/// Loops come in families of three: straight, left and right.
inline constexpr int kSteerings = 3;
inline constexpr int kLoops = 3 * kSteerings;

/// The gait, climbing and high steps, each also steered left and right.
Repertoire repertoire_of(const Subject& subject, const Alternatives& alternatives);

/// How the learner sees loop number `loop`: its steering, and whether it climbs or steps high.
Control control_of_loop(int loop);

}  // namespace regait
