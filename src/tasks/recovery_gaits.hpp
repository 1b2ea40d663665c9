#pragma once

#include <map>

#include "recovery/hypotheses.hpp"
#include "recovery/lab.hpp"
#include "regait/tasks/recover.hpp"

namespace regait {

/// A gait that records a diagnosis, and what the pre-flight check says of it.
struct DiagnosedGait {
  SavedGait gait;
  Motion motion;          ///< its forward motion
  std::string violation;  ///< empty if it passes
  std::vector<std::string> margins_missed = {};
  std::vector<WeakLegUsage> weak_legs = {};

  [[nodiscard]] bool passes() const { return violation.empty(); }
};

/// Makes the gaits that `recover` offers and keeps. Each is constrained for a diagnosis, records
/// it, and goes through the pre-flight check that `play` will give it.
class RecoveryGaits {
 public:
  /// `robot` has all the damage that is known. Every argument must outlive this object.
  RecoveryGaits(const RecoverOptions& options, const Robot& robot, const SavedGait& given_gait,
                const Lab& lab, const Hypotheses& hypotheses);

  /// With all of its motions, of which only the forward one is checked.
  [[nodiscard]] DiagnosedGait make_given_gait(const Faults& diagnosis) const;

  /// Throws InputError unless the given gait passes the check without the robot's declared damage.
  void require_walks_undamaged() const;

  [[nodiscard]] DiagnosedGait make_gait(const Motion& motion, const Faults& diagnosis) const;

  /// For the motion of one of the log's trials, the first of which is the given gait's.
  [[nodiscard]] DiagnosedGait make_trial_gait(const RecoveryLog& log, const Motion& motion,
                                              const Faults& diagnosis) const;

  /// Removes each motion but the forward one that fails the check, and returns their names.
  std::vector<std::string> remove_failing_motions(SavedGait& gait) const;

 private:
  void record_diagnosis(const Faults& diagnosis, GaitOrigin& origin) const;
  [[nodiscard]] DiagnosedGait check_gait(SavedGait gait, Motion motion) const;

  const RecoverOptions& options_;
  const Robot& robot_;
  const SavedGait& given_gait_;
  const Lab& lab_;
  const Hypotheses& hypotheses_;
  mutable std::map<std::string, DiagnosedGait> checked_;  ///< by the digest of the gait's text
};

}  // namespace regait
