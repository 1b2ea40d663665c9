#include "regait/gait/activation_cycle.hpp"

#include <algorithm>
#include <limits>

namespace regait {
namespace {

std::vector<Step> merged(const std::vector<Activation>& activations) {
  std::vector<Step> steps;
  for (const Activation activation : activations) {
    if (steps.empty() || steps.back().activation != activation ||
        steps.back().ticks == std::numeric_limits<std::uint16_t>::max()) {
      steps.push_back({activation, 0});
    }
    ++steps.back().ticks;
  }
  return steps;
}

void keep_one_period(std::vector<Activation>& loop) {
  for (std::size_t period = 1; period < loop.size(); ++period) {
    const auto second = loop.begin() + static_cast<std::ptrdiff_t>(period);
    if (loop.size() % period == 0 && std::equal(second, loop.end(), loop.begin())) {
      loop.resize(period);
    }
  }
}

}  // namespace

int ticks_in(std::span<const Step> steps) {
  int ticks = 0;
  for (const Step& step : steps) ticks += step.ticks;
  return ticks;
}

std::vector<Activation> expanded(std::span<const Step> steps) {
  std::vector<Activation> activations;
  for (const Step& step : steps) activations.insert(activations.end(), step.ticks, step.activation);
  return activations;
}

std::vector<Activation> played(const ActivationCycle& cycle, int ticks) {
  std::vector<Activation> activations = expanded(cycle.start);
  const std::vector<Activation> loop = expanded(cycle.loop);
  while (!loop.empty() && std::ssize(activations) < ticks) {
    activations.append_range(loop);
  }
  if (std::ssize(activations) > ticks) activations.resize(ticks);
  return activations;
}

ActivationCycle compacted(const ActivationCycle& cycle) {
  std::vector<Activation> start = expanded(cycle.start);
  std::vector<Activation> loop = expanded(cycle.loop);
  keep_one_period(loop);
  while (!start.empty() && !loop.empty() && start.back() == loop.back()) {
    start.pop_back();
    std::rotate(loop.begin(), loop.end() - 1, loop.end());
  }
  return {merged(start), merged(loop)};
}

}  // namespace regait
