#pragma once

#include "recovery/bank.hpp"
#include "recovery/belief.hpp"
#include "recovery/correction.hpp"

namespace regait {

struct RankedTrial {
  std::size_t index = 0;
  bool is_worse_than_given = false;  ///< as measured, in distance or after marking down for veering
  double expected_utility = 0;
};

/// Whether a motion may be tried on the robot.
using MotionCheck = std::function<bool(const Motion&)>;

/// Chooses the next trial, and in the end the gait to keep. What it says follows from its
/// arguments alone, so a resumed recovery goes on as an unbroken one would.
class Advisor {
 public:
  /// The first of `trials` is of the gait that was given, and `belief` has learned from them all.
  Advisor(const Lab& lab, const Belief& belief, const std::vector<WalkTrial>& trials,
          const Protocol& protocol);

  /// The best candidate that `passes_check`, constrained for the belief's established faults, or
  /// nothing if none does. `trials_left` counts this one. `cycle` is the given gait's, if it has
  /// one.
  std::optional<WalkTrial> propose(const StrideBank& bank, const ActivationCycle& cycle,
                                   int trials_left, const MotionCheck& passes_check);

  /// The trials whose gaits were measured and never fell. Those that are no worse than the given
  /// gait come first, and the best first among them.
  [[nodiscard]] std::vector<RankedTrial> rank_trials() const;

  [[nodiscard]] Forecast forecast(const Motion& motion) const;

 private:
  struct Candidate {
    Motion motion;
    std::string purpose;
  };

  [[nodiscard]] Forecast simulated(const Motion& motion, const Protocol& protocol) const;
  [[nodiscard]] std::vector<Correction::Sample> samples() const;
  [[nodiscard]] Motion motion_from(const Stride& stride) const;
  [[nodiscard]] Motion steered(Stride stride) const;
  [[nodiscard]] std::vector<Candidate> probes(const StrideBank& bank) const;
  [[nodiscard]] std::vector<Candidate> trims() const;
  Motion relearned(const StrideBank& bank, const ActivationCycle& cycle);
  [[nodiscard]] std::vector<double> score_candidates(const std::vector<Candidate>& candidates,
                                                     const std::vector<Particle>& rivals,
                                                     int trials_left, bool only_probing) const;

  const Lab& lab_;
  const Belief& belief_;
  const std::vector<WalkTrial>& trials_;
  Protocol protocol_;
  Body body_;  ///< that motions are shaped for
  Random random_;
  std::vector<Variation> robots_;  ///< drawn from the belief; every forecast meets the same ones
  Correction correction_;
};

/// Over every trial of this motion, with 0 for what was never read. Nothing if it has no
/// measurement, or has ever fallen.
std::optional<Rates> measured_rates(const Motion& motion, const std::vector<WalkTrial>& trials,
                                    const Frame& stand);

}  // namespace regait
