#include "hybrid/world.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "hybrid/rule.hpp"
#include "regait/core/statistics.hpp"

namespace regait {
namespace {

constexpr std::size_t kMaxSamples = 800;
constexpr double kCellSize = 0.7;

/// Imagined states and rewards may pass what was seen by these shares of its range.
constexpr double kStateReach = 1;
constexpr double kRewardReach = 0.3;

// Two inputs are an angle's cosine and sine if they keep this near the unit circle, and much nearer
// than they would by chance.
constexpr double kOffCircle = 0.1;
constexpr double kOffCircleByChance = 0.2;
constexpr int kShortestHorizon = 80;
constexpr int kLongestHorizon = 300;
constexpr int kTimesAtALimit = 3;
constexpr double kLeastIdleShare = 0.15;
constexpr std::size_t kFewestUnorderedActions = 4;

enum class Outcome { kWentOn, kFailed, kReachedGoal };

/// Stored steps, a row each.
struct Samples {
  Matrix before;
  Matrix after;  ///< as `before` where the trial terminated
  std::vector<const TrialStep*> steps = {};
  std::vector<Outcome> outcomes = {};
};

Samples samples_of(std::span<const Trial> trials, const LearnerOptions& options) {
  Eigen::Index count = 0;
  for (const Trial& trial : trials) count += std::ssize(trial.steps);
  Samples samples{Matrix(count, options.inputs), Matrix(count, options.inputs)};
  for (const Trial& trial : trials) {
    for (const TrialStep& step : trial.steps) {
      const bool ended = terminates(step, trial);
      const Observation& next = ended ? step.observation : observation_after(step, trial);
      samples.before.row(std::ssize(samples.steps)) = row_of(step.observation);
      samples.after.row(std::ssize(samples.steps)) = row_of(next);
      samples.steps.push_back(&step);
      samples.outcomes.push_back(
          !ended ? Outcome::kWentOn
                 : (failed(trial, options) ? Outcome::kFailed : Outcome::kReachedGoal));
    }
  }
  return samples;
}

/// Keeps about equally many from each cell of a grid, and every termination.
Samples thinned(const Samples& all, Random& random) {
  std::map<std::vector<int>, std::vector<Eigen::Index>> cells;
  for (Eigen::Index row = 0; row < all.before.rows(); ++row) {
    std::vector<int> cell{all.outcomes[row] == Outcome::kWentOn ? 0 : static_cast<int>(row) + 1};
    for (const double value : all.before.row(row))
      cell.push_back(static_cast<int>(std::floor(value / kCellSize)));
    cells[cell].push_back(row);
  }
  std::vector<std::pair<double, Eigen::Index>> draws;
  for (const auto& [cell, rows] : cells) {
    for (const Eigen::Index row : rows)
      draws.emplace_back(cell[0] > 0 ? 0 : random.unit() * static_cast<double>(rows.size()), row);
  }
  std::ranges::sort(draws);
  draws.resize(std::min(draws.size(), kMaxSamples));
  std::vector<Eigen::Index> kept(draws.size());
  std::ranges::transform(draws, kept.begin(), [](const auto& draw) { return draw.second; });
  Samples samples{all.before(kept, Eigen::all), all.after(kept, Eigen::all)};
  for (const Eigen::Index row : kept) {
    samples.steps.push_back(all.steps[row]);
    samples.outcomes.push_back(all.outcomes[row]);
  }

  return samples;
}

/// Pairs up inputs that stay on the unit circle. Which is the cosine makes no difference.
std::vector<Move> moves_in(const Matrix& states) {
  std::vector<Move> moves;
  std::vector<bool> taken(states.cols());
  const Matrix squares = states.cwiseAbs2();
  const auto wobble = [&](int input) {
    return (squares.col(input).array() - squares.col(input).mean()).abs().mean();
  };
  for (int input = 0; input < states.cols(); ++input) {
    if (taken[input]) continue;
    moves.push_back({input});
    for (int other = input + 1; other < states.cols() && moves.back().sine < 0; ++other) {
      const double off = ((squares.col(input) + squares.col(other)).array() - 1).abs().mean();
      if (taken[other] || !(off < std::min(kOffCircle, kOffCircleByChance *
                                                           std::min(wobble(input), wobble(other)))))
        continue;
      moves.back().sine = other;
      taken[other] = true;
    }
  }
  return moves;
}

void choose_scaling(const Matrix& states, World& world) {
  Row offsets = states.colwise().mean();
  Row scales = deviations_of(states);
  for (const Move& move : world.moves) {
    if (move.sine < 0) continue;
    offsets[move.input] = offsets[move.sine] = 0;
    scales[move.input] = scales[move.sine] = 1;
  }
  world.frame.input_offsets.assign(offsets.begin(), offsets.end());
  world.frame.input_scales.assign(scales.begin(), scales.end());
}

void scale(Matrix& states, const World& world) {
  states.rowwise() -= row_of(world.frame.input_offsets);
  states.array().rowwise() /= row_of(world.frame.input_scales).array();
  for (const Move& move : world.moves) {
    if (move.sine < 0) continue;
    const Eigen::ArrayXd radii =
        (states.col(move.input).cwiseAbs2() + states.col(move.sine).cwiseAbs2())
            .array()
            .sqrt()
            .max(0.1);
    for (const int input : {move.input, move.sine}) states.col(input).array() /= radii;
  }
}

/// Turns controls into codes. A few numbered actions may have no order, as with a lander's
/// engines, and then each gets a number of its own.
class Coder {
 public:
  explicit Coder(const LearnerOptions& options)
      : actions_(options.actions), ranges_(options.control_ranges) {
    if (actions_.empty()) return;
    unordered_ = actions_.size() >= kFewestUnorderedActions && actions_.size() <= kMaxControls;
    for (std::size_t part = 0; part < actions_.front().size(); ++part) {
      const auto [low, high] =
          std::ranges::minmax(actions_, {}, [&](const Control& action) { return action[part]; });
      ranges_.push_back({low[part], high[part] > low[part] ? high[part] : low[part] + 1});
    }
  }

  [[nodiscard]] int width() const {
    return static_cast<int>(unordered_ ? actions_.size() : ranges_.size());
  }

  [[nodiscard]] std::vector<double> code(const Control& control) const {
    Code<double> code = code_within(ranges_, control);
    if (unordered_) {
      code.fill(-1);
      code[nearest_action(actions_, control)] = 1;
    }
    return {code.begin(), code.begin() + width()};
  }

 private:
  std::vector<Control> actions_;
  std::vector<InputRange> ranges_;
  bool unordered_ = false;
};

/// 1 or -1 for each value that is at the top or bottom of the range, if it keeps coming back there.
Vector at_limits(const Vector& values) {
  Vector limited = Vector::Zero(values.size());
  for (const double sign : {1.0, -1.0}) {
    const Vector there = ((sign * values).array() >= (sign * values).maxCoeff()).cast<double>();
    if (there.sum() >= kTimesAtALimit) limited += sign * there;
  }
  return limited;
}

KnownPart fit_known(const Matrix& states, const Vector& values) {
  KnownPart part;
  std::vector<Eigen::Index> busy(values.size());
  std::iota(busy.begin(), busy.end(), 0);
  std::vector<Eigen::Index> order = busy;
  auto most_idle =
      static_cast<std::ptrdiff_t>(kLeastIdleShare * static_cast<double>(values.size()));
  for (int input = 0; input < states.cols(); ++input) {
    for (const int sign : {1, -1}) {
      std::ranges::stable_sort(order, {},
                               [&](Eigen::Index row) { return -sign * states(row, input); });
      const double idle = values[order.front()];
      const auto edge =
          std::ranges::find_if(order, [&](Eigen::Index row) { return values[row] != idle; });
      if (edge == order.end() || edge - order.begin() <= most_idle) continue;
      most_idle = edge - order.begin();
      part.idle_where = {0, input, sign, (states(edge[-1], input) + states(*edge, input)) / 2};
      part.idle_value = idle;
      busy.assign(edge, order.end());
    }
  }
  const Vector targets = values(busy);
  part.formula = fit_formula(states(busy, Eigen::all), targets, at_limits(targets));
  // Its errors gather at its jumps and are no noise at all, so a search must not lean on it.
  part.formula.noise = std::sqrt(part.formula.noise);
  return part;
}

std::vector<Eigen::Index> rows_where(const Samples& samples, Outcome outcome) {
  std::vector<Eigen::Index> rows;
  for (Eigen::Index row = 0; row < std::ssize(samples.outcomes); ++row) {
    if (samples.outcomes[row] == outcome) rows.push_back(row);
  }
  return rows;
}

void fit_move(Move& move, const Matrix& variables, const Matrix& after, const World& world) {
  if (after.rows() == 0) return;
  const auto was = variables.col(move.input);
  const Vector is = after.col(move.input);
  if (move.sine >= 0) {
    const auto was_sine = variables.col(move.sine);
    const auto is_sine = after.col(move.sine);
    Vector turns(is.size());
    for (Eigen::Index row = 0; row < is.size(); ++row) {
      turns[row] = std::atan2(was[row] * is_sine[row] - was_sine[row] * is[row],
                              was[row] * is[row] + was_sine[row] * is_sine[row]);
    }
    move.change = fit_formula(variables, turns, Vector::Zero(is.size()));
    return;
  }
  const Vector limited = at_limits(is);
  move.change = fit_formula(variables, is - was, limited);
  const double reach = kStateReach * (world.seen_high[move.input] - world.seen_low[move.input]);
  move.low = limited.minCoeff() < 0 ? is.minCoeff() : world.seen_low[move.input] - reach;
  move.high = limited.maxCoeff() > 0 ? is.maxCoeff() : world.seen_high[move.input] + reach;
}

/// A fall may garble the last observation, so the model says where each step led.
Matrix predicted(const World& world, const Matrix& variables) {
  Matrix states = variables.leftCols(world.inputs);
  for (Eigen::Index row = 0; row < states.rows(); ++row) {
    const Row given = variables.row(row);
    Row state = states.row(row);
    for (const Move& move : world.moves) {
      apply(move, value_of(move.change.terms, move.change.weights.data(), given.data()),
            state.data());
    }
    states.row(row) = state;
  }
  return states;
}

std::optional<Exit> exit_of(Outcome outcome, const Samples& samples, const Matrix& after,
                            const Vector& rewards) {
  const std::vector<Eigen::Index> rows = rows_where(samples, outcome);
  if (rows.empty()) return std::nullopt;
  Vector labels = Vector::Zero(after.rows());
  labels(rows).setOnes();
  return Exit{fit_log_odds(after, labels), rewards(rows).mean()};
}

void fit_rewards(World& world, const Samples& samples, const Matrix& variables) {
  Vector rewards(variables.rows());
  for (Eigen::Index row = 0; row < rewards.size(); ++row) rewards[row] = samples.steps[row]->reward;
  const std::vector<Eigen::Index> going = rows_where(samples, Outcome::kWentOn);
  if (std::ssize(going) < rewards.size()) {
    const Matrix after = predicted(world, variables);
    world.failure = exit_of(Outcome::kFailed, samples, after, rewards);
    world.goal = exit_of(Outcome::kReachedGoal, samples, after, rewards);
  }
  world.reward_scale = rewards.cwiseAbs().maxCoeff() / world.trial_steps;
  if (going.empty()) return;
  const Vector usual = rewards(going);
  world.reward = fit_formula(variables(going, Eigen::all), usual, Vector::Zero(usual.size()), true);
  const double range = usual.maxCoeff() - usual.minCoeff();
  world.least_reward = usual.minCoeff() - kRewardReach * range;
  world.most_reward = usual.maxCoeff() + kRewardReach * range;
  // What has always been a cost is not hoped to turn into a gain.
  if (usual.maxCoeff() <= 0) world.most_reward = std::min(world.most_reward, 0.0);
  world.mean_reward = usual.mean();
  const bool can_end = world.failure || world.goal;
  world.reward_scale =
      std::max({world.reward_scale, range / 4, can_end ? std::abs(world.mean_reward) : 0});
}

int time_limit_of(std::span<const Trial> trials) {
  constexpr std::size_t kLongest = 1000;
  std::size_t steps = 0;
  for (const Trial& trial : trials) {
    const std::size_t length = trial.steps.size();
    steps = std::max(steps, trial.ending == Ending::kTruncated ? length : std::size_t{0});
  }
  if (steps == 0) {
    steps = 200;
    for (const Trial& trial : trials) steps = std::max(steps, 2 * trial.steps.size());
  }
  return static_cast<int>(std::min(steps, kLongest));
}

/// Long enough for a trial to end as the real ones did.
int horizon_of(std::span<const Trial> trials, int trial_steps) {
  std::vector<double> endings;
  for (const Trial& trial : trials) {
    if (trial.ending == Ending::kTerminated)
      endings.push_back(static_cast<double>(trial.steps.size()));
  }
  const double steps = endings.empty() ? 0.4 * trial_steps : 1.4 * spread_of(endings).median;
  return std::min(trial_steps,
                  std::clamp(static_cast<int>(steps), kShortestHorizon, kLongestHorizon));
}

World frame_around(const Samples& all, const Coder& coder, std::span<const Trial> trials,
                   const LearnerOptions& options) {
  World world{.frame = {}, .inputs = options.inputs, .width = coder.width()};
  for (const Control& action : options.actions) world.frame.codes.push_back(coder.code(action));
  world.moves = moves_in(all.before);
  world.trial_steps = time_limit_of(trials);
  world.horizon_steps = horizon_of(trials, world.trial_steps);
  choose_scaling(all.before, world);
  return world;
}

}  // namespace

World frame_of(std::span<const Trial> trials, const LearnerOptions& options) {
  return frame_around(samples_of(trials, options), Coder(options), trials, options);
}

World world_of(std::span<const Trial> trials, const LearnerOptions& options, Random& random) {
  Samples all = samples_of(trials, options);
  const Coder coder(options);
  World world = frame_around(all, coder, trials, options);
  for (const Trial& trial : trials) append_row(world.starts, row_of(trial.steps[0].observation));
  for (Matrix* states : {&all.before, &all.after, &world.starts}) scale(*states, world);
  world.seen_low = all.before.colwise().minCoeff().cwiseMin(all.after.colwise().minCoeff());
  world.seen_high = all.before.colwise().maxCoeff().cwiseMax(all.after.colwise().maxCoeff());

  const Samples samples = thinned(all, random);
  world.visited = samples.before;
  Matrix variables(samples.before.rows(), world.inputs + world.width);
  Matrix known(samples.before.rows(), world.width);
  for (Eigen::Index row = 0; row < known.rows(); ++row) {
    const TrialStep& step = *samples.steps[row];
    variables.row(row) << samples.before.row(row), row_of(coder.code(control_of(step, options)));
    known.row(row) = row_of(coder.code(step.known_control));
  }
  for (const auto& part : known.colwise()) world.known.push_back(fit_known(samples.before, part));
  const std::vector<Eigen::Index> going = rows_where(samples, Outcome::kWentOn);
  for (Move& move : world.moves)
    fit_move(move, variables(going, Eigen::all), samples.after(going, Eigen::all), world);
  fit_rewards(world, samples, variables);
  return world;
}

}  // namespace regait
