#include "search/space.hpp"

#include <algorithm>
#include <cmath>

#include "regait/gait/balance.hpp"

namespace regait {
namespace {

/// More cells than this to a stroke add little speed, and slow the search.
constexpr int kCellsAStroke = 8;
constexpr int kLongestStrokeCells = 3 * kCellsAStroke;

int ticks_for(double length_mm, double rate_mm_s) {
  const double ticks = std::ceil(length_mm * 1000 / (rate_mm_s * kTickMs));
  return static_cast<int>(std::clamp(ticks, 1.0, kTrialTicks / 2.0));
}

}  // namespace

SearchSpace::SearchSpace(const Robot& robot) {
  const Balance balance(robot);
  usable_bits = bits_of(balance.bearing());
  idle_bits = bits_of(static_cast<LegSet>((1U << robot.legs.size()) - 1)) & ~usable_bits;
  stances = balance.smallest_sets(Stability::kStatic);
  for (const LegSet set : balance.smallest_sets(Stability::kMarginal)) {
    if (balance.stability(set) == Stability::kMarginal) stances.push_back(set);
  }

  std::vector<int> stroke_ticks;
  int lowering_ticks = 1;
  for (int index = 0; index < std::ssize(robot.legs); ++index) {
    if (!contains(balance.bearing(), index)) continue;
    const Leg& leg = robot.legs[index];
    legs.push_back(index);
    stroke_ticks.push_back(ticks_for(leg.throw_mm, leg.back_rate_mm_s));
    lowering_ticks = std::max(lowering_ticks,
                              ticks_for(leg.up_height_mm - leg.down_height_mm, leg.down_rate_mm_s));
  }
  std::ranges::sort(stroke_ticks);
  const int usual_ticks = stroke_ticks[stroke_ticks.size() / 2];
  ticks_a_cell = static_cast<std::uint16_t>((usual_ticks + kCellsAStroke - 1) / kCellsAStroke);
  const auto cells = [&](int ticks) {
    return std::min((ticks + ticks_a_cell - 1) / ticks_a_cell, kLongestStrokeCells);
  };
  for (const int ticks : stroke_ticks) stroke_cells.push_back(cells(ticks));
  lowering_cells = cells(lowering_ticks);
  short_loop_cells = std::max({12, 3 * cells(usual_ticks), stroke_cells.back()});
  // A loop that a trial hardly repeats gets fitted to the trial, and walks worse after it.
  max_loop_cells =
      std::clamp(kTrialTicks / 4 / ticks_a_cell, short_loop_cells, 2 * short_loop_cells);
}

}  // namespace regait
