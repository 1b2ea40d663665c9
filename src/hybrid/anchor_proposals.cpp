// The default method's search for a plant that moves in leaps: which anchor table to run next.
#include <algorithm>
#include <cmath>
#include <ranges>

#include "hybrid/linear_correction.hpp"
#include "hybrid/policy_search.hpp"
#include "hybrid/rule.hpp"
#include "regait/core/statistics.hpp"

namespace regait {
namespace {

// Failures in a row make the next plan more hopeful about the unknown. A success shows that what is
// known will do, and takes back most of that hope.
constexpr double kFirstCaution = 0.66;
constexpr double kLastCaution = 0.16;
constexpr double kFailuresToHalveCaution = 12;
constexpr double kCautionFromASuccess = 0.6;

// Short trials teach the model too little, so a run of them gives way to linear corrections.
constexpr std::size_t kFailuresBeforeCorrections = 7;
constexpr double kShortTrialSteps = 25;
constexpr double kCorrectionChance = 0.9;

// Where even the first steps fail, no steady gait is in reach yet, and plans keep a larger share.
constexpr double kOpeningSteps = 4;
constexpr double kOpeningCorrectionChance = 0.5;

/// After a failure, a proven policy is tried again if it is at least this likely to succeed.
constexpr double kLeastRetryChance = 0.3;

/// Most runs have found a policy that succeeds by then.
constexpr std::size_t kFailingAnchorValidationStart = 20;

bool succeeded(const Trial& trial, const LearnerOptions& options) {
  return trial.ending != Ending::kAbandoned && !failed(trial, options);
}

/// The lengths of the trials since the last success.
std::vector<double> latest_failures(std::span<const Trial> trials, const LearnerOptions& options) {
  std::vector<double> lengths;
  for (const Trial& trial : trials) {
    if (failed(trial, options)) lengths.push_back(static_cast<double>(trial.steps.size()));
    if (succeeded(trial, options)) lengths.clear();
  }
  return lengths;
}

Attitude exploring_attitude(std::span<const Trial> trials, const LearnerOptions& options) {
  const auto failures = static_cast<double>(latest_failures(trials, options).size());
  const double decay = 1 / (1 + failures / kFailuresToHalveCaution);
  double caution = std::lerp(kLastCaution, kFirstCaution, decay);
  if (std::ranges::any_of(trials, [&](const Trial& trial) { return succeeded(trial, options); }))
    caution = std::lerp(caution, 1.0, kCautionFromASuccess * decay);
  return {.boldness = failures / (failures + 1), .caution = caution};
}

double correction_chance(std::span<const Trial> trials, const LearnerOptions& options) {
  const std::vector<double> failures = latest_failures(trials, options);
  const double steps = spread_of(failures).median;
  if (failures.size() < kFailuresBeforeCorrections || steps >= kShortTrialSteps) return 0;
  return steps <= kOpeningSteps ? kOpeningCorrectionChance : kCorrectionChance;
}

std::vector<std::vector<double>> rows_of(const Matrix& matrix) {
  std::vector<std::vector<double>> rows;
  for (const auto& row : matrix.rowwise()) rows.emplace_back(row.begin(), row.end());
  return rows;
}

Policy plan_policy(std::span<const Trial> trials, const LearnerOptions& options) {
  Random random(options.seed, Stream::kPlanner, trials.size());
  const Experience experience = experience_of(trials, options, random);
  const Planner planner(experience, exploring_attitude(trials, options), random);
  const bool correct = random.chance(correction_chance(trials, options));
  const Matrix advantages =
      correct ? linear_correction(experience, planner, random) : planner.advantages();
  return {options.inputs, options.actions,
          AnchorTable{experience.input_scales, rows_of(planner.anchors()), rows_of(advantages)}};
}

/// The fraction of its trials that succeeded, as if it had failed once more, so that a long record
/// beats a lucky one. Consecutive failures suggest that the plant has changed: each after the first
/// halves the result.
double compute_reliability(const CandidatePolicy& candidate, const TrialHistory& history) {
  int success_count = 0;
  int consecutive_failure_count = 0;
  for (const std::size_t index : candidate.trial_indices) {
    const bool has_failed = history.records[index].failed;
    success_count += has_failed ? 0 : 1;
    consecutive_failure_count = has_failed ? consecutive_failure_count + 1 : 0;
  }
  return std::ldexp(success_count / (static_cast<double>(candidate.trial_indices.size()) + 1),
                    -std::max(0, consecutive_failure_count - 1));
}

bool has_any_failure(const TrialHistory& history) {
  return std::ranges::any_of(history.records, &TrialRecord::failed);
}

class AnchorSearch final : public PolicySearch {
 public:
  explicit AnchorSearch(LearnerOptions options) : options_(std::move(options)) {}

  /// Where trials can fail, a policy that succeeds runs again: a new plan would risk a new fall.
  [[nodiscard]] std::optional<std::size_t> find_repeat(std::span<const Trial> /*trials*/,
                                                       const TrialHistory& history) const override {
    if (history.candidates.empty() || !has_any_failure(history)) return std::nullopt;
    if (!history.records[history.last_trial_index].failed) return history.last_candidate_index;
    const auto get_reliability = [&](std::size_t index) {
      return compute_reliability(history.candidates[index], history);
    };
    // The latest, among equals.
    const std::size_t best = std::ranges::max(
        std::views::iota(std::size_t{0}, history.candidates.size()) | std::views::reverse, {},
        get_reliability);
    Random random(options_.seed, Stream::kLearner, history.last_trial_index);
    const double reliability = get_reliability(best);
    if (reliability > kLeastRetryChance && random.chance(reliability)) return best;
    return std::nullopt;
  }

  Policy propose_policy(std::span<const Trial> trials, const TrialHistory& /*history*/) override {
    return plan_policy(trials, options_);
  }

  [[nodiscard]] bool needs_candidate(const Trial& trial,
                                     const TrialHistory& history) const override {
    return !failed(trial, options_) && (has_any_failure(history) || !known_acted_alone(trial));
  }

  [[nodiscard]] std::size_t get_failing_validation_start() const override {
    return kFailingAnchorValidationStart;
  }

  /// The most reliable. Where none has failed, or none has succeeded, the highest mean return.
  std::size_t select_best(std::span<const Trial> /*trials*/, const TrialHistory& history,
                          std::span<const std::size_t> candidate_indices) override {
    const bool can_fail = has_any_failure(history);
    return std::ranges::max(candidate_indices | std::views::reverse, {}, [&](std::size_t index) {
      const CandidatePolicy& candidate = history.candidates[index];
      const Spread returns = spread_of(candidate.trial_indices, [&](std::size_t trial_index) {
        return history.records[trial_index].total_reward;
      });
      return std::pair(can_fail ? compute_reliability(candidate, history) : 0, returns.mean);
    });
  }

 private:
  LearnerOptions options_;
};

}  // namespace

std::unique_ptr<PolicySearch> make_anchor_search(const LearnerOptions& options) {
  return std::make_unique<AnchorSearch>(options);
}

}  // namespace regait
