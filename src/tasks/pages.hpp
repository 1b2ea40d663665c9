#pragma once

#include "regait/tasks/gait.hpp"
#include "regait/tasks/learn_reflexes.hpp"
#include "regait/tasks/recover.hpp"
#include "regait/tasks/reproduce_biped.hpp"
#include "regait/tasks/reproduce_hexapod.hpp"
#include "report/page.hpp"

/// What each command's report.html says.
namespace regait {

report::Page gait_page(const GaitOptions& options, const GaitReport& report);
report::Page score_page(const ScoreOptions& options, const ScoreReport& report);
report::Page learn_page(const LearnOptions& options, const LearnReport& report,
                        const BipedModel& model);
report::Page biped_page(const ReproduceOptions& options, const BipedReport& report);
report::Page hexapod_page(const ReproduceOptions& options, const HexapodReport& report);

report::Page recover_page(const RecoverOptions& options, const RecoverReport& report,
                          const Recording& before, const Recording& after);
std::vector<Command> steps_after_recovery(const RecoverOptions& options,
                                          const RecoverReport& report);

struct RouteWalk {
  Crossing crossing;
  Recording recording;
};

/// `walks` are without and with the reflexes.
report::Page reflex_page(const LearnOptions& options, const ReflexReport& report,
                         const Terrain& terrain, const std::array<RouteWalk, 2>& walks);
std::vector<Command> steps_after_reflexes(const LearnOptions& options, const ReflexReport& report);

/// Stages the page and the data of its plots, in place of the old page's, and returns the page's
/// path.
std::filesystem::path save_page(const report::Page& page, OutputFolder& folder);

/// Stages the removal of report.html and the data of its plots.
void remove_page(OutputFolder& output);

/// Says how the page is made again.
void sign(report::Page& page, std::uint64_t seed, const std::string& command, bool interrupted);

}  // namespace regait
