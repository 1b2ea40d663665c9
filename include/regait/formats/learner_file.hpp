#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "regait/hybrid/learner.hpp"

namespace regait {

inline constexpr int kPolicyFormat = 2;
inline constexpr int kTrialsFormat = 2;

std::string policy_text(const Policy& policy);

/// False only for a gait file, so that any other gets a policy's complaints. Throws InputError if
/// it cannot be read.
bool holds_policy(const std::filesystem::path& path);

/// Throws InputError with the place.
Policy load_policy(const std::filesystem::path& path);
Policy parse_policy(std::string_view text, const std::string& source);

/// The learner's options and finished trials, which are all of its state.
std::string learner_text(const Learner& learner);

/// A learner that goes on exactly as the saved one would have. Throws InputError with the place.
Learner load_learner(const std::filesystem::path& path, Controller known);

/// `known` is called for each step that has no `known_control`, and `reset_known`, if given, before
/// each trial that has such a step.
Learner parse_learner(std::string_view text, const std::string& source, Controller known,
                      const std::function<void()>& reset_known = {});

}  // namespace regait
