// Wraps a controller that is nearly good enough around a plant of your own.
#include <cmath>
#include <iostream>
#include <regait/core/random.hpp>
#include <regait/hybrid/learner.hpp>

using namespace regait;

/// A cart on a track whose right half tilts toward the edge.
class TiltedTrack final : public Plant {
 public:
  Observation reset(std::uint64_t seed) override {
    Random random(seed);
    position_m_ = random.uniform(-0.3, 0.3);
    speed_m_s_ = random.uniform(0.6, 0.9);
    steps_ = 0;
    return {position_m_, speed_m_s_};
  }

  Feedback step(const Control& force_n) override {
    speed_m_s_ += 0.1 * (force_n[0] + (position_m_ > 0.4 ? 2.0 : 0.0));
    position_m_ += 0.1 * speed_m_s_;
    const Observation seen{position_m_, speed_m_s_};
    if (std::abs(position_m_) > 1) return {seen, -1, Ending::kTerminated};
    if (++steps_ == 100) return {seen, 0, Ending::kTruncated};
    return {seen};
  }

 private:
  double position_m_ = 0;
  double speed_m_s_ = 0;
  int steps_ = 0;
};

int main() {
  const Controller pd = [](const Observation& seen) { return Control{-seen[0] - 0.3 * seen[1]}; };
  TiltedTrack plant;
  Learner learner({.inputs = 2, .actions = {{-3}, {0}, {3}}}, pd);
  for (int trial = 0; trial < 20; ++trial) run_trial(learner, plant);

  const auto survivals = [&](const Policy& policy) {
    int count = 0;
    for (int seed = 100; seed < 200; ++seed) {
      count += run_trial(policy, pd, plant, seed).ending == Ending::kTruncated ? 1 : 0;
    }
    return count;
  };
  const int before = survivals({2, learner.options().actions, KnownOnly{}});
  const int after = survivals(learner.policy());
  std::cout << "stays on the track from " << before << "% of starts, and " << after
            << "% after learning\n";
  return after > before ? 0 : 1;
}
