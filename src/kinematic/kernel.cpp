// The model's one tick, written once over a lane type. Highway compiles this file once for each
// instruction set and picks among them at run time.
#include "kinematic/kernel.hpp"

#include <limits>

#include "kinematic/lanes.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kinematic/kernel.cpp"
#include <hwy/foreach_target.h>  // must precede highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace regait::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Tables = KinematicModel::Tables;

/// Where the legs of kLanes robots are. Rows are kLanes apart.
struct LaneState {
  std::int16_t* HWY_RESTRICT height;
  std::int16_t* HWY_RESTRICT back;
  std::int16_t* HWY_RESTRICT drawing_back;
};

/// A tick's reward is travel x weight, which needs 32 bits.
template <std::size_t kLanes>
struct alignas(64) TickResult {
  std::array<std::int16_t, kLanes> travel;
  std::array<std::int16_t, kLanes> weight;
  std::array<std::int16_t, kLanes> support;
};

template <class D>
HWY_INLINE hn::Vec<D> constant(D d, const Splat& splat) {
  return hn::Load(d, splat.lanes.data());
}

/// The body sinks until the first balanced set of legs carries it.
template <std::size_t kLanes, class D>
HWY_INLINE hn::Vec<D> floor_level(D d, const Tables& tables, const std::int16_t* height) {
  auto level = hn::Set(d, std::numeric_limits<std::int16_t>::max());
  for (const auto& set : tables.balanced_sets) {
    const auto two = hn::Max(hn::Load(d, height + set[0] * kLanes),  //
                             hn::Load(d, height + set[1] * kLanes));
    level = hn::Min(level, hn::Max(two, hn::Load(d, height + set[2] * kLanes)));
  }
  return level;
}

/// Plays `activation` in the lanes where `playing` is all ones. The others keep still and earn 0.
template <std::size_t kLanes, class D>
HWY_INLINE void tick(D d, const Tables& tables, hn::Vec<D> activation, hn::Vec<D> playing,
                     LaneState state, TickResult<kLanes>& result) {
  const auto zero = hn::Zero(d);
  const std::size_t leg_count = tables.legs.size();
  const LegTable* HWY_RESTRICT legs = tables.legs.data();

  for (std::size_t index = 0; index < leg_count; ++index) {
    const LegTable& leg = legs[index];
    std::int16_t* height = state.height + index * kLanes;
    const auto rise = hn::IfThenElse(hn::TestBit(activation, constant(d, leg.up_bit)),
                                     constant(d, leg.up_rate), constant(d, leg.minus_down_rate));
    const auto wanted = hn::Add(hn::Load(d, height), hn::And(rise, playing));
    hn::Store(hn::Clamp(wanted, constant(d, leg.lowest), constant(d, leg.highest)), d, height);
  }
  const auto contact =
      hn::Add(floor_level<kLanes>(d, tables, state.height), hn::Set(d, tables.contact_tolerance));

  // A leg that cannot move the way it is told got there by moving that way, so the last command
  // is also the last direction of travel.
  const auto drawing_back = hn::Load(d, state.drawing_back);
  const auto back_bits = hn::And(playing, hn::Set(d, static_cast<std::int16_t>(kAllBackBits)));
  const auto reversed = hn::And(hn::Xor(activation, drawing_back), back_bits);
  hn::Store(hn::Xor(drawing_back, reversed), d, state.drawing_back);

  auto support = zero;
  auto sum = zero;
  auto count = hn::Set(d, static_cast<std::int16_t>(leg_count));
  const auto most = hn::Set(d, std::numeric_limits<std::int16_t>::max());
  auto least = most;
  for (std::size_t index = 0; index < leg_count; ++index) {
    const LegTable& leg = legs[index];
    const auto bit = constant(d, leg.back_bit);
    const auto stroke = hn::IfThenElse(hn::TestBit(activation, bit), constant(d, leg.back_rate),
                                       constant(d, leg.minus_forward_rate));
    const auto before = hn::Load(d, state.back + index * kLanes);
    const auto after =
        hn::Clamp(hn::Add(before, hn::And(stroke, playing)), zero, constant(d, leg.furthest_back));
    hn::Store(after, d, state.back + index * kLanes);
    const auto moved = hn::Sub(after, before);
    const auto play = hn::IfThenElseZero(hn::TestBit(reversed, bit), constant(d, leg.play));
    const auto travel = hn::Sub(moved, hn::Clamp(moved, hn::Neg(play), play));

    const auto in_air = hn::Gt(hn::Load(d, state.height + index * kLanes), contact);
    support = hn::Or(support, hn::IfThenZeroElse(in_air, constant(d, leg.set_bit)));
    sum = hn::Add(sum, hn::IfThenZeroElse(in_air, travel));
    count = hn::Add(count, hn::VecFromMask(d, in_air));
    least = hn::Min(least, hn::IfThenElse(in_air, most, travel));
  }

  // count x (mean + least): the least travel is the drag of a stopped or wrong-way foot.
  const auto travel = hn::Add(sum, hn::Mul(count, least));
  auto weight = hn::Set(d, kMeanScale);
  for (std::int16_t feet = 2; feet <= kMaxLegs; ++feet) {
    weight = hn::IfThenElse(hn::Eq(count, hn::Set(d, feet)),
                            hn::Set(d, static_cast<std::int16_t>(kMeanScale / feet)), weight);
  }
  auto steady = most;
  for (const Splat& outside : tables.steadying_legs) {
    steady = hn::Min(steady, hn::And(support, constant(d, outside)));
  }
  const auto half_credit = hn::And(hn::Eq(steady, zero), hn::Gt(travel, zero));
  hn::Store(hn::Add(weight, hn::IfThenZeroElse(half_credit, weight)), d, result.weight.data());
  hn::Store(travel, d, result.travel.data());
  hn::Store(support, d, result.support.data());
}

template <std::size_t kLanes>
HWY_INLINE void add_reward(const TickResult<kLanes>& result, const std::int32_t* before,
                           std::int32_t* after) {
  const hn::CappedTag<std::int32_t, kLanes> wide;
  const hn::Rebind<std::int16_t, decltype(wide)> narrow;
  for (std::size_t lane = 0; lane < kLanes; lane += hn::Lanes(wide)) {
    const auto travel = hn::PromoteTo(wide, hn::Load(narrow, result.travel.data() + lane));
    const auto weight = hn::PromoteTo(wide, hn::Load(narrow, result.weight.data() + lane));
    hn::StoreU(hn::Add(hn::LoadU(wide, before + lane), hn::Mul(travel, weight)), wide,
               after + lane);
  }
}

template <std::size_t kLanes, class D>
HWY_INLINE void play_pass(D d, const Tables& tables, int rows, LaneBlock<kLanes>& block) {
  const auto height_before = block.height;
  const auto back_before = block.back;
  const auto drawing_back_before = hn::Load(d, block.drawing_back.data());
  const LaneState state{block.height[0].data(), block.back[0].data(), block.drawing_back.data()};
  const auto first = hn::Load(d, block.first_row.data());
  const auto end = hn::Load(d, block.end_row.data());
  TickResult<kLanes> result;
  for (int row = 0; row < rows; ++row) {
    const auto now = hn::Set(d, static_cast<std::int16_t>(row));
    const auto playing = hn::VecFromMask(d, hn::AndNot(hn::Lt(now, first), hn::Lt(now, end)));
    tick<kLanes>(d, tables, hn::And(hn::Load(d, block.activation[row].data()), playing), playing,
                 state, result);
    add_reward(result, block.reward_before[row].data(), block.reward_before[row + 1].data());
  }
  auto changed = hn::Xor(drawing_back_before, hn::Load(d, state.drawing_back));
  for (std::size_t leg = 0; leg < tables.legs.size(); ++leg) {
    changed = hn::Or(changed, hn::Xor(hn::LoadU(d, height_before[leg].data()),
                                      hn::Load(d, block.height[leg].data())));
    changed = hn::Or(changed, hn::Xor(hn::LoadU(d, back_before[leg].data()),
                                      hn::Load(d, block.back[leg].data())));
  }
  hn::Store(changed, d, block.changed.data());
}

// A scalable vector's width is known only at run time, and is at least 128 bits.
#if HWY_HAVE_SCALABLE
using LaneTag = hn::CappedTag<std::int16_t, 8>;
#else
using LaneTag = hn::CappedTag<std::int16_t, kMaxLanes>;
#endif

void trials_in_lanes(const Tables& tables, std::span<const ActivationCycle> cycles,
                     std::span<double> distances_m) {
  constexpr std::size_t kLanes = hn::MaxLanes(LaneTag());
  LaneBlock<kLanes> block;
  LaneScheduler<kLanes> scheduler(tables, cycles, distances_m, block);
  while (scheduler.busy()) {
    play_pass<kLanes>(LaneTag(), tables, scheduler.rows(), block);
    scheduler.account_for_pass();
  }
}

TickOutcome tick_in_one_lane(const Tables& tables, Activation activation, LegPositions& positions) {
  const hn::CappedTag<std::int16_t, 1> d;
  const LegPositions before = positions;
  TickResult<1> result;
  tick<1>(d, tables, hn::Set(d, static_cast<std::int16_t>(activation)), hn::Set(d, -1),
          {positions.height.data(), positions.back.data(), &positions.drawing_back}, result);
  LegSet going_back = 0;
  for (std::size_t leg = 0; leg < tables.legs.size(); ++leg) {
    if (positions.back[leg] > before.back[leg]) going_back |= tables.legs[leg].set_bit.lanes[0];
  }
  return {.progress_m = result.travel[0] * result.weight[0] / kRewardPerM,
          .support = static_cast<LegSet>(result.support[0]),
          .going_back = going_back,
          .moved = positions.height != before.height || positions.back != before.back};
}

const char* target_name() { return hwy::TargetName(HWY_TARGET); }

}  // namespace regait::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace regait {

HWY_EXPORT(trials_in_lanes);
HWY_EXPORT(tick_in_one_lane);
HWY_EXPORT(target_name);

void run_trials(const KinematicModel::Tables& tables, std::span<const ActivationCycle> cycles,
                std::span<double> distances_m) {
  HWY_DYNAMIC_DISPATCH(trials_in_lanes)(tables, cycles, distances_m);
}

TickOutcome run_tick(const KinematicModel::Tables& tables, Activation activation,
                     LegPositions& positions) {
  return HWY_DYNAMIC_DISPATCH(tick_in_one_lane)(tables, activation, positions);
}

std::string simd_target() { return HWY_DYNAMIC_DISPATCH(target_name)(); }

}  // namespace regait
#endif
