#pragma once

#include <atomic>

#include "physics/motion_search.hpp"
#include "regait/gait/walk_trial.hpp"

namespace regait {

// A person with a tape measure.
inline constexpr double kTapeShare = 0.05;
inline constexpr double kTapeM = 0.02;
inline constexpr double kProtractorDeg = 5;

/// Where a simulated walk ended.
struct WalkEnd {
  bool fell = false;
  double forward_m = 0;
  double left_m = 0;
  double turn_deg = 0;
};

/// One robot's simulators, and what every part of recovery shares.
struct Lab {
  Lab(Body described_body, std::vector<Fault> faults, Pace requested_pace, std::uint64_t root_seed,
      Crew& executor);

  [[nodiscard]] Variation add_known_faults(Variation robot) const;

  /// For shaping the motions of a robot with `diagnosis` and the known faults.
  [[nodiscard]] Body make_constrained_body(const std::vector<Fault>& diagnosis) const;

  /// A budget for 18 joints, scaled so that it takes about as long on this robot.
  [[nodiscard]] int afford(int rollouts) const;

  [[nodiscard]] WalkEnd walk(const Simulator& simulator, const Timeline& timeline,
                             const Variation& robot) const;

  /// How well each of one hypothesis's `ends` explains `trial`, as a log likelihood that is 0 at
  /// best. `doubt` scales the simulator's own error. Ends that scatter stand for those between them
  /// too.
  [[nodiscard]] std::vector<double> log_likelihoods(const WalkTrial& trial,
                                                    std::span<const WalkEnd> ends,
                                                    double doubt) const;

  Body body;
  std::vector<Fault> known_faults;  ///< on every simulated robot, beside its hypothesis
  Pace pace;
  std::uint64_t seed;
  Simulators simulators;
  Crew& crew;
  mutable std::atomic<std::int64_t> rollouts = 0;
};

}  // namespace regait
