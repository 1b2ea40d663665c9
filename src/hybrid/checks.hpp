#pragma once

#include <string_view>
#include <vector>

#include "regait/hybrid/learner.hpp"

namespace regait {

/// Each throws InputError unless it has the right count of finite, sane numbers.
void require_numbers(std::string_view what, const std::vector<double>& values, std::size_t count);
void require_number(std::string_view what, double value);

/// Throws InputError unless a learner with these options could have acted so.
void require_action(const TrialStep& step, const LearnerOptions& options);

}  // namespace regait
