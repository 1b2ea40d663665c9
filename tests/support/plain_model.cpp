#include "support/plain_model.hpp"

#include <algorithm>
#include <climits>
#include <cmath>

namespace regait::testing {
namespace {

int tenths(double length_mm) { return static_cast<int>(std::lround(10 * length_mm)); }

}  // namespace

PlainModel::PlainModel(const Robot& robot)
    : balance_(robot), tolerance_(tenths(robot.contact_tolerance_mm)) {
  for (int index = 0; index < std::ssize(robot.legs); ++index) {
    const Leg& leg = robot.legs[index];
    if (!leg.bears_weight) continue;
    legs_.push_back({index, tenths(leg.down_height_mm), tenths(leg.up_height_mm),
                     tenths(leg.up_rate_mm_s / 10), tenths(leg.down_rate_mm_s / 10),
                     tenths(leg.throw_mm), tenths(leg.back_rate_mm_s / 10),
                     tenths(leg.forward_rate_mm_s / 10), tenths(leg.play_mm)});
  }
  for (const LegSet set : balance_.smallest_sets(Stability::kMarginal)) {
    std::vector<int>& members = balanced_sets_.emplace_back();
    for (int leg = 0; leg < kMaxLegs; ++leg) {
      if (contains(set, leg)) members.push_back(leg);
    }
  }
}

std::int64_t PlainModel::tick(State& state, Activation activation) const {
  std::array<int, kMaxLegs> travel{};
  for (const PlainLeg& leg : legs_) {
    const int i = leg.index;
    const bool up = ((activation >> (2 * i)) & 1) != 0;
    const int sign = ((activation >> (2 * i + 1)) & 1) != 0 ? 1 : -1;
    state.height[i] =
        std::clamp(state.height[i] + (up ? leg.up : -leg.down), leg.lowest, leg.highest);
    const int back = std::clamp(state.back[i] + (sign > 0 ? leg.back : -leg.forward), 0, leg.reach);
    int moved = std::abs(back - state.back[i]);
    state.back[i] = back;
    if (moved > 0 && sign != state.direction[i]) {
      moved = std::max(0, moved - leg.play);
      state.direction[i] = sign;
    }
    travel[i] = sign * moved;
  }
  int level = INT_MAX;
  for (const std::vector<int>& set : balanced_sets_) {
    int highest = INT_MIN;
    for (const int leg : set) highest = std::max(highest, state.height[leg]);
    level = std::min(level, highest);
  }
  int support = 0;
  int feet = 0;
  int sum = 0;
  int least = INT_MAX;
  for (const PlainLeg& leg : legs_) {
    if (state.height[leg.index] > level + tolerance_) continue;
    support |= 1 << leg.index;
    ++feet;
    sum += travel[leg.index];
    least = std::min(least, travel[leg.index]);
  }
  const int progress = 840 / std::max(feet, 1) * sum + 840 * least;
  const bool marginal = balance_.stability(static_cast<LegSet>(support)) != Stability::kStatic;
  return progress > 0 && marginal ? progress : 2 * progress;
}

double PlainModel::distance_m(const ActivationCycle& cycle) const {
  State state;
  state.direction.fill(-1);
  for (const PlainLeg& leg : legs_) state.height[leg.index] = leg.lowest;
  std::int64_t reward = 0;
  int ticks = 0;
  const auto play = [&](const std::vector<Step>& steps) {
    const int before = ticks;
    for (const Step& step : steps) {
      for (int held = 0; held < step.ticks && ticks < 300; ++held, ++ticks) {
        reward += tick(state, step.activation);
      }
    }
    return ticks > before;
  };
  play(cycle.start);
  while (play(cycle.loop)) {
  }
  return static_cast<double>(reward) / (4.0 * 840 * 10'000);
}

}  // namespace regait::testing
