#include "hybrid/policy_comparison.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <set>

namespace regait {
namespace {

// For the first policy. The k-th gets these divided by k (Bonferroni). The second is for the
// t-tests alone, which are repeated after each trial.
constexpr double kSignificanceLevel = 0.07;
constexpr double kTTestLevel = 0.025;

/// A policy that has passed is withdrawn if later trials raise its p-value above this.
constexpr double kRetentionLevel = 0.3;

constexpr std::size_t kMinTrialCount = 2;

/// A pair that differs by less than this fraction of the largest difference is a tie.
constexpr double kTieFraction = 0.05;

/// A gain below this fraction of the base controller's return is rounding error.
constexpr double kMinRelativeGain = 1e-9;

struct SampleMoments {
  double count = 0;
  double mean = 0;
  double squared_deviation_sum = 0;

  void add_value(double value) {
    const double deviation = value - mean;
    mean += deviation / ++count;
    squared_deviation_sum += deviation * (value - mean);
  }
};

struct ReturnSample {
  SampleMoments returns;
  double failure_count = 0;
};

std::span<const std::size_t> drop_before(const std::vector<std::size_t>& indices,
                                         std::size_t first_index) {
  return {std::ranges::lower_bound(indices, first_index), indices.end()};
}

ReturnSample collect_returns(std::span<const std::size_t> indices, const TrialHistory& history) {
  ReturnSample sample;
  for (const std::size_t index : indices) {
    sample.returns.add_value(history.records[index].total_reward);
    sample.failure_count += history.records[index].failed ? 1 : 0;
  }
  return sample;
}

/// Two trials are a pair if they were planned with one seed and did start alike. Ties are left
/// out, as in a sign test: an easy start, where any policy does as well, favours neither.
SampleMoments collect_paired_gains(std::span<const std::size_t> candidate_indices,
                                   std::span<const std::size_t> base_indices,
                                   const TrialHistory& history, std::span<const Trial> trials) {
  std::map<std::size_t, std::size_t> base_index_by_seed;
  for (const std::size_t index : base_indices)
    base_index_by_seed.emplace(history.records[index].seed_index, index);
  std::vector<double> differences;
  double largest_difference = 0;
  for (const std::size_t index : candidate_indices) {
    const auto base = base_index_by_seed.extract(history.records[index].seed_index);
    if (!base || trials[index].steps[0].observation != trials[base.mapped()].steps[0].observation)
      continue;
    differences.push_back(history.records[index].total_reward -
                          history.records[base.mapped()].total_reward);
    largest_difference = std::max(largest_difference, std::abs(differences.back()));
  }
  SampleMoments gains;
  for (const double difference : differences) {
    if (std::abs(difference) >= kTieFraction * largest_difference) gains.add_value(difference);
  }
  return gains;
}

/// Whether returns may have only two levels: some trial terminated, or two returns are equal.
bool may_be_pass_or_fail(std::span<const std::size_t> candidate_indices,
                         std::span<const std::size_t> base_indices, const TrialHistory& history,
                         std::span<const Trial> trials) {
  const auto has_equal_returns = [&](std::span<const std::size_t> indices) {
    std::set<double> returns;
    for (const std::size_t index : indices) returns.insert(history.records[index].total_reward);
    return returns.size() < indices.size();
  };
  return std::ranges::contains(trials, Ending::kTerminated, &Trial::ending) ||
         has_equal_returns(candidate_indices) || has_equal_returns(base_indices);
}

/// A t-test takes a few equal returns for certainty. On a pass-or-fail task, though, two equally
/// good policies give all passes against all failures with up to this probability.
double compute_separation_probability(double candidate_count, double base_count) {
  const double pass_fraction = candidate_count / (candidate_count + base_count);
  return std::pow(pass_fraction, candidate_count) * std::pow(1 - pass_fraction, base_count);
}

double compute_t_test_p_value(double gain, double variance_of_gain, double degrees_of_freedom) {
  if (variance_of_gain <= 0) return gain > 0 ? 0 : 1;
  return compute_t_tail_probability(gain / std::sqrt(variance_of_gain),
                                    static_cast<std::size_t>(degrees_of_freedom));
}

double compute_unpaired_p_value(const SampleMoments& candidate, const SampleMoments& base) {
  const double degrees_of_freedom = candidate.count + base.count - 2;
  if (degrees_of_freedom < 1) return 1;
  const double variance =
      (candidate.squared_deviation_sum + base.squared_deviation_sum) / degrees_of_freedom;
  return compute_t_test_p_value(candidate.mean - base.mean,
                                variance * (1 / candidate.count + 1 / base.count),
                                degrees_of_freedom);
}

double compute_paired_p_value(const SampleMoments& gains) {
  if (gains.count < 2) return 1;
  const double variance = gains.squared_deviation_sum / (gains.count - 1);
  return compute_t_test_p_value(gains.mean, variance / gains.count, gains.count - 1);
}

bool has_common_seed(std::span<const std::size_t> candidate_indices,
                     std::span<const std::size_t> base_indices, const TrialHistory& history) {
  const auto get_seed_index = [&](std::size_t index) { return history.records[index].seed_index; };
  return std::ranges::find_first_of(candidate_indices, base_indices, {}, get_seed_index,
                                    get_seed_index) != candidate_indices.end();
}

/// A few trials can miss a rare failure, so the mean includes one more: the worst that any policy
/// has had on this plant.
double compute_pessimistic_mean(SampleMoments returns, std::span<const TrialRecord> records) {
  double worst_return = returns.mean;
  for (const TrialRecord& record : records) {
    if (record.failed) worst_return = std::min(worst_return, record.total_reward);
  }
  returns.add_value(worst_return);
  return returns.mean;
}

}  // namespace

// Abramowitz and Stegun, 26.7.3 and 26.7.4.
double compute_t_tail_probability(double t, std::size_t degrees_of_freedom) {
  const double angle = std::atan(t / std::sqrt(static_cast<double>(degrees_of_freedom)));
  const double cosine = std::cos(angle);
  const bool is_odd = degrees_of_freedom % 2 == 1;
  double sum = 0;
  double term = is_odd ? cosine : 1;
  for (std::size_t power = is_odd ? 1 : 0; power + 2 <= degrees_of_freedom; power += 2) {
    sum += term;
    term *= cosine * cosine * static_cast<double>(power + 1) / static_cast<double>(power + 2);
  }
  const double series = std::sin(angle) * sum;
  return (1 - (is_odd ? 2 / std::numbers::pi * (angle + series) : series)) / 2;
}

PolicyComparison compare_with_base(const CandidatePolicy& candidate, const TrialHistory& history,
                                   std::span<const Trial> trials, std::size_t first_index) {
  const auto candidate_indices = drop_before(candidate.trial_indices, first_index);
  const auto base_indices = drop_before(history.base_indices, first_index);
  PolicyComparison comparison{candidate_indices.size(), base_indices.size()};
  if (candidate_indices.empty() || base_indices.empty()) return comparison;

  const ReturnSample own = collect_returns(candidate_indices, history);
  const ReturnSample base = collect_returns(base_indices, history);
  const SampleMoments gains =
      collect_paired_gains(candidate_indices, base_indices, history, trials);
  comparison.candidate_failure_fraction = own.failure_count / own.returns.count;
  comparison.gain = own.returns.mean - base.returns.mean;
  if (gains.count > 0) comparison.paired_gain = gains.mean;
  const bool is_pass_or_fail =
      may_be_pass_or_fail(candidate_indices, base_indices, history, trials);
  if (!is_pass_or_fail) comparison.min_candidate_count = kMinTrialCount;
  const double min_gain = kMinRelativeGain * std::abs(base.returns.mean);
  if (comparison.candidate_failure_fraction > base.failure_count / base.returns.count ||
      comparison.gain <= min_gain)
    return comparison;

  const auto bound_p_value = [&](double p_value, double candidate_count, double base_count) {
    return std::max(p_value, compute_separation_probability(candidate_count, base_count) /
                                 (is_pass_or_fail ? 1 : 2));
  };
  const double unpaired = compute_unpaired_p_value(own.returns, base.returns);
  const double paired = compute_paired_p_value(gains);
  comparison.p_value =
      std::min(bound_p_value(unpaired, own.returns.count, base.returns.count),
               gains.count < 2 ? 1 : bound_p_value(paired, gains.count, gains.count));
  if (candidate.tried_count == 0) return comparison;

  // A probe is mostly the base controller's, so it may corroborate a p-value, but not replace it.
  SampleMoments base_and_probes = base.returns;
  for (const std::size_t index : drop_before(history.probe_indices, first_index))
    base_and_probes.add_value(history.records[index].total_reward);
  const double t_test_p_value =
      std::min({unpaired, paired, compute_unpaired_p_value(own.returns, base_and_probes)});
  const auto tried_count = static_cast<double>(candidate.tried_count);
  const bool is_significant = candidate.validated_index >= first_index
                                  ? comparison.p_value <= kRetentionLevel
                                  : comparison.p_value <= kSignificanceLevel / tried_count &&
                                        t_test_p_value <= kTTestLevel / tried_count;
  comparison.is_validated =
      is_significant && comparison.candidate_count >= comparison.min_candidate_count &&
      comparison.base_count >= kMinTrialCount &&
      has_common_seed(candidate_indices, base_indices, history) &&
      comparison.paired_gain.value_or(comparison.gain) > min_gain &&
      compute_pessimistic_mean(own.returns, std::span(history.records).subspan(first_index)) >
          base.returns.mean;
  return comparison;
}

}  // namespace regait
