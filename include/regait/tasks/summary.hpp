#pragma once

#include <string>

#include "regait/tasks/calibrate.hpp"
#include "regait/tasks/export.hpp"
#include "regait/tasks/gait.hpp"
#include "regait/tasks/import.hpp"
#include "regait/tasks/learn_reflexes.hpp"
#include "regait/tasks/play.hpp"
#include "regait/tasks/recover.hpp"
#include "regait/tasks/reproduce_biped.hpp"
#include "regait/tasks/reproduce_hexapod.hpp"
#include "regait/tasks/score.hpp"

/// Each report as the JSON object that `--json` prints.
namespace regait {

std::string summary_json(const GaitReport& report);
std::string summary_json(const ScoreReport& report);
std::string summary_json(const ExportReport& report);
std::string summary_json(const ImportReport& report);
std::string summary_json(const HexapodReport& report);
std::string summary_json(const LearnReport& report);
std::string summary_json(const ReflexReport& report);
std::string summary_json(const BipedReport& report);
std::string summary_json(const PlayReport& report);
std::string summary_json(const CalibrateReport& report);
std::string summary_json(const RecoverReport& report);
std::string error_json(std::string_view message);

}  // namespace regait
