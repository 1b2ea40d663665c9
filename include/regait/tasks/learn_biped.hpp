#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "regait/biped/course.hpp"
#include "regait/core/progress.hpp"
#include "regait/core/ranks.hpp"
#include "regait/core/statistics.hpp"
#include "regait/tasks/gait.hpp"

namespace regait {

inline constexpr int kMaxTrials = 10'000;

struct LearnOptions {
  std::string terrain = "slope";
  std::vector<std::string> faults = {};
  std::filesystem::path body = {};  ///< a file of BipedParameters
  std::filesystem::path from = {};  ///< a learner.json to resume, with its own method and seed
  LearningMethod method = LearningMethod::kBest;
  /// Run this many, counting those of `from`. Unset: stop when solved, or at the method's limit.
  std::optional<int> trials = std::nullopt;
  int runs = 1;
  std::uint64_t seed = 0;
  int threads = 0;  ///< 0: every core
  OutputOptions output = {};
  ProgressCallback on_progress = {};

  // For learn_reflexes().
  RobotChoice robot = {"biped"};
  std::filesystem::path gait = {};
  std::optional<double> seconds = std::nullopt;   ///< allowed for the route
  std::optional<int> starts = std::nullopt;       ///< fresh ones that the result is judged on
  std::optional<int> generations = std::nullopt;  ///< of the search for each alternative
  std::filesystem::path cache = {};  ///< a folder for the preparation; empty: it is not kept

  Ranks* ranks = nullptr;  ///< share the work
};

/// Whether these are options for learn_biped().
bool is_biped(const LearnOptions& options);

struct LearnRun {
  Course course;
  bool handed_back = false;  ///< its policy is the known controller, which it did not beat
  Examination frozen;
  double base_success = 0;                  ///< on the same starts as `frozen`
  std::optional<double> selection_success;  ///< on other starts, if there are runs to choose among
};

struct LearnReport {
  LearningMethod method = LearningMethod::kBest;
  std::string terrain;
  std::vector<std::string> faults;
  int trial_steps = 0;
  std::vector<LearnRun> runs;
  Spread trials;  ///< over the runs, until solved
  Spread falls;
  Spread frozen_success;
  std::vector<ConstantGain> constant_gains;
  int saved_run = 0;  ///< the one with the highest selection_success
  std::uint64_t seed = 0;
  BipedMotion before;  ///< the linear controller, from the first fresh start
  BipedMotion after;   ///< the saved policy, from the same
  bool interrupted = false;
  std::filesystem::path file;  ///< policy.json
  std::filesystem::path page;
};

/// The body, terrain and faults that the options name.
BipedModel biped_model_for(const LearnOptions& options);

/// `regait learn biped`
LearnReport learn_biped(const LearnOptions& options);

}  // namespace regait
