#pragma once

#include "regait/core/command.hpp"
#include "regait/reflex/crossing.hpp"
#include "regait/tasks/learn_biped.hpp"

namespace regait {

/// One way of choosing loops, from fresh starts.
struct RouteScore {
  std::string name;
  int starts = 0;
  double success = 0;                           ///< the share that got through in time
  double time_s = 0;                            ///< the mean, with a failure at the limit
  double widest_turn_deg = 0;                   ///< the median
  std::optional<double> known_share_flat = {};  ///< of the cycles on the level
  std::optional<double> speed_share_flat = {};  ///< of the gait's own speed there
  std::optional<double> known_share_uneven = {};
};

struct ReflexRun {
  Course course;
  std::vector<Crossing> trials;
  bool handed_back = false;
  RouteScore frozen;
  RouteScore as_built;
  // On other starts, as described and as built, if there are runs to choose among.
  std::optional<double> selection_success;
  double selection_time_s = 0;
};

struct ReflexReport {
  Robot robot;
  LearningMethod method = LearningMethod::kBest;
  std::string terrain;
  double limit_s = 0;
  bool holds_heading = false;  ///< the route is level, and that is the task
  std::vector<std::string> loops;
  std::vector<ReflexRun> runs;
  std::vector<RouteScore> baselines;  ///< the gait, each alternative, and a random choice
  RouteScore base_as_built;  ///< the gait, on the robots and starts of each run's `as_built`
  int saved_run = 0;
  double prepare_s = 0;
  bool interrupted = false;
  std::filesystem::path file;  ///< policy.json
  std::filesystem::path page;
  std::vector<Command> next;
};

/// The rows of the report's table: the saved run's scores, then the baselines.
std::vector<RouteScore> list_route_scores(const ReflexReport& report);

/// What came of it, in two sentences.
std::string answer_of(const ReflexReport& report);

/// `regait learn ROBOT`. Throws RunError if the gait does not walk on the level.
ReflexReport learn_reflexes(const LearnOptions& options);

}  // namespace regait
