#include "search/tidy.hpp"

#include <algorithm>
#include <bit>

namespace regait {
namespace {

/// Reversals of a servo in the start and the first two loops.
int reversals_in(const ActivationCycle& cycle) {
  int reversals = 0;
  Activation before = 0;
  for (const std::vector<Step>* steps : {&cycle.start, &cycle.loop, &cycle.loop}) {
    for (const Step& step : *steps) {
      reversals += std::popcount<Activation>(before ^ step.activation);
      before = step.activation;
    }
  }
  return reversals;
}

/// Each cycle that has one servo held still, or one of its strokes left out.
std::vector<ActivationCycle> simpler_cycles(const SearchSpace& space,
                                            const ActivationCycle& cycle) {
  std::vector<ActivationCycle> simpler{{{}, cycle.loop}};
  for (unsigned rest = space.usable_bits; rest != 0; rest &= rest - 1) {
    const auto servo = static_cast<Activation>(rest & -rest);
    for (const Activation held : {Activation{0}, servo}) {
      ActivationCycle& still = simpler.emplace_back(cycle);
      for (std::vector<Step>* steps : {&still.start, &still.loop}) {
        for (Step& step : *steps) step.activation = (step.activation & ~servo) | held;
      }
    }
    for (const auto section : {&ActivationCycle::start, &ActivationCycle::loop}) {
      const std::vector<Step>& steps = cycle.*section;
      for (std::size_t step = 0; step < steps.size();) {
        std::vector<Step>& changed = simpler.emplace_back(cycle).*section;
        const int was = steps[step].activation & servo;
        for (; step < steps.size() && (steps[step].activation & servo) == was; ++step) {
          changed[step].activation ^= servo;
        }
      }
    }
  }
  const int reversals = reversals_in(cycle);
  std::erase_if(simpler, [&](const auto& other) { return reversals_in(other) >= reversals; });
  return simpler;
}

}  // namespace

void tidy(const SearchSpace& space, const Objective& objective, SearchResult& result) {
  while (true) {
    result.cycle = compacted(result.cycle);
    std::vector<ActivationCycle> simpler = simpler_cycles(space, result.cycle);
    std::vector<double> scores_m(simpler.size());
    objective.score(simpler, scores_m);
    result.evaluations += std::ssize(simpler);
    const auto best = std::ranges::max_element(scores_m);
    if (best == scores_m.end() || *best < result.score_m) return;
    result.cycle = simpler[best - scores_m.begin()];
    result.score_m = *best;
  }
}

}  // namespace regait
