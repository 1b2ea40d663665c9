#pragma once

#include "recovery/advisor.hpp"
#include "tasks/recovery_gaits.hpp"

/// What a recovery concludes: its diagnosis, and the gait that it keeps.
namespace regait {

/// What the trials have shown. `trial_diagnoses[i]` was established when trial i was chosen.
struct RecoveryEvidence {
  const Lab& lab;
  const Hypotheses& hypotheses;
  const Belief& belief;
  const RecoveryLog& log;
  const std::vector<Faults>& trial_diagnoses;
};

/// Fills in the report's diagnoses, for its `robot`, and returns the likeliest robot.
Variation report_diagnoses(const RecoveryEvidence& evidence, RecoverReport& report);

/// The first of `ranking` that passes the pre-flight check, or nothing. Fills in what the report
/// says of it.
std::optional<DiagnosedGait> select_kept_gait(const RecoveryEvidence& evidence,
                                              const std::vector<RankedTrial>& ranking,
                                              const RecoveryGaits& gaits, RecoverReport& report);

Recording record_walk(const Lab& lab, const Motion& motion, const Variation& robot);

}  // namespace regait
