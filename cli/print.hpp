#pragma once

#include "regait/tasks/summary.hpp"

/// Each report for a person to read, on stdout.
namespace regait::cli {

inline constexpr std::size_t kDiagramColumns = 60;

void print(const GaitReport& report);
void print(const ScoreReport& report);
void print(const ExportReport& report);
void print(const ImportReport& report);
void print(const HexapodReport& report);
void print(const LearnReport& report);
void print(const ReflexReport& report);
void print(const BipedReport& report);

void print(const PlayReport& report);
void print(const RecoverReport& report);
void print(const CalibrateReport& report);

void print_motion(const MotionScore& score);
void print_physics(const Robot& robot, const std::vector<MotionScore>& scores);

void print_page(const std::filesystem::path& page);
void print_commands(const std::vector<Command>& commands);

}  // namespace regait::cli
