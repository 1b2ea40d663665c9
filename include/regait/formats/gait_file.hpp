#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "regait/gait/activation_cycle.hpp"
#include "regait/gait/fault.hpp"
#include "regait/gait/joint_gait.hpp"
#include "regait/gait/robot.hpp"
#include "regait/hybrid/policy.hpp"
#include "regait/search/genome.hpp"

namespace regait {

/// Format 2 adds reflexes, and a gait without them is still saved as 1.
inline constexpr int kGaitFormat = 2;

inline constexpr std::size_t kMaxGaitBytes = std::size_t{16} << 20U;

/// The most ticks that a gait file's start section or loop may hold.
inline constexpr int kMaxSectionTicks = 60'000;

/// How a gait was made: enough to make it again.
struct GaitOrigin {
  std::string version = {};
  std::string robot = {};
  std::vector<std::string> damage = {};
  std::string method = {};
  std::string pace = {};
  std::string from = {};  ///< the earlier gait file, if any
  std::uint64_t seed = 0;
  int generations = 0;
  double speed_m_s = 0;
  std::string robot_digest = {};   ///< of the robot without its damage; empty if unknown
  std::vector<Fault> faults = {};  ///< diagnosed, and with no "LEG:KIND" form for `damage`
  bool finished = true;            ///< false if the search was stopped, or lacks a motion
  /// The walking rules and safe margins that the gait was required to meet and did not.
  std::vector<std::string> violations = {};

  bool operator==(const GaitOrigin&) const = default;
};

struct SavedGait {
  std::vector<std::string> legs;  ///< leg i of the cycle, by name
  ActivationCycle cycle;          ///< empty if the gait has only frames
  GaitOrigin origin = {};
  /// The last generation of the paper's method, to carry on from.
  std::vector<Genome> population = {};
  std::optional<JointGait> frames = std::nullopt;      ///< of a gait that was made in physics
  std::optional<Policy> reflex_policy = std::nullopt;  ///< chooses among the frames' reflexes

  bool operator==(const SavedGait&) const = default;
};

/// What the paper's method carries on from: the saved population, or else the gait itself.
std::vector<Genome> population_of(const SavedGait& gait);

std::string gait_text(const SavedGait& gait);

/// Throws InputError with `source` and the place.
SavedGait parse_gait(std::string_view text, const std::string& source);

/// Reads a gait file, or the gait.json in a folder, and puts its legs in `robot`'s order.
/// Throws InputError if its legs are not the robot's.
SavedGait load_gait(const std::filesystem::path& path, const Robot& robot);

/// The paper's controller file: one activation a line in binary with bit 0 rightmost, and the
/// line "loop" after the start section.
std::string activations_text(const ActivationCycle& cycle, int legs);

}  // namespace regait
