#include "search/templates.hpp"

#include <algorithm>
#include <bit>

namespace regait {
namespace {

void append_stride(const SearchSpace& space, LegSet stance, int cells, std::vector<Step>& loop) {
  loop.insert(loop.end(), cells, space.cell(space.stride(stance)));
}

/// Makes each of `bits` change from `from_on` to its opposite one cell sooner.
void hasten(Activation bits, bool from_on, std::vector<Step>& loop) {
  const Activation first = loop.front().activation;
  for (std::size_t cell = 0; cell < loop.size(); ++cell) {
    const Activation next = cell + 1 < loop.size() ? loop[cell + 1].activation : first;
    Activation& now = loop[cell].activation;
    now = static_cast<Activation>(from_on ? now & (next | ~bits) : now | (next & bits));
  }
}

/// Slow legs must start down before their turn to carry the body.
void lower_early(int cells, std::vector<Step>& loop) {
  for (int count = 0; count < cells; ++count) hasten(kAllUpBits, true, loop);
}

/// Of a few random stances, the one that shares the fewest legs with `tired`.
LegSet fresh_stance(const SearchSpace& space, LegSet tired, Random& random) {
  LegSet best = random.pick(space.stances);
  for (int tries = random.below(2 * static_cast<int>(space.stances.size())); tries > 0; --tries) {
    const LegSet other = random.pick(space.stances);
    if (std::popcount<LegSet>(other & tired) < std::popcount<LegSet>(best & tired)) best = other;
  }
  return best;
}

void draw_relay(const SearchSpace& space, Random& random, std::vector<Step>& loop) {
  const int turns = random.coin() ? 2 : random.between(3, 4);
  const int longest = std::min(random.pick(space.stroke_cells), space.max_loop_cells / turns);
  const bool even = random.coin();
  int cells = random.between((longest + 1) / 2, longest);
  LegSet first = 0;
  LegSet stance = 0;
  for (int turn = 0; turn < turns; ++turn) {
    stance = fresh_stance(space, turn + 1 == turns ? stance | first : stance, random);
    if (turn == 0) first = stance;
    if (!even) cells = random.between(1, longest);
    append_stride(space, stance, cells, loop);
  }
}

void draw_wave(const SearchSpace& space, Random& random, std::vector<Step>& loop) {
  const int pushing = random.between(1, random.pick(space.stroke_cells));
  const int period = pushing + random.between(1, pushing);
  append_stride(space, 0, period, loop);
  for (const int leg : space.legs) {
    const int phase = random.below(period);
    for (int cell = 0; cell < pushing; ++cell) {
      loop[(phase + cell) % period].activation ^= up_bit(leg) | back_bit(leg);
    }
  }
}

}  // namespace

std::vector<ActivationCycle> alternating_gaits(const SearchSpace& space, std::size_t count) {
  std::vector<ActivationCycle> gaits;
  for (std::size_t second = 1; second < space.stances.size(); ++second) {
    for (std::size_t first = 0; first < second; ++first) {
      if ((space.stances[first] & space.stances[second]) != 0) continue;
      for (int cells = space.stroke_cells[space.legs.size() / 2]; cells > 0; --cells) {
        for (int lead = 0; lead < std::min({space.lowering_cells, cells, 2}); ++lead) {
          if (gaits.size() == count) return gaits;
          std::vector<Step>& loop = gaits.emplace_back().loop;
          append_stride(space, space.stances[first], cells, loop);
          append_stride(space, space.stances[second], cells, loop);
          lower_early(lead, loop);
        }
      }
    }
  }
  return gaits;
}

void draw_template(const SearchSpace& space, Random& random, ActivationCycle& cycle) {
  cycle.start.clear();
  cycle.loop.clear();
  if (random.chance(0.8)) {
    draw_relay(space, random, cycle.loop);
  } else {
    draw_wave(space, random, cycle.loop);
  }
  const int lead = random.below(space.lowering_cells);
  lower_early(lead, cycle.loop);
  // A slow leg also stays on the floor for a while after it is told to lift.
  if (lead > 0 && random.coin()) hasten(kAllUpBits, false, cycle.loop);
  // Starting back while still in the air takes up a leg's play before it lands.
  if (random.chance(0.2)) hasten(kAllBackBits, false, cycle.loop);
}

}  // namespace regait
