// The default method. A PolicySearch proposes policies. One that looks better than the base
// controller is run again, frozen, in turn with that controller, until the trials decide.
#include <algorithm>
#include <ranges>
#include <set>

#include "hybrid/policy_comparison.hpp"
#include "hybrid/policy_search.hpp"
#include "hybrid/rule.hpp"

namespace regait {
namespace {

/// A candidate's first trials have new seeds, so that it is judged on starts it was not fitted to.
constexpr std::size_t kNewSeedTrials = 2;

/// A policy that fails is validated only if it earned more than this many trials before it.
constexpr std::size_t kOutperformedTrials = 3;

/// A candidate that fails more often is validated only while no better one has been.
constexpr double kMaxFailureFraction = 0.3;

/// The base controller's few trials may all have had easy starts. Until a policy is validated, it
/// gets up to this many, or this fraction of all trials, on the seeds of policies that look worse.
constexpr std::size_t kInitialBaseTrials = 3;
constexpr double kMaxBaseFraction = 0.25;

struct ScheduledTrial {
  TrialPurpose purpose = TrialPurpose::kSearch;
  std::size_t seed_index = 0;
};

/// The p-value must fall as trials are added, or the search gets them back.
bool is_worth_validating(const PolicyComparison& comparison) {
  const std::size_t count = std::min(comparison.candidate_count, comparison.base_count);
  if (count < 2) return comparison.paired_gain.value_or(comparison.gain) > 0;
  if (count <= kInitialBaseTrials && comparison.paired_gain > 0.0) return true;
  return comparison.p_value < 1 / static_cast<double>(count);
}

class DefaultRule final : public LearningRule {
 public:
  explicit DefaultRule(LearnerOptions options)
      : options_(std::move(options)), base_policy_(known_only(options_)) {}

  const Policy& next_policy(std::span<const Trial> trials) override {
    record_new_trials(trials);
    const TrialPurpose purpose = schedule_.back().purpose;
    if (purpose == TrialPurpose::kValidatePolicy)
      return history_.candidates[*history_.last_candidate_index].policy;
    if (purpose == TrialPurpose::kCompareBase || !has_base_trial()) return base_policy_;
    if (repeat_index_) return history_.candidates[*repeat_index_].policy;
    return get_proposal(trials);
  }

  Policy kept_policy(std::span<const Trial> trials) override {
    record_new_trials(trials);
    const std::vector<std::size_t> indices = find_validated(trials);
    if (indices.empty()) return base_policy_;
    return history_.candidates[search_->select_best(trials, history_, indices)].policy;
  }

  bool has_beaten_known(std::span<const Trial> trials) override {
    record_new_trials(trials);
    return !find_validated(trials).empty();
  }

  TrialPlan get_trial_plan(std::span<const Trial> trials, std::size_t index,
                           std::uint64_t learner_seed) override {
    record_new_trials(trials);
    const auto [purpose, seed_index] = schedule_[index];
    return {purpose, run_seed(learner_seed, static_cast<int>(seed_index))};
  }

  void reset_validation(std::span<const Trial> trials) override {
    record_new_trials(trials);
    first_valid_index_ = trials.size();
    failing_candidate_index_.reset();
    failing_validation_index_ = 0;
    schedule_.back() = schedule_trial(trials);
  }

 private:
  [[nodiscard]] bool has_base_trial() const {
    return !history_.base_indices.empty() && history_.base_indices.back() >= first_valid_index_;
  }

  [[nodiscard]] PolicyComparison compare(std::size_t candidate_index,
                                         std::span<const Trial> trials) const {
    return compare_with_base(history_.candidates[candidate_index], history_, trials,
                             first_valid_index_);
  }

  [[nodiscard]] std::vector<std::size_t> find_validated(std::span<const Trial> trials) const {
    std::vector<std::size_t> indices;
    for (std::size_t index = 0; index < history_.candidates.size(); ++index) {
      if (history_.candidates[index].trial_indices.size() > 1 &&
          compare(index, trials).is_validated)
        indices.push_back(index);
    }
    return indices;
  }

  const Policy& get_proposal(std::span<const Trial> trials) {
    if (!proposal_) proposal_ = search_->propose_policy(trials, history_);
    return *proposal_;
  }

  void record_new_trials(std::span<const Trial> trials) {
    while (history_.records.size() < trials.size()) {
      const std::span recorded = trials.first(history_.records.size() + 1);
      if (!search_) search_ = make_policy_search(options_, trials.front());
      record_trial(recorded);
      proposal_.reset();
      repeat_index_ = search_->find_repeat(recorded, history_);
      schedule_.push_back(schedule_trial(recorded));
    }
  }

  /// Adds the last of `trials` to the history. It may be a log that ignored the schedule.
  void record_trial(std::span<const Trial> trials) {
    const std::size_t index = trials.size() - 1;
    const Trial& trial = trials.back();
    const TrialRecord record{total_reward(trial), failed(trial, options_),
                             schedule_.back().seed_index};
    if (trial.ending == Ending::kAbandoned) return history_.records.push_back(record);

    const bool is_base = known_acted_alone(trial);
    if (!is_base || schedule_.back().purpose != TrialPurpose::kCompareBase) {
      history_.last_candidate_index = identify_candidate(trials);
      history_.last_trial_index = index;
      if (const auto candidate_index = history_.last_candidate_index) {
        CandidatePolicy& candidate = history_.candidates[*candidate_index];
        if (candidate.tried_count == 0 && !candidate.trial_indices.empty())
          candidate.tried_count = ++tried_count_;
        candidate.trial_indices.push_back(index);
      }
    }
    history_.records.push_back(record);
    if (is_base) history_.base_indices.push_back(index);
    const auto candidate_index = history_.last_candidate_index;
    if (candidate_index && compare(*candidate_index, trials).is_validated)
      history_.candidates[*candidate_index].validated_index = index;
  }

  /// The candidate that gave every control of the last of `trials`, which is stored if it is new.
  std::optional<std::size_t> identify_candidate(std::span<const Trial> trials) {
    const std::span earlier = trials.first(trials.size() - 1);
    const Trial& trial = trials.back();
    const auto ran_trial = [&](std::size_t candidate_index) {
      return played(history_.candidates[candidate_index].policy, trial, options_);
    };
    if (schedule_.back().purpose == TrialPurpose::kValidatePolicy &&
        ran_trial(*history_.last_candidate_index))
      return history_.last_candidate_index;
    if (!has_base_trial()) return std::nullopt;
    if (repeat_index_) return ran_trial(*repeat_index_) ? repeat_index_ : std::nullopt;

    const std::size_t acted_count = known_acted_alone(trial) ? 0 : 1;
    const bool validate_failing = is_failing_validation_due(trials);
    if (!validate_failing && !search_->needs_candidate(trial, history_)) {
      tried_count_ += acted_count;
      return std::nullopt;
    }
    const Policy& policy = get_proposal(earlier);
    const auto* network = std::get_if<NetworkTable>(&policy.table);
    if (policy == base_policy_ || !played(policy, trial, options_)) return std::nullopt;
    if (network != nullptr && network->dither > 0) {
      if (acted_count > 0) history_.probe_indices.push_back(earlier.size());
      return std::nullopt;
    }
    history_.last_search_index = earlier.size();
    auto& candidates = history_.candidates;
    const auto index = static_cast<std::size_t>(
        std::ranges::find(candidates, policy, &CandidatePolicy::policy) - candidates.begin());
    if (index == candidates.size()) {
      const bool is_eligible = acted_count > 0 && !search_->is_preliminary(trial, history_);
      candidates.push_back({policy, is_eligible ? ++tried_count_ : 0});
    }
    if (validate_failing)
      std::tie(failing_candidate_index_, failing_validation_index_) =
          std::pair(index, earlier.size());
    return index;
  }

  /// Where every policy fails, one that fails later is still a gain. It is validated if its trial
  /// is the best of the latest few, at most once for each doubling of the trial count.
  [[nodiscard]] bool is_failing_validation_due(std::span<const Trial> trials) const {
    const std::size_t start =
        std::max(search_->get_failing_validation_start(), 2 * failing_validation_index_);
    if (trials.size() < start || !failed(trials.back(), options_)) return false;
    const double total = total_reward(trials.back());
    return std::ranges::all_of(
        history_.records | std::views::reverse | std::views::take(kOutperformedTrials),
        [&](const TrialRecord& record) { return record.failed && record.total_reward < total; });
  }

  /// The seed of the first of `source_indices` that none of `target_indices` has had, or a new one.
  [[nodiscard]] std::size_t find_unpaired_seed(
      const std::vector<std::size_t>& source_indices,
      const std::vector<std::size_t>& target_indices) const {
    std::set<std::size_t> used;
    for (const std::size_t index : target_indices) used.insert(history_.records[index].seed_index);
    for (const std::size_t index : source_indices) {
      const std::size_t seed_index = history_.records[index].seed_index;
      if (index >= first_valid_index_ && !used.contains(seed_index)) return seed_index;
    }
    return history_.records.size();
  }

  [[nodiscard]] ScheduledTrial schedule_trial(std::span<const Trial> trials) const {
    const ScheduledTrial search{TrialPurpose::kSearch, trials.size()};
    if (!has_base_trial() || !history_.last_candidate_index) return search;
    const std::size_t candidate_index = *history_.last_candidate_index;
    const std::vector<std::size_t>& own = history_.candidates[candidate_index].trial_indices;
    const std::vector<std::size_t>& base = history_.base_indices;
    const PolicyComparison comparison = compare(candidate_index, trials);
    if (comparison.is_validated || history_.candidates[candidate_index].tried_count == 0 ||
        std::ranges::includes(base, own) ||
        (comparison.candidate_failure_fraction > kMaxFailureFraction &&
         candidate_index != failing_candidate_index_))
      return search;

    const ScheduledTrial run_base{TrialPurpose::kCompareBase, find_unpaired_seed(own, base)};
    if (is_worth_validating(comparison)) {
      if (comparison.candidate_count >= comparison.min_candidate_count &&
          comparison.base_count < comparison.candidate_count)
        return run_base;
      return {TrialPurpose::kValidatePolicy, comparison.candidate_count < kNewSeedTrials
                                                 ? search.seed_index
                                                 : find_unpaired_seed(base, own)};
    }
    const bool has_few_base_trials = comparison.base_count < kInitialBaseTrials ||
                                     static_cast<double>(comparison.base_count) <
                                         kMaxBaseFraction * static_cast<double>(trials.size());
    return has_few_base_trials && run_base.seed_index != search.seed_index &&
                   find_validated(trials).empty()
               ? run_base
               : search;
  }

  LearnerOptions options_;
  Policy base_policy_;
  std::unique_ptr<PolicySearch> search_;  ///< chosen from the first trial
  TrialHistory history_;
  std::vector<ScheduledTrial> schedule_{1};  ///< for each recorded trial, and the next
  std::size_t tried_count_ = 0;              ///< proposals that could have been validated
  std::size_t first_valid_index_ = 0;        ///< earlier trials are no evidence for a policy
  std::optional<std::size_t> failing_candidate_index_;  ///< is validated although it fails
  std::size_t failing_validation_index_ = 0;            ///< of its first trial
  // For the next trial, if it is the search's.
  std::optional<std::size_t> repeat_index_;
  std::optional<Policy> proposal_;  ///< computed when first needed
};

}  // namespace

std::unique_ptr<LearningRule> default_rule(const LearnerOptions& options) {
  return std::make_unique<DefaultRule>(options);
}

}  // namespace regait
