#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "regait/biped/course.hpp"
#include "regait/core/statistics.hpp"
#include "regait/tasks/reproduce.hpp"

namespace regait {

/// A run that is not solved by then counts as this many trials.
inline constexpr int kPaperTrialLimit = 3000;
inline constexpr int kDefaultTrialLimit = 100;

inline int get_trial_limit(LearningMethod method) {
  return method == LearningMethod::kBest ? kDefaultTrialLimit : kPaperTrialLimit;
}

/// One learner on the paper's slope, under the paper's reward and rule for success.
struct BipedStudy {
  enum class Part { kFigure4, kFigure6, kTwoStepGain };

  Part part = Part::kFigure4;
  std::string name;
  LearnerOptions learner;
  std::optional<int> paper_trials = std::nullopt;

  int solved_runs = 0;
  int crossing_runs = 0;  ///< whose last trial also passed the top
  Spread trials = {};
  Spread falls = {};
  std::vector<double> mean_steps = {};  ///< in each trial; a solved run counts as a full trial
  std::vector<Spread> steps = {};       ///< the same, with their spread
  std::optional<int> trials_to_70_steps = std::nullopt;  ///< the inverse of Figure 6a's rate
  KnownShare on_flat = {};                               ///< in each run's last three trials
  KnownShare on_slope = {};

  [[nodiscard]] double learning_rate() const {
    return trials_to_70_steps ? 1.0 / *trials_to_70_steps : 0;
  }
};

struct BipedReport {
  int runs = 0;
  std::uint64_t seed = 0;
  BipedMotion linear;
  BipedMotion trained;  ///< the last trial of the first two-step run
  std::vector<BipedStudy> studies;
  std::vector<ConstantGain> constant_gains;
  bool interrupted = false;
  std::filesystem::path folder;
  std::filesystem::path page;
};

/// `regait reproduce biped`: the experiments of Yamada, Watanabe and Nakashima.
BipedReport reproduce_biped(const ReproduceOptions& options);

}  // namespace regait
