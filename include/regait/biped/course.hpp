#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <vector>

#include "regait/biped/plant.hpp"
#include "regait/core/statistics.hpp"

/// Training the biped trial after trial, and judging what comes of it.
namespace regait {

enum class SuccessRule {
  kStayUp,  ///< the paper's: more than 100 steps
  kCross,   ///< that, and past the end of the uneven ground
};

/// Decisions, and how many of them were left to the known controller.
struct KnownShare {
  int known = 0;
  int steps = 0;

  [[nodiscard]] double share() const { return steps == 0 ? 1 : static_cast<double>(known) / steps; }
  KnownShare& operator+=(const KnownShare& other) {
    known += other.known;
    steps += other.steps;
    return *this;
  }
};

struct TrialResult {
  int steps = 0;
  double distance_m = 0;
  bool fell = false;
  bool crossed = false;
  bool elsewhere = false;  ///< run on another plant, so its distance and crossing are unknown
  KnownShare on_flat = {};
  KnownShare on_slope = {};    ///< between the terrain's first and last change of height
  bool is_comparison = false;  ///< the known controller ran it, to be compared with a policy
};

/// Of the trial that `plant` has just played.
TrialResult result_of(const Trial& trial, const BipedPlant& plant);

/// One learner's trials. It is solved by three successes in a row, not counting the known
/// controller's comparison trials, once no policy awaits validation.
struct Course {
  std::vector<TrialResult> results;
  bool solved = false;
  int trials = 0;  ///< until it was solved; all of them if unsolved
  int falls = 0;   ///< among those trials

  /// `result` is of the learner's trial number `trial_index`. The paper's rule, kStayUp, does not
  /// wait for validation.
  void add(TrialResult result, SuccessRule rule, const Learner& learner, std::size_t trial_index);
};

/// Trains while `go_on`. Trials that the learner already has count too: each is played again, and
/// is a success only if it still happens that way on this plant. If the last does not, the
/// learner's validation is reset.
Course train_biped(Learner& learner, BipedPlant& plant, SuccessRule rule,
                   const std::function<bool(const Course&)>& go_on);

inline constexpr int kFreshStarts = 100;
inline constexpr double kStretchM = 0.2;

struct Examination {
  double stayed_up = 0;  ///< shares of the starts
  double crossed = 0;
  double mean_steps = 0;
  double mean_distance_m = 0;
  KnownShare on_flat = {};
  KnownShare on_slope = {};
  Spread steps = {};
  Spread distance_m = {};
  std::map<int, KnownShare> along = {};  ///< by the stretch of kStretchM that a step began in
};

/// Disjoint sets of starts that training with the same seed never sees. A policy that was chosen
/// for its score on one is reported on the other.
enum class StartSet { kReport, kSelection };

/// The seed of start number `start_index`, from 0, which must be below 2^20.
std::uint64_t get_held_out_seed(std::uint64_t seed, StartSet set, int start_index);

/// Runs a frozen policy from the first kFreshStarts starts of `set`.
Examination examine(const Policy& policy, const Controller& known, BipedPlant& plant,
                    std::uint64_t seed, StartSet set = StartSet::kReport);

/// One trial, time step by time step.
struct BipedMotion {
  TrialResult result;
  std::vector<BipedSample> samples;
  std::vector<int> actions;  ///< at each stride
};

/// Notes in `motion` the trial that `plant` has just played into its samples.
void finish_motion(const Trial& trial, const BipedPlant& plant, BipedMotion& motion);

/// The first of the starts that examine() uses.
BipedMotion first_fresh_motion(const Policy& policy, const Controller& known, BipedPlant plant,
                               std::uint64_t seed);

struct ConstantGain {
  double multiple = 0;  ///< of the linear controller's gain
  Examination examination;
};

/// Holds the gain at `multiple` x A throughout: the baseline that needs no learning.
ConstantGain examine_constant(double multiple, BipedPlant& plant, std::uint64_t seed);

}  // namespace regait
