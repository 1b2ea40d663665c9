#include "reflex/senses.hpp"

#include "hybrid/gaussian_process.hpp"
#include "reflex/alternatives.hpp"

namespace regait {
namespace {

constexpr double kStalledHeadway = 0.2;
constexpr double kSenseVariance = 1;
constexpr int kSenseNewtonSteps = 12;

void fit_usual_cues(std::span<const PracticeWalk> walks, ReflexLoops& loops) {
  std::vector<Matrix> level(loops.size(), Matrix(0, REGAIT_CUES));
  for (const PracticeWalk& walk : walks) {
    for (const auto& [seen, uneven, headway_share, fell] : walk) {
      if (!uneven && !fell) append_row(level[seen.loop], Row::Map(seen.cues.data(), REGAIT_CUES));
    }
  }
  for (std::size_t loop = 0; loop < loops.size(); ++loop) {
    const Row mean = level[loop].colwise().sum() / std::max<Eigen::Index>(1, level[loop].rows());
    loops[loop].usual_cues.assign(mean.begin(), mean.end());
  }
}

std::vector<double> weights_for(const Matrix& terms, const std::vector<double>& labels) {
  if (labels.empty()) return std::vector<double>(REGAIT_TERMS);
  const Row scales = deviations_of(terms);
  const Vector weights =
      logistic_regression(terms.array().rowwise() / scales.array(), row_of(labels).transpose(),
                          Vector::Ones(terms.rows()), 0, kSenseVariance, kSenseNewtonSteps)
          .mean.cwiseQuotient(scales.transpose());
  return {weights.begin(), weights.end()};
}

}  // namespace

Observer::Observer(const ReflexLoops& loops) : loops_(loops) {
  const regait_imu level{};
  regait_senses_zero(&senses_, &level);
}

std::array<double, REGAIT_TERMS> Observer::terms(const CycleCues& cycle) {
  std::array<double, REGAIT_TERMS> terms{};
  regait_senses_terms(&senses_, cycle.cues.data(), loops_[cycle.loop].usual_cues.data(),
                      terms.data());
  return terms;
}

Observation Observer::observe(const CycleCues& cycle) {
  const ReflexLoop& loop = loops_[cycle.loop];
  Observation observation(REGAIT_SENSES);
  regait_senses_observe(&senses_, terms(cycle).data(),
                        (cycle.changed ? loop.changed_weights : loop.steady_weights).data(),
                        cycle.heading_deg, observation.data());
  return observation;
}

void fit_senses(std::span<const PracticeWalk> walks, ReflexLoops& loops) {
  fit_usual_cues(walks, loops);
  // A family shares its weights: one set for steady cycles, and one for changed.
  const auto set_of = [](std::size_t loop, bool changed) {
    return loop / kSteerings * 2 + (changed ? 1 : 0);
  };
  std::vector<std::vector<double>> terms(set_of(loops.size(), false));
  std::vector<std::vector<double>> unevens(terms.size());
  std::vector<std::vector<double>> stalls(terms.size());
  for (const PracticeWalk& walk : walks) {
    Observer observer(loops);
    int cycles = 0;
    for (const auto& [seen, uneven, headway_share, fell] : walk) {
      const std::size_t set = set_of(seen.loop, seen.changed);
      const auto own = observer.terms(seen);
      if (++cycles <= REGAIT_SETTLING_CYCLES || fell) continue;
      std::ranges::copy(own, std::back_inserter(terms[set]));
      unevens[set].push_back(uneven ? 1 : 0);
      stalls[set].push_back(uneven && headway_share < kStalledHeadway ? 1 : 0);
    }
  }
  std::vector<std::vector<double>> weights;
  for (std::size_t set = 0; set < terms.size(); ++set) {
    const Matrix rows =
        Matrix::Map(terms[set].data(), REGAIT_TERMS, std::ssize(stalls[set])).transpose();
    weights.push_back(weights_for(rows, unevens[set]));
    std::ranges::copy(weights_for(rows, stalls[set]), std::back_inserter(weights.back()));
  }
  for (std::size_t loop = 0; loop < loops.size(); ++loop) {
    loops[loop].steady_weights = weights[set_of(loop, false)];
    loops[loop].changed_weights = weights[set_of(loop, true)];
  }
}

}  // namespace regait
