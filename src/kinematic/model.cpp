#include "regait/kinematic/model.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "kinematic/kernel.hpp"
#include "regait/core/error.hpp"

namespace regait {
namespace {

int quanta(double length_mm) { return static_cast<int>(std::lround(length_mm * kQuantaPerMm)); }
int quanta_a_tick(double rate_mm_s) { return quanta(rate_mm_s * kTickMs / 1000); }
int ticks_to_cover(int length, int rate) { return (length + rate - 1) / rate; }

Splat splat(int value) {
  Splat result;
  result.lanes.fill(static_cast<std::int16_t>(value));
  return result;
}

void add_leg(KinematicModel::Tables& tables, const Leg& leg, int index) {
  const int up_rate = quanta_a_tick(leg.up_rate_mm_s);
  const int down_rate = quanta_a_tick(leg.down_rate_mm_s);
  const int back_rate = quanta_a_tick(leg.back_rate_mm_s);
  const int forward_rate = quanta_a_tick(leg.forward_rate_mm_s);
  const int lowest = quanta(leg.down_height_mm);
  const int highest = quanta(leg.up_height_mm);
  tables.legs.push_back({.up_bit = splat(up_bit(index)),
                         .back_bit = splat(back_bit(index)),
                         .set_bit = splat(1 << index),
                         .up_rate = splat(up_rate),
                         .minus_down_rate = splat(-down_rate),
                         .lowest = splat(lowest),
                         .highest = splat(highest),
                         .back_rate = splat(back_rate),
                         .minus_forward_rate = splat(-forward_rate),
                         .furthest_back = splat(quanta(leg.throw_mm)),
                         .play = splat(quanta(leg.play_mm))});
  tables.settle_ticks = std::max(
      {1, tables.settle_ticks, ticks_to_cover(highest - lowest, std::min(up_rate, down_rate)),
       ticks_to_cover(quanta(leg.throw_mm), std::min(back_rate, forward_rate))});
}

/// A point in or near a polygon is in or near a triangle of its corners, so three legs suffice.
std::array<std::uint8_t, 3> places_of(unsigned set, unsigned bearing) {
  std::array<std::uint8_t, 3> places{};
  for (std::uint8_t& place : places) {
    place = static_cast<std::uint8_t>(std::popcount(bearing & ((set & -set) - 1)));
    if (!std::has_single_bit(set)) set &= set - 1;
  }
  return places;
}

class KinematicStepper final : public Stepper {
 public:
  explicit KinematicStepper(std::shared_ptr<const KinematicModel::Tables> tables)
      : tables_(std::move(tables)), now_(standing(*tables_)), before_(now_) {}

  void reset() override { before_ = now_ = standing(*tables_); }
  void undo() override { now_ = before_; }
  TickOutcome step(Activation activation) override {
    before_ = now_;
    return run_tick(*tables_, activation, now_);
  }

 private:
  std::shared_ptr<const KinematicModel::Tables> tables_;
  LegPositions now_;
  LegPositions before_;
};

class SafeObjective final : public Objective {
 public:
  explicit SafeObjective(const Robot& measured) {
    for (const Robot& robot : robots_for(Pace::kSafe, measured)) models_.emplace_back(robot);
  }

  void score(std::span<const ActivationCycle> cycles, std::span<double> scores_m) const override {
    std::array<std::vector<double>, 3> worn_m;
    models_[0].score(cycles, scores_m);
    for (std::size_t worn = 0; worn < worn_m.size(); ++worn) {
      worn_m[worn].resize(cycles.size());
      models_[worn + 1].score(cycles, worn_m[worn]);
    }
    for (std::size_t i = 0; i < cycles.size(); ++i) {
      scores_m[i] = safe_score_m(std::array{scores_m[i], worn_m[0][i], worn_m[1][i], worn_m[2][i]});
    }
  }

 private:
  std::vector<KinematicModel> models_;
};

}  // namespace

LegPositions standing(const KinematicModel::Tables& tables) {
  LegPositions positions;
  for (std::size_t leg = 0; leg < tables.legs.size(); ++leg) {
    positions.height[leg] = tables.legs[leg].lowest.lanes[0];
  }
  return positions;
}

KinematicModel::KinematicModel(const Robot& robot) {
  const Balance balance(robot);
  auto tables = std::make_shared<Tables>();
  for (int index = 0; index < std::ssize(robot.legs); ++index) {
    if (contains(balance.bearing(), index)) add_leg(*tables, robot.legs[index], index);
  }
  for (const LegSet set : balance.smallest_sets(Stability::kMarginal)) {
    tables->balanced_sets.push_back(places_of(set, balance.bearing()));
  }
  for (const LegSet set : balance.largest_unsteady_sets()) {
    tables->steadying_legs.push_back(splat(balance.bearing() & ~set));
  }
  tables->contact_tolerance = static_cast<std::int16_t>(quanta(robot.contact_tolerance_mm));
  tables_ = std::move(tables);
}

void KinematicModel::score(std::span<const ActivationCycle> cycles,
                           std::span<double> scores_m) const {
  if (scores_m.size() != cycles.size()) {
    throw InputError(fmt::format("there are {} cycles but room for {} scores; give one for each",
                                 cycles.size(), scores_m.size()));
  }
  run_trials(*tables_, cycles, scores_m);
}

std::unique_ptr<Stepper> KinematicModel::stepper() const {
  return std::make_unique<KinematicStepper>(tables_);
}

std::unique_ptr<Objective> kinematic_objective(const Robot& robot, Pace pace) {
  if (pace == Pace::kFast) return std::make_unique<KinematicModel>(robot);
  return std::make_unique<SafeObjective>(robot);
}

}  // namespace regait
