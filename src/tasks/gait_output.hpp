#pragma once

#include "regait/tasks/gait.hpp"

namespace regait {

/// Stages the gait and its page, and fills in the report's paths and next commands. An unfinished
/// gait never replaces a finished one, and a replaced gait is kept if it holds motions or reflexes
/// that the new one lacks.
void stage_gait(const GaitOptions& options, OutputFolder& output, GaitReport& report);

}  // namespace regait
