#include "support/optimum.hpp"

#include <algorithm>
#include <climits>
#include <deque>
#include <vector>

namespace regait::testing {
namespace {

constexpr int kRateMm = 12;
constexpr int kTicks = 300;
constexpr int kTravelKinds = 5;  // forward, forward less play, still, back less play, back
constexpr int kHalfTravelKinds = kTravelKinds * kTravelKinds * kTravelKinds;

bool is_balanced(int set) {
  constexpr std::array kSmallest{0b100001, 0b010010, 0b001100, 0b011001, 0b100110};
  return std::ranges::any_of(kSmallest, [&](int needed) { return (set & needed) == needed; });
}

/// No two neighbours around the body are both off the floor.
bool is_static(int set) {
  constexpr std::array kRing{0, 2, 4, 5, 3, 1, 0};
  for (std::size_t place = 0; place < 6; ++place) {
    if ((set & ((1 << kRing[place]) | (1 << kRing[place + 1]))) == 0) return false;
  }
  return true;
}

/// In 1/480 mm.
int reward_of(int set, const std::array<int, 6>& travel_mm) {
  int feet = 0;
  int sum = 0;
  int least = INT_MAX;
  for (int leg = 0; leg < 6; ++leg) {
    if ((set >> leg & 1) == 0) continue;
    ++feet;
    sum += travel_mm[leg];
    least = std::min(least, travel_mm[leg]);
  }
  const int progress = 60 / std::max(feet, 1) * sum + 60 * least;
  return progress > 0 && !is_static(set) ? 2 * progress : 4 * progress;
}

/// For each combination of the six feet's travel, the reward of the best support.
std::vector<int> best_rewards(const WholeStepHexapod& robot) {
  const int slack_mm = std::max(0, kRateMm - robot.play_mm);
  const std::array<int, kTravelKinds> kinds_mm{-kRateMm, -slack_mm, 0, slack_mm, kRateMm};
  int missing = 0;
  for (int leg = 0; leg < 6; ++leg) {
    if (robot.throw_ticks[leg] == WholeStepHexapod::kMissing) missing |= 1 << leg;
  }
  std::vector<int> rewards(std::size_t{kHalfTravelKinds} * kHalfTravelKinds, INT_MIN);
  for (std::size_t code = 0; code < rewards.size(); ++code) {
    std::array<int, 6> travel_mm{};
    for (std::size_t leg = 0, rest = code; leg < 6; ++leg, rest /= kTravelKinds) {
      travel_mm[leg] = kinds_mm[rest % kTravelKinds];
    }
    for (int set = 1; set < 64; ++set) {
      if ((set & missing) == 0 && is_balanced(set)) {
        rewards[code] = std::max(rewards[code], reward_of(set, travel_mm));
      }
    }
  }
  return rewards;
}

struct Move {
  int next_state = 0;
  int travel_code = 0;
};

/// A leg's state is its place on a ring: going forward at 0, 1, ..., n-1 ticks from the front
/// (states 0..n-1), or going back at 1, ..., n (states n..2n-1).
Move leg_move(int ticks, int state, bool back) {
  if (ticks <= 0) return {0, 2};
  const bool was_back = state >= ticks;
  const int position = was_back ? state - ticks + 1 : state;
  if (position == (back ? ticks : 0)) return {state, 2};
  if (back) return {ticks + position, was_back ? 4 : 3};
  return {position - 1, was_back ? 1 : 0};
}

/// The eight moves from each joint state of three legs.
std::vector<std::array<Move, 8>> half_moves(const WholeStepHexapod& robot, int first_leg) {
  const auto states_of = [&](int leg) {
    return std::max(1, 2 * robot.throw_ticks[first_leg + leg]);
  };
  const int states = states_of(0) * states_of(1) * states_of(2);
  std::vector<std::array<Move, 8>> moves(states);
  for (int state = 0; state < states; ++state) {
    for (int command = 0; command < 8; ++command) {
      for (int leg = 0, state_unit = 1, code_unit = 1; leg < 3; ++leg) {
        const Move move = leg_move(robot.throw_ticks[first_leg + leg],
                                   state / state_unit % states_of(leg), (command >> leg & 1) != 0);
        moves[state][command].next_state += state_unit * move.next_state;
        moves[state][command].travel_code += code_unit * move.travel_code;
        state_unit *= states_of(leg);
        code_unit *= kTravelKinds;
      }
    }
  }
  return moves;
}

}  // namespace

double optimum_m(const WholeStepHexapod& robot) {
  const std::vector<int> rewards = best_rewards(robot);
  const auto low = half_moves(robot, 0);
  const auto high = half_moves(robot, 3);
  const auto one_more_tick = [&](const std::vector<int>& value) {
    std::vector<int> longer(value.size(), INT_MIN);
    for (std::size_t upper = 0; upper < high.size(); ++upper) {
      for (const Move& upper_move : high[upper]) {
        const int* reward = &rewards[std::size_t{kHalfTravelKinds} * upper_move.travel_code];
        const int* later = &value[low.size() * upper_move.next_state];
        for (std::size_t lower = 0; lower < low.size(); ++lower) {
          int& best = longer[upper * low.size() + lower];
          for (const Move& move : low[lower]) {
            best = std::max(best, reward[move.travel_code] + later[move.next_state]);
          }
        }
      }
    }
    return longer;
  };

  // Once every state has gained the same over some period, each later period gains that again.
  std::deque<std::vector<int>> recent{std::vector<int>(low.size() * high.size(), 0)};
  for (int ticks = 1; ticks <= kTicks; ++ticks) {
    recent.push_front(one_more_tick(recent.front()));
    if (recent.size() > 25) recent.pop_back();
    for (int period = 1; period < std::ssize(recent); ++period) {
      const int gain = recent[0][0] - recent[period][0];
      const auto gained = [&](int now, int then) { return now - then == gain; };
      if (std::ranges::equal(recent[0], recent[period], gained)) {
        const int periods = (kTicks - ticks + period - 1) / period;
        return (recent[ticks + periods * period - kTicks][0] + periods * gain) / 480'000.0;
      }
    }
  }
  return recent[0][0] / 480'000.0;
}

}  // namespace regait::testing
