#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "regait/core/command.hpp"
#include "regait/core/progress.hpp"
#include "regait/core/ranks.hpp"
#include "regait/formats/gait_file.hpp"
#include "regait/gait/pace.hpp"
#include "regait/tasks/output.hpp"
#include "regait/tasks/score.hpp"

namespace regait {

enum class GaitMethod { kBest, kPaper };

inline constexpr int kMaxGenerations = 10'000'000;
inline constexpr int kMinRollouts = 20;
inline constexpr int kMaxRollouts = 100'000'000;

/// Each reads a name in any letter case, and throws InputError with the nearest one.
GaitMethod parse_gait_method(std::string_view name);
Pace parse_pace(std::string_view name);
std::vector<Direction> parse_motions(std::string_view name);  ///< a direction, or "all"

std::string to_string(Pace pace);

struct GaitOptions {
  RobotChoice robot;
  std::filesystem::path from = {};  ///< an earlier gait to carry on from
  GaitMethod method = GaitMethod::kBest;
  /// Unset: safe, but fast for the paper's method, which is how it was published.
  std::optional<Pace> pace = std::nullopt;
  std::optional<int> generations = std::nullopt;  ///< unset: the method's own
  /// Physics only: a cap on every rollout of the run, re-checks included.
  std::optional<int> rollouts = std::nullopt;
  std::vector<Direction> motions = {Direction::kForward};  ///< any other needs physics
  std::uint64_t seed = 0;
  int threads = 0;  ///< 0: every core
  OutputOptions output = {};
  ProgressCallback on_progress = {};
  Ranks* ranks = nullptr;  ///< share the work
};

/// How one stage of a search went, in at most about a thousand points.
struct SearchTrace {
  std::string stage;
  std::string unit;
  std::vector<double> done = {};
  std::vector<double> speed_m_s = {};
};

/// A motion for which the search found nothing that may be saved.
struct MotionFailure {
  Direction direction = Direction::kForward;
  std::string cause;
  bool is_margin_only = false;  ///< the best one walks, but misses a safe margin
};

struct GaitReport {
  Robot robot;  ///< with its damage
  SavedGait gait;
  GaitScore score;
  std::vector<MotionScore> physics;     ///< in that model, in place of `score`
  std::optional<ScoreReport> before;    ///< the earlier gait on this robot
  std::vector<Direction> kept_motions;  ///< of the earlier gait, not remade
  bool motions_left_out = false;        ///< others of the earlier gait do not pass on this robot
  std::vector<MotionFailure> failures;
  std::int64_t evaluations = 0;
  double search_s = 0;
  bool interrupted = false;
  std::filesystem::path file;           ///< empty if nothing was saved
  std::filesystem::path previous_file;  ///< where the directory's earlier gait is kept, if it is
  std::filesystem::path page;
  std::vector<SearchTrace> progress;
  std::vector<Command> next;
};

/// `regait gait`. Throws RunError if a motion does not walk or, at the safe pace, misses a margin;
/// any other motions are saved first.
GaitReport evolve_gait(const GaitOptions& options);

}  // namespace regait
