#include "tasks/recovery_result.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "recovery/constraints.hpp"

namespace regait {
namespace {

constexpr std::size_t kListedDiagnoses = 5;

struct KeptTrial {
  std::size_t index = 0;
  Faults diagnosis;
  DiagnosedGait gait;
};

/// `earlier`, overridden by each fault of `latest` that a command could make worse.
Faults merge_restrictions(Faults earlier, const Faults& latest) {
  for (const Fault& fault : latest) {
    if (restricts_commands(fault)) earlier = replace_leg_fault(std::move(earlier), fault);
  }
  return earlier;
}

/// A walk that was measured outweighs a simulation of a guessed kind of fault. So before a gait
/// that measured worse than the given one is kept, the others are checked for the diagnoses that
/// they were tried under.
std::optional<KeptTrial> find_trial_to_keep(const RecoveryEvidence& evidence,
                                            const std::vector<RankedTrial>& ranking,
                                            const RecoveryGaits& gaits) {
  const Faults latest = evidence.belief.find_established_faults();
  for (const bool is_worse : {false, true}) {
    for (const bool uses_latest : {true, false}) {
      for (const RankedTrial& trial : ranking) {
        if (trial.is_worse_than_given != is_worse) continue;
        Faults diagnosis = uses_latest
                               ? latest
                               : merge_restrictions(evidence.trial_diagnoses[trial.index], latest);
        DiagnosedGait gait =
            gaits.make_trial_gait(evidence.log, evidence.log.trials[trial.index].motion, diagnosis);
        if (gait.passes()) return KeptTrial{trial.index, std::move(diagnosis), std::move(gait)};
      }
    }
  }
  // A resumed log may have measured a given gait that never passed. Keeping that loses nothing.
  const auto given = std::ranges::find_if(ranking, [&](const RankedTrial& trial) {
    return evidence.log.trials[trial.index].motion == evidence.log.trials.front().motion;
  });
  if (given == ranking.end() || gaits.make_given_gait({}).passes()) return std::nullopt;
  return KeptTrial{given->index, latest, gaits.make_given_gait(latest)};
}

std::optional<Measured> find_measurement(const Motion& motion, const RecoveryLog& log) {
  const std::optional<Rates> rates = measured_rates(motion, log.trials, log.stand);
  if (!rates) return std::nullopt;
  const bool has_turn = std::ranges::any_of(log.trials, [&](const WalkTrial& trial) {
    return trial.motion == motion && trial.reading.turn_deg;
  });
  return Measured{(*rates)[0], has_turn ? std::optional((*rates)[2]) : std::nullopt};
}

std::vector<std::string> describe_kept_gait(const RecoveryEvidence& evidence, const KeptTrial& kept,
                                            const RecoveryGaits& gaits) {
  std::vector<std::string> notes;
  const Motion& tried = evidence.log.trials[kept.index].motion;
  const Faults latest = evidence.belief.find_established_faults();
  if (!kept.diagnosis.empty()) {
    notes.push_back(fmt::format("The gait records that {}; play and export apply that.",
                                evidence.hypotheses.words(kept.diagnosis)));
  }
  if (!kept.gait.passes()) {
    notes.push_back(
        fmt::format("Take care: play and export will refuse it, since {}. More --trials may find "
                    "one that walks.",
                    kept.gait.violation));
  }
  if (kept.diagnosis != latest) {
    notes.push_back(fmt::format(
        "Take care: if {}, then {}. It is kept because the robot walked it; more --trials may find "
        "a better one.",
        evidence.hypotheses.words(latest),
        gaits.make_trial_gait(evidence.log, tried, latest).violation));
  }
  if (kept.gait.motion != tried) {
    notes.emplace_back(
        "Its commands to the damaged joints were held or limited after it was measured.");
  }
  for (const WeakLegUsage& usage : kept.gait.weak_legs) {
    notes.push_back(fmt::format(
        "It works the weak leg {} at {:.0f}% of the stall torque and {:.0f}% of the no-load speed "
        "that the leg has left.",
        usage.leg, 100 * usage.load_fraction, 100 * usage.speed_fraction));
  }
  if (!kept.gait.margins_missed.empty()) {
    notes.push_back(fmt::format("It is not saved as a safe gait, since in simulation {}.",
                                fmt::join(kept.gait.margins_missed, ", and ")));
  }
  return notes;
}

}  // namespace

Variation report_diagnoses(const RecoveryEvidence& evidence, RecoverReport& report) {
  const std::map<LegSet, double> chances = evidence.belief.leg_chances();
  std::vector<std::pair<LegSet, double>> order(chances.begin(), chances.end());
  std::ranges::stable_sort(order, std::greater(), &std::pair<LegSet, double>::second);
  order.resize(std::min(order.size(), kListedDiagnoses));
  report.unexplained = evidence.belief.unexplained();
  for (const auto& [legs, chance] : order) {
    const Faults faults = evidence.belief.likeliest_robot(legs).faults;
    Diagnosis& diagnosis =
        report.diagnoses.emplace_back(Diagnosis{{},
                                                chance * (1 - report.unexplained),
                                                evidence.hypotheses.words(faults),
                                                evidence.hypotheses.damage(faults)});
    for (const Fault& fault : faults) diagnosis.legs.push_back(report.robot.legs[fault.leg].name);
  }
  return evidence.belief.likeliest_robot(order.front().first);
}

std::optional<DiagnosedGait> select_kept_gait(const RecoveryEvidence& evidence,
                                              const std::vector<RankedTrial>& ranking,
                                              const RecoveryGaits& gaits, RecoverReport& report) {
  std::optional<KeptTrial> kept = find_trial_to_keep(evidence, ranking, gaits);
  if (!kept) return std::nullopt;
  const RecoveryLog& log = evidence.log;
  report.best_trial = static_cast<int>(
      std::ranges::count_if(std::span(log.trials).first(kept->index + 1), &WalkTrial::was_run));
  report.best = *find_measurement(log.trials[kept->index].motion, log);
  report.before = find_measurement(log.trials.front().motion, log);
  report.weak_legs = kept->gait.weak_legs;
  report.notes.append_range(describe_kept_gait(evidence, *kept, gaits));
  const std::vector<std::string> removed = gaits.remove_failing_motions(kept->gait.gait);
  if (!removed.empty()) {
    report.notes.push_back(fmt::format(
        "These motions of the given gait fail the pre-flight check now, and are left out: {}.",
        fmt::join(removed, ", ")));
  }
  return std::move(kept->gait);
}

Recording record_walk(const Lab& lab, const Motion& motion, const Variation& robot) {
  Recording recording;
  [[maybe_unused]] const Outcome outcome =
      lab.simulators.fine.run(motion, lab.add_known_faults(robot), kRolloutS, {}, &recording);
  for (const Fault& fault : robot.faults) {
    for (RigidPart& part : recording.parts)
      part.missing = part.missing || (part.leg == fault.leg && fault.kind == FaultKind::kMissing);
  }
  return recording;
}

}  // namespace regait
