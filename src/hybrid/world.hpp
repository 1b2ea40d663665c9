#pragma once

#include <optional>
#include <span>

#include "hybrid/formula.hpp"
#include "regait/core/random.hpp"

namespace regait {

inline constexpr int kMaxVariables = kMaxInputs + kMaxControls;

/// How one input moves in a step, or two that are the cosine and sine of an angle.
struct Move {
  int input = 0;
  int sine = -1;  ///< the second of such a pair
  Formula change = {};
  double low = 0;  ///< an imagined input stays between these
  double high = 0;
};

/// One number of the known controller's code. Written controllers often idle outside some region,
/// which is a jump that no formula could follow.
struct KnownPart {
  Formula formula;
  std::optional<Term> idle_where = {};  ///< where this factor is above 0
  double idle_value = 0;
};

/// One way for a trial to terminate.
struct Exit {
  Formula log_odds;  ///< of the state after the step
  double reward = 0;
};

/// A plant and its known controller, as formulas learned from the trials. Their variables are the
/// scaled inputs and then the code of the control.
struct World {
  NetworkTable frame;  ///< the scaling and the codes, without weights
  int inputs = 0;
  int width = 0;  ///< of a code
  std::vector<KnownPart> known = {};
  std::vector<Move> moves = {};
  Formula reward = {};
  double least_reward = 0;
  double most_reward = 0;
  double mean_reward = 0;
  double reward_scale = 0;  ///< how much one step can matter
  std::optional<Exit> failure = {};
  std::optional<Exit> goal = {};
  Row seen_low = {};
  Row seen_high = {};
  Matrix starts = {};     ///< of each trial
  Matrix visited = {};    ///< a sample of all states, which favours the rare
  int horizon_steps = 0;  ///< how much of a trial a search looks at
  int trial_steps = 0;    ///< the time limit, as far as it has shown itself
};

/// `trials` must not be empty.
World world_of(std::span<const Trial> trials, const LearnerOptions& options, Random& random);

/// The same with no formulas yet, which is enough to shape a network.
World frame_of(std::span<const Trial> trials, const LearnerOptions& options);

/// Applies `change` to the inputs of `move`.
template <class N>
[[gnu::always_inline]] inline void apply(const Move& move, const N& change, N* inputs) {
  N& value = inputs[move.input];
  if (move.sine < 0) {
    value = smaller(larger(value + change, N(move.low)), N(move.high));
    return;
  }
  // A rotation built from t = tan(angle / 4) keeps the pair on its circle, with no sine to call.
  const N quarter = smaller(larger(change * N(0.25), N(-1)), N(1));
  const N t = quarter + quarter * quarter * quarter * N(0.35);
  const N half_sine = N(2) * t / (N(1) + t * t);
  const N cosine = N(1) - N(2) * half_sine * half_sine;
  const N sine = N(2) * half_sine * (N(1) - t * half_sine);
  const N turned = value * cosine - inputs[move.sine] * sine;
  inputs[move.sine] = value * sine + inputs[move.sine] * cosine;
  value = turned;
}

}  // namespace regait
