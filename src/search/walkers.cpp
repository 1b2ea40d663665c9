#include "search/walkers.hpp"

#include <algorithm>
#include <bit>

#include "search/edits.hpp"
#include "search/templates.hpp"

namespace regait {
namespace {

constexpr double kCrossoverChance = 0.1;
constexpr int kPartnerReach = 8;

void propose_change(std::span<const Walker> walkers, int index, const SearchSpace& space,
                    Random& random, ActivationCycle& tried) {
  const ActivationCycle& current = walkers[index].cycle;
  tried = current;
  if (random.chance(kCrossoverChance)) {
    const int partner = random.between(std::max(0, index - kPartnerReach),
                                       std::min<int>(walkers.size() - 1, index + kPartnerReach));
    borrow_legs(walkers[partner].cycle, random, tried);
  }
  while (tried == current) edit_cycle(space, random, tried);
}

/// Highest key first, and ties in their present order. `key` sees the walkers in that order.
template <class Key>
void sort_by(std::vector<Walker>& walkers, Key key) {
  std::vector<std::pair<double, std::size_t>> order;
  order.reserve(walkers.size());
  for (const Walker& walker : walkers) order.emplace_back(-key(walker), order.size());
  std::sort(order.begin(), order.end());
  std::vector<Walker> sorted;
  sorted.reserve(walkers.size());
  for (const auto& [negated_key, index] : order) sorted.push_back(std::move(walkers[index]));
  walkers = std::move(sorted);
}

}  // namespace

void score_and_keep_best(const Objective& objective, std::span<const ActivationCycle> cycles,
                         std::span<double> scores_m, Walker& best) {
  objective.score(cycles, scores_m);
  double best_m = best.merit_m(kFinalCellCost);
  for (std::size_t index = 0; index < cycles.size(); ++index) {
    const double merit_m = Walker::merit_m(cycles[index], scores_m[index], kFinalCellCost);
    if (merit_m <= best_m) continue;
    best_m = merit_m;
    best = {cycles[index], scores_m[index]};
  }
}

void Team::advance(std::span<Walker> walkers, const Spell& spell, const SearchSpace& space,
                   const Objective& objective, Random random) {
  const int count = static_cast<int>(walkers.size());
  tried_.resize(count);
  tried_m_.resize(count);
  for (int round = -spell.template_rounds; round < spell.edit_rounds; ++round) {
    for (int index = 0; index < count; ++index) {
      if (round < 0) {
        draw_template(space, random, tried_[index]);
      } else {
        propose_change(walkers, index, space, random, tried_[index]);
      }
    }
    score_and_keep_best(objective, tried_, tried_m_, best_);
    for (int index = 0; index < count; ++index) {
      Walker& walker = walkers[index];
      // A loss of k temperatures passes with chance 2^-k: Metropolis, without the platform's exp.
      const double allowed_m = spell.temperature_m * std::countl_zero(random.bits());
      const double merit_m = Walker::merit_m(tried_[index], tried_m_[index], spell.cell_cost);
      if (merit_m + allowed_m < walker.merit_m(spell.cell_cost)) continue;
      std::swap(walker.cycle, tried_[index]);
      walker.score_m = tried_m_[index];
    }
  }
}

void select_walkers(std::vector<Walker>& walkers, std::size_t size, double crowding_m,
                    Random& random) {
  sort_by(walkers, [](const Walker& walker) { return walker.score_m; });
  std::array<int, kTrialTicks + 1> better_of_length{};
  sort_by(walkers, [&](const Walker& walker) {
    return walker.score_m - crowding_m * better_of_length.at(walker.cycle.loop.size())++;
  });
  const std::size_t kept = walkers.size() - walkers.size() / 10;
  walkers.resize(size);
  for (std::size_t index = kept; index < size; ++index) {
    walkers[index] = walkers[random.below(static_cast<int>(size / 3))];
  }
  sort_by(walkers,
          [](const Walker& walker) { return static_cast<double>(walker.cycle.loop.size()); });
}

}  // namespace regait
