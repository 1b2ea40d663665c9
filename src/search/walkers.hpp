#pragma once

#include <cmath>
#include <limits>
#include <span>
#include <vector>

#include "regait/core/random.hpp"
#include "regait/gait/objective.hpp"
#include "search/space.hpp"

namespace regait {

/// One gait of the default search's population.
struct Walker {
  ActivationCycle cycle;
  double score_m = std::numeric_limits<double>::lowest() / 2;

  /// The score, less this share of it for each cell: short gaits are easier to improve.
  [[nodiscard]] double merit_m(double cell_cost) const {
    return merit_m(cycle, score_m, cell_cost);
  }

  static double merit_m(const ActivationCycle& cycle, double score_m, double cell_cost) {
    const auto cells = static_cast<double>(cycle.start.size() + cycle.loop.size());
    return score_m - std::abs(score_m) * cell_cost * cells;
  }
};

/// What a cell costs when the result is chosen: a longer gait must be that much faster.
inline constexpr double kFinalCellCost = 1e-4;

/// Scores `cycles`, and replaces `best` with any that has more merit.
void score_and_keep_best(const Objective& objective, std::span<const ActivationCycle> cycles,
                         std::span<double> scores_m, Walker& best);

struct Spell {
  int template_rounds = 0;  ///< rounds in which each walker tries a new template
  int edit_rounds = 0;      ///< then rounds in which it tries an edit of itself
  double temperature_m = 0;
  double cell_cost = 0;
};

/// Walkers that one thread advances together, as one batch of evaluations a round.
/// Aligned so that two threads never write to one cache line.
class alignas(64) Team {
 public:
  /// Each walker keeps a change that gains, or that loses little for the temperature.
  void advance(std::span<Walker> walkers, const Spell& spell, const SearchSpace& space,
               const Objective& objective, Random random);

  /// The best gait that the team has scored.
  [[nodiscard]] const Walker& best() const { return best_; }

 private:
  std::vector<ActivationCycle> tried_;
  std::vector<double> tried_m_;
  Walker best_;
};

/// Cuts the population to `size`, or else replaces its worst tenth with copies of good walkers.
/// A walker counts for `crowding_m` less for each better one with the same length of loop, since
/// each length is a basin of its own. Leaves them ordered by that length, which keeps the SIMD
/// lanes in step and puts partners for crossover side by side.
void select_walkers(std::vector<Walker>& walkers, std::size_t size, double crowding_m,
                    Random& random);

}  // namespace regait
