// The four systems of Yamada et al., which share one CMAC and one Sarsa module.
#include <algorithm>
#include <cmath>

#include "hybrid/rule.hpp"
#include "hybrid/tile_values.hpp"
#include "regait/core/statistics.hpp"

namespace regait {
namespace {

constexpr double kActionRate = 0.4;     // alpha_c
constexpr double kSelectionRate = 0.2;  // alpha_s
constexpr double kTraceDecay = 0.3;     // lambda
constexpr double kDiscount = 0.9;       // gamma

/// A trace this faint no longer changes a weight in double precision.
constexpr double kFaintestTrace = 1e-17;

/// The paper gives no rule for its HME baseline; this is the experts' assumed error.
constexpr double kExpertSpread = 0.3;

class PaperRule final : public LearningRule {
 public:
  explicit PaperRule(const LearnerOptions& options)
      : options_(options),
        actions_(static_cast<int>(options.actions.size())),
        known_(actions_),
        learner_(actions_ + 1),
        known_value_(actions_ + 2),
        table_{options.paper.ranges, std::vector<double>(actions_ + 3), {}} {
    if (is(LearningMethod::kSarsa)) table_.untouched[learner_] = 1;  // never changed: always chosen
    if (is(LearningMethod::kHybrid) || is(LearningMethod::kTwoStep)) {
      table_.untouched[learner_] = options.paper.initial_selection_weight;
    }
  }

  void begin(int index) override {
    trial_ = index;
    random_ = Random(options_.seed, Stream::kLearner, 2 * index);
    traces_.clear();
  }

  void choose(std::span<const Trial> /*earlier*/, TrialStep& step) override {
    if (in_first_step(trial_)) return;
    const std::vector<double> values = values_at(table_, tiles_of(step.observation, table_.ranges));
    if (!is(LearningMethod::kHme)) {
      step.action = hybrid_choice(values, actions_, random_);
    } else if (random_.chance(gate(values))) {
      step.action = greedy(values, 0, actions_, random_);
    }
  }

  void learn(const TrialStep& step, const TrialStep& next) override {
    update(step, values_at(table_, tiles_of(next.observation, table_.ranges)), next.action);
  }

  void end(const Trial& trial) override {
    learn_last_step(trial);
    for (int sweep = 1; in_first_step(trial_) && sweep < options_.paper.first_step_sweeps;
         ++sweep) {
      for (std::size_t next = 1; next < trial.steps.size(); ++next) {
        learn(trial.steps[next - 1], trial.steps[next]);
      }
      learn_last_step(trial);
    }
  }

  const Policy& next_policy(std::span<const Trial> trials) override {
    next_ =
        in_first_step(static_cast<int>(trials.size())) ? known_only(options_) : kept_policy(trials);
    return next_;
  }

  /// Whether the latest trials in which the learner acted earned more than the known controller's
  /// own, by more than both standard errors.
  bool has_beaten_known(std::span<const Trial> trials) override {
    constexpr std::ptrdiff_t kComparedTrials = 5;
    std::vector<double> known_returns;
    std::vector<double> own_returns;
    for (const Trial& trial : trials) {
      if (trial.ending != Ending::kAbandoned)
        (known_acted_alone(trial) ? known_returns : own_returns).push_back(total_reward(trial));
    }
    if (known_returns.empty() || own_returns.empty()) return false;
    own_returns.erase(own_returns.begin(),
                      own_returns.end() - std::min(std::ssize(own_returns), kComparedTrials));
    const Spread own = spread_of(own_returns);
    const Spread known = spread_of(known_returns);
    return own.mean - own.standard_error >
           known.mean + known.standard_error + 1e-9 * std::abs(known.mean);
  }

  Policy kept_policy(std::span<const Trial> /*trials*/) override {
    Policy policy = known_only(options_);
    TileTable& table = policy.table.emplace<TileTable>(table_);
    table.untouched.pop_back();
    for (auto& [tile, weights] : table.tiles) weights.pop_back();
    return policy;
  }

 private:
  struct Trace {
    std::vector<double>* weights;  ///< of its tile
    int action;
    double strength;
  };

  [[nodiscard]] bool is(LearningMethod method) const { return options_.method == method; }

  [[nodiscard]] bool in_first_step(int trial) const {
    return is(LearningMethod::kTwoStep) && trial < options_.paper.first_step_trials;
  }

  /// HME's chance of choosing the learner: a softmax over the two selection columns.
  [[nodiscard]] double gate(const std::vector<double>& values) const {
    return 1 / (1 + std::exp(values[known_] - values[learner_]));
  }

  [[nodiscard]] int module_of(int action) const {
    return action == kKnownController ? known_ : learner_;
  }

  std::vector<double>& weights_of(std::uint64_t tile) {
    return table_.tiles.try_emplace(tile, table_.untouched).first->second;
  }

  void add(const Tiles& tiles, int column, double amount) {
    for (const std::uint64_t tile : tiles) weights_of(tile)[column] += amount / kTilings;
  }

  void learn_last_step(const Trial& trial) {
    if (trial.ending == Ending::kTerminated) {
      update(trial.steps.back(), std::vector<double>(table_.untouched.size()), kKnownController);
      return;
    }
    // A stream of its own, so that a replayed trial draws what the played one did.
    random_ = Random(options_.seed, Stream::kLearner, 2 * trial_ + 1);
    TrialStep next{trial.last_observation};
    choose({}, next);
    learn(trial.steps.back(), next);
  }

  /// Replacing traces (eq. 5): a tile keeps a trace only for the action last taken in it.
  void mark_traces(const Tiles& tiles, int action) {
    for (Trace& trace : traces_) trace.strength *= kTraceDecay;
    std::erase_if(traces_, [](const Trace& trace) { return trace.strength < kFaintestTrace; });
    if (action == kKnownController) return;
    for (const std::uint64_t tile : tiles) {
      std::vector<double>* weights = &weights_of(tile);
      std::erase_if(traces_, [&](const Trace& trace) { return trace.weights == weights; });
      traces_.push_back({weights, action, 1});
    }
  }

  void train_actions(double error) {
    for (const Trace& trace : traces_) {
      (*trace.weights)[trace.action] += kActionRate * error * trace.strength / kTilings;
    }
  }

  void update(const TrialStep& step, const std::vector<double>& next, int next_action) {
    const Tiles tiles = tiles_of(step.observation, table_.ranges);
    const std::vector<double> now = values_at(table_, tiles);
    mark_traces(tiles, step.action);
    if (is(LearningMethod::kHme)) {
      const double next_value = next[next_action == kKnownController ? known_value_ : next_action];
      update_experts(tiles, now, step.action, step.reward + kDiscount * next_value);
      return;
    }
    // Eq. 3, which is printed without a discount.
    double action_error = 0;
    if (step.action != kKnownController) {
      const double next_value = next[next_action == kKnownController ? known_ : next_action];
      action_error = step.reward + next_value - now[step.action];
      train_actions(action_error);
    }
    if (is(LearningMethod::kSarsa)) return;
    // Eq. 4: the selection module learns only the error that the Sarsa module did not claim.
    const int module = module_of(step.action);
    const double total_error = step.reward + kDiscount * next[module_of(next_action)] - now[module];
    add(tiles, module, kSelectionRate * (total_error - action_error));
  }

  /// Each expert is as responsible as its gate and its prediction of `target` make it likely.
  void update_experts(const Tiles& tiles, const std::vector<double>& now, int action,
                      double target) {
    const double known_error = target - now[known_value_];
    const double learner_error =
        target - (action == kKnownController
                      ? *std::max_element(now.begin(), now.begin() + actions_)
                      : now[action]);
    const double evidence = (known_error * known_error - learner_error * learner_error) /
                            (2 * kExpertSpread * kExpertSpread);
    const double responsibility = 1 / (1 + std::exp(now[known_] - now[learner_] - evidence));
    if (action == kKnownController) {
      add(tiles, known_value_, kActionRate * (1 - responsibility) * known_error);
    } else {
      train_actions(responsibility * learner_error);
    }
    const double shift = kSelectionRate * (responsibility - gate(now));
    add(tiles, learner_, shift);
    add(tiles, known_, -shift);
  }

  LearnerOptions options_;
  int actions_;
  // The columns after the actions'. The last is HME's value of the known controller.
  int known_;
  int learner_;
  int known_value_;
  TileTable table_;
  Policy next_;
  std::vector<Trace> traces_;
  int trial_ = 0;
  Random random_{0};
};

}  // namespace

std::unique_ptr<LearningRule> paper_rule(const LearnerOptions& options) {
  return std::make_unique<PaperRule>(options);
}

}  // namespace regait
