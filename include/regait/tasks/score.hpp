#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "regait/formats/gait_file.hpp"
#include "regait/gait/footfalls.hpp"
#include "regait/gait/robot.hpp"
#include "regait/physics/score.hpp"
#include "regait/tasks/output.hpp"

namespace regait {

enum class Model { kKinematic, kPhysics };

/// Reads a name in any letter case, and throws InputError with the nearest one.
Model parse_model(std::string_view name);
std::string to_string(Model model);

/// A robot as a command names it.
struct RobotChoice {
  std::string name_or_path;
  std::vector<std::string> damage = {};  ///< each as "LEG:KIND"
  /// Unset: physics if the robot has a scene or the gait has only frames.
  std::optional<Model> model = std::nullopt;
};

/// Throws InputError if the robot cannot be read or cannot stand.
Robot load_chosen(const RobotChoice& choice);

/// `regait robot`: the file of a built-in robot, or of the biped.
std::string built_in_text(std::string_view name);

/// Throws InputError if the kinematic model is asked for, but `gait` has no activations.
Model model_for(const RobotChoice& choice, const Robot& robot,
                const std::optional<SavedGait>& gait);

/// What the kinematic model says of one gait on one robot.
struct GaitScore {
  double distance_m = 0;  ///< in kTrialS, from standing
  double speed_m_s = 0;
  double worn_speed_m_s = 0;  ///< on the robot both loosened and slowed
  double cycle_s = 0;
  double marginal_share = 0;  ///< of the loop, spent without static balance
  Footfalls footfalls;
  Recording recording;
};

GaitScore score_cycle(const ActivationCycle& cycle, const Robot& robot);

struct ScoreOptions {
  std::filesystem::path gait;
  RobotChoice robot;
  std::uint64_t seed = 0;     ///< of the variations in physics
  int threads = 0;            ///< 0: every core
  OutputOptions output = {};  ///< a page is saved only if this names a folder
};

struct ScoreReport {
  Robot robot;
  GaitScore score;
  /// Damage that the gait was evolved for, but that was not given here.
  std::vector<std::string> damage_left_out;
  std::vector<MotionScore> physics = {};  ///< in that model, in place of `score`
  std::filesystem::path page = {};
};

/// `gait` must have its legs in the robot's order, as load_gait leaves them. For physics, the
/// scores are left for the caller to add.
ScoreReport score_on(const SavedGait& gait, const Robot& robot, Model model = Model::kKinematic);

/// `regait score`
ScoreReport score_gait(const ScoreOptions& options);

/// A sentence for each entry of `damage_left_out`.
std::vector<std::string> damage_left_out_notes(const ScoreReport& report);

}  // namespace regait
