#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "regait/gait/activation_cycle.hpp"
#include "regait/gait/balance.hpp"

namespace regait::testing {

/// The kinematic model one tick at a time, straight from docs/kinematic-model.md: no SIMD and no
/// skipping. It is the kernel's oracle, and the scalar loop that the benchmark compares with.
class PlainModel {
 public:
  explicit PlainModel(const Robot& robot);

  [[nodiscard]] double distance_m(const ActivationCycle& cycle) const;

 private:
  /// Tenths of a millimetre, and those a tick.
  struct PlainLeg {
    int index, lowest, highest, up, down, reach, back, forward, play;
  };
  struct State {
    std::array<int, kMaxLegs> height{}, back{}, direction{};
  };

  std::int64_t tick(State& state, Activation activation) const;

  Balance balance_;
  std::vector<PlainLeg> legs_;
  std::vector<std::vector<int>> balanced_sets_;
  int tolerance_;
};

}  // namespace regait::testing
