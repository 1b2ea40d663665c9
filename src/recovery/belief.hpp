#pragma once

#include <map>

#include "recovery/hypotheses.hpp"
#include "recovery/lab.hpp"

namespace regait {

/// One way that the robot may be: its faults, and its friction, strength and delay.
struct Particle {
  Variation robot;
  double weight = 0;
};

// How far each simulator's error is trusted, for Lab::log_likelihood.
inline constexpr double kCoarseDoubt = 2.5;
inline constexpr double kMediumDoubt = 1.2;

/// What the trials so far say of the robot. Hundreds of hypotheses are screened on the coarse
/// simulator; the best of them are then tried on the medium one, each on several builds.
class Belief {
 public:
  Belief(const Lab& lab, const Hypotheses& hypotheses);

  /// `trial` must inform.
  void learn(const WalkTrial& trial);

  /// The heaviest first. Their weights sum to 1.
  [[nodiscard]] const std::vector<Particle>& particles() const { return particles_; }

  /// Of each set of damaged legs.
  [[nodiscard]] std::map<LegSet, double> leg_chances() const;
  [[nodiscard]] LegSet likeliest_legs() const;

  /// The likeliest build of the likeliest faults on these legs, which must have a chance.
  [[nodiscard]] Variation likeliest_robot(LegSet legs) const;

  /// The likeliest faults, on only those legs that are more likely damaged than not. A gait acts on
  /// these alone, since a leg that is wrongly left undriven would seem to confirm the mistake.
  [[nodiscard]] Faults find_established_faults() const;

  /// The chance that something is wrong that no hypothesis describes.
  [[nodiscard]] double unexplained() const { return unexplained_; }

 private:
  /// One hypothesis, tried on each build of its tier.
  struct Guess {
    Faults faults;
    double log_prior = 0;
    std::vector<double> fits = {};  ///< for each build, its log likelihood so far
    std::vector<double> steps =
        {};  ///< for each trial that it has been run on, what that did to its score
    double score = log_prior;
  };

  struct Tier {
    const Simulator& simulator;
    double doubt;
    std::vector<Variation> builds;
    std::vector<Guess> guesses = {};
    std::map<Faults, std::size_t> places = {};
  };

  void add(const Faults& faults, Tier& tier) const;

  /// Runs the most hopeful guesses on their next trial, until none can matter or the budget is
  /// spent.
  void advance(Tier& tier, int rollouts,
               const std::function<double(const Guess&, std::size_t)>& hope);
  void run_next_trials(Tier& tier, const std::vector<std::size_t>& places);
  [[nodiscard]] std::vector<Guess> best_finished(const Tier& tier, std::size_t most) const;
  void screen();
  void weigh();

  const Lab& lab_;
  const Hypotheses& hypotheses_;
  std::vector<WalkTrial> trials_;
  std::vector<Timeline> timelines_;
  Tier screened_;
  Tier built_;
  std::vector<Particle> particles_;
  double unexplained_ = 0;
};

/// `count` robots, each as often as its weight says.
std::vector<Variation> resampled(const std::vector<Particle>& particles, int count, Random& random);

}  // namespace regait
