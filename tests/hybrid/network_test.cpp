#include <gmock/gmock.h>
#include <hwy/targets.h>

#include <cmath>

#include "regait/core/random.hpp"
#include "regait/formats/learner_file.hpp"
#include "support/expect.hpp"

namespace regait {
namespace {

/// A mass under a steady side force, which pays for its distance from 0.
class PushedMass final : public Plant {
 public:
  Observation reset(std::uint64_t seed) override {
    state_ = {Random(seed).uniform(-1, 1), 0};
    steps_ = 0;
    return state_;
  }

  Feedback step(const Control& force) override {
    state_[1] += 0.1 * (force[0] + 1);
    state_[0] += 0.1 * state_[1];
    return {state_, -state_[0] * state_[0],
            ++steps_ == 80 ? std::optional(Ending::kTruncated) : std::nullopt};
  }

 private:
  Observation state_;
  int steps_ = 0;
};

Control soft_spring(const Observation& seen) { return {-0.5 * seen[0] - 0.3 * seen[1]}; }

Learner after_trials(int trials, Controller known = soft_spring) {
  Learner learner({.inputs = 2, .actions = {}, .control_ranges = {{-4, 4}}}, std::move(known));
  PushedMass plant;
  for (int trial = 0; trial < trials; ++trial) run_trial(learner, plant, trial);
  return learner;
}

TEST(NetworkLearner, removes_the_offset_that_a_soft_controller_leaves) {
  PushedMass plant;
  const Trial trial = run_trial(after_trials(8).policy(), soft_spring, plant, 99);
  EXPECT_LT(std::abs(trial.last_observation[0]), 0.1);  // the spring alone settles at 2
}

TEST(NetworkLearner, hands_back_a_controller_that_it_cannot_beat) {
  // Full force, until braking along the parabola that stops at 0.
  const Controller quickest = [](const Observation& seen) {
    const double braking = seen[0] > 0 ? 5 : 3;
    const double speed =
        std::min(std::sqrt(1.7 * braking * std::abs(seen[0])), 10 * std::abs(seen[0]));
    return Control{std::clamp(10 * (-std::copysign(speed, seen[0]) - seen[1]) - 1, -4.0, 4.0)};
  };
  EXPECT_FALSE(after_trials(6, quickest).has_beaten_known());
}

TEST(NetworkLearner, learns_alike_at_every_simd_width_and_after_resuming) {
  const Policy wanted = after_trials(3).trial_policy();
  ASSERT_TRUE(std::holds_alternative<NetworkTable>(wanted.table));
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    Learner resumed = parse_learner(learner_text(after_trials(3)), "text", soft_spring);
    EXPECT_TRUE(resumed.trial_policy() == wanted);
  }
  hwy::SetSupportedTargetsForTest(0);
  EXPECT_TRUE(parse_policy(policy_text(wanted), "text") == wanted);
}

TEST(NetworkFiles, format_2_opens_whole_and_decides_as_worked_by_hand) {
  // With z = (x - 1) / 2, its wish is 0.25 z + 0.5 known + clamp(z) x 0.1, and its margin 0.2.
  const Policy policy = load_policy(FIXTURES_DIR "/policy-network-format-2.json");
  EXPECT_EQ(policy.choose({1}, {6}), kKnownController);
  EXPECT_NEAR(policy.decide_given({5}, {6}).control[0], 5 + 5 * (0.5 + 0.1 + 0.1), 1e-12);
  EXPECT_EQ(policy.decide_given({-99}, {6}).control[0], 0);
  const Learner learner = load_learner(FIXTURES_DIR "/trials-format-2.json", soft_spring);
  EXPECT_EQ(learner.options().steps, StepSize::kSmall);
  EXPECT_TRUE(
      (learner.trials() == std::vector<Trial>{{{{{0.5}, kOwnControl, {6}, -2, {7.5}}}, {0.75}}}));
}

}  // namespace
}  // namespace regait
