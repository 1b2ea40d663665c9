// The default method's search for a plant that moves in small steps: which network to run next.
#include <algorithm>
#include <numeric>
#include <ranges>

#include "hybrid/network_search.hpp"
#include "hybrid/policy_search.hpp"
#include "hybrid/rule.hpp"
#include "regait/core/statistics.hpp"

namespace regait {
namespace {

/// The share of random controls in the trial that finds out what the control does.
constexpr double kDither = 0.3;

/// Older networks are not weighed again, unless they were validated.
constexpr std::size_t kWeighedNetworks = 8;
constexpr std::size_t kWeighedTrials = 8;

constexpr double kSayOfOthers = 0.5;  ///< in trials
constexpr double kGrowthBetweenSearches = 1.25;

/// The base controller, the probe and three networks.
constexpr std::size_t kFailingNetworkValidationStart = 5;

/// Every step earned the same, and that was no cost: no controller could do better.
bool flawless(std::span<const Trial> trials) {
  const double usual = trials.front().steps.front().reward;
  return usual >= 0 && std::ranges::all_of(trials, [&](const Trial& trial) {
           return trial.ending != Ending::kTerminated &&
                  std::ranges::all_of(trial.steps,
                                      [&](const TrialStep& step) { return step.reward == usual; });
         });
}

class NetworkSearch final : public PolicySearch {
 public:
  explicit NetworkSearch(LearnerOptions options) : options_(std::move(options)) {}

  /// A network that did well runs on until there is much more to learn from, which saves time.
  [[nodiscard]] std::optional<std::size_t> find_repeat(std::span<const Trial> trials,
                                                       const TrialHistory& history) const override {
    if (!history.last_candidate_index) return std::nullopt;
    const Trial& last = trials[history.last_trial_index];
    if (flawless({&last, 1})) return history.last_candidate_index;
    const auto reached_goal = [&](const Trial& trial) {
      return trial.ending == Ending::kTerminated && !failed(trial, options_);
    };
    const bool fell_short = failed(last, options_) ||
                            (!reached_goal(last) && std::ranges::any_of(trials, reached_goal));
    const bool due = static_cast<double>(trials.size()) >=
                     kGrowthBetweenSearches * static_cast<double>(history.last_search_index);
    return fell_short || due ? std::nullopt : history.last_candidate_index;
  }

  Policy propose_policy(std::span<const Trial> trials, const TrialHistory& history) override {
    Policy policy = known_only(options_);
    if (flawless(trials)) return policy;
    if (std::ranges::all_of(trials, known_acted_alone)) {
      policy.table = make_probe(trials);
      return policy;
    }
    const World& model = fit_world(trials);
    const bool has_candidates = !history.candidates.empty();
    if (has_candidates)
      policy = history.candidates[select_best(trials, history, find_ranked(history))].policy;
    Random random(options_.seed, Stream::kLearner, trials.size());
    const NetworkTable start =
        has_candidates ? reframe_network(policy, model) : idle_network(model);
    if (auto found = better_network(model, start, has_candidates, random)) policy.table = *found;
    return policy;
  }

  /// Any network, even one that failed, may be the start of the next search.
  [[nodiscard]] bool needs_candidate(const Trial& /*trial*/,
                                     const TrialHistory& /*history*/) const override {
    return true;
  }

  /// The first network comes from a model that has seen none of the states that it leads to. One
  /// that reaches a goal, or earns all there is, needs no better model.
  [[nodiscard]] bool is_preliminary(const Trial& trial,
                                    const TrialHistory& history) const override {
    return history.candidates.empty() && trial.ending == Ending::kTruncated &&
           !flawless({&trial, 1});
  }

  [[nodiscard]] std::size_t get_failing_validation_start() const override {
    return kFailingNetworkValidationStart;
  }

  /// Returns depend on the start, so they are not compared directly. Each network gets the world's
  /// prediction over all starts, plus by how much its real trials beat their own predictions.
  std::size_t select_best(std::span<const Trial> trials, const TrialHistory& history,
                          std::span<const std::size_t> candidate_indices) override {
    if (candidate_indices.size() == 1) return candidate_indices.front();
    const World& model = fit_world(trials);
    std::vector<Ranking> rankings;
    for (const std::size_t index : candidate_indices)
      rankings.push_back(rank_candidate(index, history, model));
    const Spread typical = spread_of(
        rankings, [](const Ranking& each) { return each.residual_sum / each.trial_count; });
    const auto estimate_return = [&](const Ranking& each) {
      // A network's residual is shrunk toward the others', and one lucky trial earns nothing.
      return each.predicted_return + std::min((each.residual_sum + kSayOfOthers * typical.median) /
                                                  (each.trial_count + kSayOfOthers),
                                              std::max(0.0, typical.lower_quartile));
    };
    // The latest, among equals.
    return std::ranges::max(rankings | std::views::reverse, {}, estimate_return).candidate_index;
  }

 private:
  struct Ranking {
    std::size_t candidate_index = 0;
    double predicted_return = 0;  ///< over all starts
    double residual_sum = 0;      ///< of its latest real returns, less their predictions
    double trial_count = 0;
  };

  static NetworkTable reframe_network(const Policy& policy, const World& model) {
    return reframed(std::get<NetworkTable>(policy.table), model);
  }

  /// The indices of the candidates that ran last, and of those that were validated.
  static std::vector<std::size_t> find_ranked(const TrialHistory& history) {
    std::vector<std::size_t> indices(history.candidates.size());
    std::ranges::iota(indices, std::size_t{0});
    std::ranges::sort(indices, {}, [&](std::size_t index) {
      return history.candidates[index].trial_indices.back();
    });
    const auto recent = indices.end() - std::min<long>(std::ssize(indices), kWeighedNetworks);
    indices.erase(std::remove_if(indices.begin(), recent,
                                 [&](std::size_t index) {
                                   return !history.candidates[index].validated_index;
                                 }),
                  recent);
    return indices;
  }

  [[nodiscard]] Ranking rank_candidate(std::size_t candidate_index, const TrialHistory& history,
                                       const World& model) const {
    const CandidatePolicy& candidate = history.candidates[candidate_index];
    const NetworkTable table = reframe_network(candidate.policy, model);
    Ranking ranking{candidate_index, predicted_return(model, table, {}, options_.seed)};
    const std::span indices(candidate.trial_indices);
    for (const std::size_t index : indices.last(std::min(indices.size(), kWeighedTrials))) {
      ranking.residual_sum +=
          history.records[index].total_reward -
          predicted_return(model, table, static_cast<int>(index), options_.seed);
      ++ranking.trial_count;
    }
    return ranking;
  }

  [[nodiscard]] NetworkTable make_probe(std::span<const Trial> trials) const {
    NetworkTable probe = idle_network(frame_of(trials, options_));
    // Where the plant stands still, one draw settles the whole trial, so the fraction grows until
    // one moves it.
    const auto still = std::ranges::count_if(trials, [](const Trial& trial) {
      return trial.steps.front().observation == trial.steps.back().observation;
    });
    probe.dither = 1 - (1 - kDither) / static_cast<double>(1 + 5 * still);
    return probe;
  }

  const World& fit_world(std::span<const Trial> trials) {
    if (!world_ || world_trial_count_ != trials.size()) {
      Random random(options_.seed, Stream::kPlanner, trials.size());
      world_ = world_of(trials, options_, random);
      world_trial_count_ = trials.size();
    }
    return *world_;
  }

  LearnerOptions options_;
  std::optional<World> world_;  ///< cached
  std::size_t world_trial_count_ = 0;
};

}  // namespace

std::unique_ptr<PolicySearch> make_network_search(const LearnerOptions& options) {
  return std::make_unique<NetworkSearch>(options);
}

}  // namespace regait
