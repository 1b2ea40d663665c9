#pragma once

#include <filesystem>

#include "regait/gait/balance.hpp"
#include "regait/gait/walk_trial.hpp"

namespace regait {

inline constexpr int kRecoveryFormat = 1;
inline constexpr int kMaxRecoveryTrials = 200;

/// All the state of a recovery.
struct RecoveryLog {
  std::string setup;  ///< a digest of what it was started with
  std::vector<std::string> joints;
  Frame stand;
  std::vector<WalkTrial> trials = {};
  std::string robot_digest = {};   ///< of the robot that was measured; empty if unknown
  std::string result_digest = {};  ///< of the gait.json that was last saved; empty if unknown

  bool operator==(const RecoveryLog&) const = default;
};

std::string recovery_text(const RecoveryLog& log);

/// Throws InputError with the place.
RecoveryLog load_recovery(const std::filesystem::path& path);

/// One row for each trial, for people to read.
std::string trials_csv(const RecoveryLog& log);

}  // namespace regait
