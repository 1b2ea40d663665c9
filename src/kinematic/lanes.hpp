#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

#include "kinematic/kernel.hpp"

namespace regait {

/// The memory that the kernel works on: one robot to a lane, one row to a tick.
/// Left uninitialised, since a batch touches only a few of its rows.
template <std::size_t kLanes>
struct alignas(64) LaneBlock {
  template <class T>
  using Row = std::array<T, kLanes>;

  std::array<Row<std::int16_t>, kMaxLegs> height;
  std::array<Row<std::int16_t>, kMaxLegs> back;
  Row<std::int16_t> drawing_back;
  /// A lane plays rows [first_row, end_row) and stands still through the others.
  Row<std::int16_t> first_row;
  Row<std::int16_t> end_row;
  /// After a pass: nonzero if the lane's legs are not where the pass found them.
  Row<std::int16_t> changed;
  std::array<Row<std::int16_t>, kTrialTicks> activation;
  /// After a pass: the reward that it had gathered before each row.
  std::array<Row<std::int32_t>, kTrialTicks + 1> reward_before;
};

/// Feeds a batch of cycles through the lanes, one pass of the loop at a time, and skips what need
/// not be simulated. Both skips are exact:
/// - a step is cut short once every leg has reached its end, since it earns nothing more;
/// - a pass that leaves the legs where it found them is multiplied instead of repeated.
/// A lane takes the next cycle as soon as its own is done.
template <std::size_t kLanes>
class LaneScheduler {
 public:
  LaneScheduler(const KinematicModel::Tables& tables, std::span<const ActivationCycle> cycles,
                std::span<double> distances_m, LaneBlock<kLanes>& block)
      : tables_(tables),
        standing_(standing(tables)),
        cycles_(cycles),
        distances_m_(distances_m),
        block_(block) {
    block_.height.fill({});
    block_.back.fill({});
    block_.drawing_back.fill(0);
    block_.reward_before[0].fill(0);
    for (std::size_t lane = 0; lane < kLanes; ++lane) take_next_cycle(lane);
  }

  [[nodiscard]] bool busy() const { return finished_ < cycles_.size(); }

  /// How many rows the next pass needs.
  [[nodiscard]] int rows() const { return *std::ranges::max_element(block_.end_row); }

  void account_for_pass() {
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      Trial& trial = trials_[lane];
      if (trial.cycle == kIdle || !finish_pass(lane, trial)) continue;
      distances_m_[trial.cycle] = trial.reward / kRewardPerM;
      ++finished_;
      take_next_cycle(lane);
    }
  }

 private:
  static constexpr std::size_t kIdle = SIZE_MAX;

  struct Trial {
    std::size_t cycle = kIdle;
    std::int32_t reward = 0;
    int ticks_left = 0;  ///< after the pass that is being played
    int loop_ticks = 0;
    int loop_row = 0;  ///< the start section lies in the rows before this one
  };

  /// Calls visit(activation, rows) for the steps that fill `ticks`, and returns the ticks filled.
  template <class Visit>
  int for_rows(std::span<const Step> steps, int ticks, Visit visit) const {
    const int settle_ticks = tables_.settle_ticks;
    int left = ticks;
    for (const Step& step : steps) {
      if (step.ticks == 1 && left > 1) {  // most steps of the default search
        visit(step.activation, 1);
        --left;
        continue;
      }
      const int held = std::min<int>(step.ticks, left);
      visit(step.activation, std::min(held, settle_ticks));
      left -= held;
      if (left == 0) break;
    }
    return ticks - left;
  }

  void take_next_cycle(std::size_t lane) {
    Trial& trial = trials_[lane] = {};
    int row = 0;
    if (next_ < cycles_.size()) {
      trial.cycle = next_++;
      const auto write = [&](Activation activation, int rows) {
        for (; rows > 0; --rows) {
          block_.activation[row++][lane] = static_cast<std::int16_t>(activation);
        }
      };
      const ActivationCycle& cycle = cycles_[trial.cycle];
      const int after_start = kTrialTicks - for_rows(cycle.start, kTrialTicks, write);
      trial.loop_row = row;
      trial.loop_ticks = for_rows(cycle.loop, after_start, write);
      trial.ticks_left = trial.loop_ticks == 0 ? 0 : after_start - trial.loop_ticks;
      for (std::size_t leg = 0; leg < tables_.legs.size(); ++leg) {
        block_.height[leg][lane] = standing_.height[leg];
        block_.back[leg][lane] = 0;
      }
      block_.drawing_back[lane] = 0;
    }
    block_.first_row[lane] = 0;
    block_.end_row[lane] = static_cast<std::int16_t>(row);
  }

  /// The row at which the trial's time runs out, part of the way through a pass.
  [[nodiscard]] int last_pass_end(const Trial& trial) const {
    int row = trial.loop_row;
    for_rows(cycles_[trial.cycle].loop, trial.ticks_left,
             [&](Activation /*activation*/, int rows) { row += rows; });
    return row;
  }

  /// Returns whether the trial is over; if not, sets up its next pass.
  bool finish_pass(std::size_t lane, Trial& trial) {
    const std::int32_t pass_reward = block_.reward_before[block_.end_row[lane]][lane];
    trial.reward += pass_reward;
    if (trial.ticks_left == 0) return true;
    const bool was_loop_alone = block_.first_row[lane] == trial.loop_row;
    if (was_loop_alone && block_.changed[lane] == 0) {
      trial.reward += pass_reward * (trial.ticks_left / trial.loop_ticks);
      trial.ticks_left %= trial.loop_ticks;
      trial.reward += block_.reward_before[last_pass_end(trial)][lane];
      return true;
    }
    block_.first_row[lane] = static_cast<std::int16_t>(trial.loop_row);
    if (trial.ticks_left < trial.loop_ticks) {
      block_.end_row[lane] = static_cast<std::int16_t>(last_pass_end(trial));
    }
    trial.ticks_left = std::max(0, trial.ticks_left - trial.loop_ticks);
    return false;
  }

  const KinematicModel::Tables& tables_;
  LegPositions standing_;
  std::span<const ActivationCycle> cycles_;
  std::span<double> distances_m_;
  LaneBlock<kLanes>& block_;
  std::array<Trial, kLanes> trials_;
  std::size_t next_ = 0;
  std::size_t finished_ = 0;
};

}  // namespace regait
