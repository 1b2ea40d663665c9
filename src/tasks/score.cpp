#include "regait/tasks/score.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "regait/core/error.hpp"
#include "regait/core/text.hpp"
#include "regait/formats/biped_file.hpp"
#include "regait/formats/gait_file.hpp"
#include "regait/formats/robot_file.hpp"
#include "regait/gait/damage.hpp"
#include "regait/kinematic/model.hpp"
#include "tasks/gait_origin.hpp"
#include "tasks/in_physics.hpp"
#include "tasks/pages.hpp"

namespace regait {

Robot load_chosen(const RobotChoice& choice) {
  Robot robot = load_robot(choice.name_or_path);
  for (const std::string& text : choice.damage) robot = damaged(robot, parse_damage(text, robot));
  naming(fmt::format("{} with {}", choice.name_or_path, fmt::join(robot.damage, ", ")),
         [&] { require_standing(robot); });
  return robot;
}

Model parse_model(std::string_view name) {
  return static_cast<Model>(
      index_of_name(name, {to_string(Model::kKinematic), to_string(Model::kPhysics)}, "model"));
}

std::string to_string(Model model) { return model == Model::kKinematic ? "kinematic" : "physics"; }

std::string built_in_text(std::string_view name) {
  return folded(name) == "biped" ? biped_text({}) : std::string(builtin_robot_text(name));
}

Model model_for(const RobotChoice& choice, const Robot& robot,
                const std::optional<SavedGait>& gait) {
  const bool only_frames = gait && gait->cycle.loop.empty();
  if (choice.model == Model::kKinematic && only_frames) {
    throw InputError(
        "that gait is joint frames, which the kinematic model cannot walk; use --model physics");
  }
  return choice.model.value_or(only_frames || !robot.scene.empty() ? Model::kPhysics
                                                                   : Model::kKinematic);
}

GaitScore score_cycle(const ActivationCycle& cycle, const Robot& robot) {
  const KinematicModel model(robot);
  const Balance balance(robot);
  GaitScore score;
  score.distance_m = model.score_of(cycle);
  score.speed_m_s = score.distance_m / kTrialS;
  score.worn_speed_m_s = KinematicModel(worn(robot)).score_of(cycle) / kTrialS;
  score.cycle_s = ticks_in(cycle.loop) * kTickMs / 1000.0;
  score.footfalls = settled_footfalls(cycle, *model.stepper());
  score.recording = record_kinematics(robot, cycle);
  const auto marginal_ticks =
      std::ranges::count_if(score.footfalls.ticks, [&](const TickOutcome& tick) {
        return balance.stability(tick.support) != Stability::kStatic;
      });
  score.marginal_share = static_cast<double>(marginal_ticks) / std::max(1, ticks_in(cycle.loop));
  return score;
}

ScoreReport score_on(const SavedGait& gait, const Robot& robot, Model model) {
  return {robot, model == Model::kKinematic ? score_cycle(gait.cycle, robot) : GaitScore(),
          find_omitted_damage(gait.origin, robot)};
}

std::vector<std::string> damage_left_out_notes(const ScoreReport& report) {
  std::vector<std::string> notes = report.damage_left_out;
  for (std::string& note : notes)
    note =
        "That gait was evolved with damage that is not given here; if it is still there, add "
        "--damage " +
        shell_word(note);
  return notes;
}

ScoreReport score_gait(const ScoreOptions& options) {
  const Robot robot = load_chosen(options.robot);
  const SavedGait gait = load_gait(options.gait, robot);
  const Model model = model_for(options.robot, robot, gait);
  OutputOptions output = options.output;
  output.save = output.save && !output.folder.empty();
  OutputFolder folder(output, robot.name, {"report.html"});
  ScoreReport report = score_on(gait, robot, model);
  if (model == Model::kPhysics)
    report.physics = score_in_physics(gait, robot, options.seed, options.threads);
  if (output.save) report.page = save_page(score_page(options, report), folder);
  folder.commit();
  return report;
}

}  // namespace regait
