#include "regait/tasks/summary.hpp"

#include <algorithm>

#include "formats/json_field.hpp"

namespace regait {
namespace {

Json path_json(const std::filesystem::path& path) {
  return path.empty() ? Json() : Json(path.string());
}

Json kinematic_json(const Robot& robot, const GaitScore& score) {
  return {{"robot", robot.name},
          {"damage", robot.damage},
          {"model", "kinematic"},
          {"speed_m_s", score.speed_m_s},
          {"distance_m", score.distance_m},
          {"duration_s", kTrialS},
          {"settled_speed_m_s", score.footfalls.speed_m_s},
          {"worn_speed_m_s", score.worn_speed_m_s},
          {"cycle_s", score.cycle_s},
          {"marginal_share", score.marginal_share}};
}

Json quartiles_json(const Spread& spread, int runs) {
  if (runs == 0) return {};
  return {{"median", spread.median},
          {"lower_quartile", spread.lower_quartile},
          {"upper_quartile", spread.upper_quartile}};
}

Json motion_score_json(const MotionScore& score) {
  Json loads = Json::array();
  for (const JointLoad& load : score.loads) {
    loads.push_back({{"joint", load.joint},
                     {"rms_share", load.rms_share},
                     {"peak_share", load.peak_share},
                     {"speed_share", load.speed_share}});
  }
  const Conduct& conduct = score.conduct;
  return {{"motion", to_string(score.direction)},
          {"speed_m_s", score.speed_m_s.median},
          {"speed_spread_m_s", quartiles_json(score.speed_m_s, score.rollouts)},
          {"turn_deg", score.turn_deg.median},
          {"sideways_m", score.sideways_m.median},
          {"duration_s", kRolloutS},
          {"cycle_s", score.cycle_s},
          {"runs", score.rollouts},
          {"failed_runs", score.failed},
          {"clearance_m", score.clearance_m},
          {"shares",
           {{"feet_down", conduct.feet_down},
            {"airborne", conduct.airborne},
            {"dragging", conduct.dragging},
            {"colliding", conduct.colliding},
            {"at_limit", conduct.at_limit}}},
          {"faults", score.faults},
          {"margins_missed", score.margins_missed},
          {"loads", loads}};
}

/// In physics, the first motion's figures also stand at the top.
Json score_json(const Robot& robot, const GaitScore& score,
                const std::vector<MotionScore>& physics) {
  if (physics.empty()) return kinematic_json(robot, score);
  Json json{{"robot", robot.name}, {"damage", robot.damage}, {"model", "physics"}};
  json.update(motion_score_json(physics.front()));
  for (const MotionScore& motion : physics) json["motions"].push_back(motion_score_json(motion));
  return json;
}

Json notes_json(const std::vector<ImportNote>& notes) {
  Json list = Json::array();
  for (const ImportNote& note : notes)
    list.push_back({{"what", note.what}, {"parts", note.parts}, {"override", note.override_by}});
  return list;
}

Json mean_json(const Spread& spread) {
  return {
      {"mean", spread.mean}, {"standard_error", spread.standard_error}, {"median", spread.median}};
}

Json gains_json(const std::vector<ConstantGain>& gains) {
  Json list = Json::array();
  for (const auto& [multiple, result] : gains) {
    list.push_back({{"multiple", multiple},
                    {"stayed_up", result.stayed_up},
                    {"success", result.crossed},
                    {"steps", result.mean_steps},
                    {"distance_m", result.mean_distance_m}});
  }
  return list;
}

Json share_json(const KnownShare& share) { return share.steps == 0 ? Json() : Json(share.share()); }

Json motion_json(const BipedMotion& motion) {
  return {{"steps", motion.result.steps},
          {"distance_m", motion.result.distance_m},
          {"fell", motion.result.fell}};
}

Json route_score_json(const RouteScore& score) {
  const auto share = [](const std::optional<double>& value) {
    return value ? Json(*value) : Json();
  };
  return {{"name", score.name},
          {"starts", score.starts},
          {"success", score.success},
          {"time_s", score.time_s},
          {"widest_turn_deg", score.widest_turn_deg},
          {"known_share_flat", share(score.known_share_flat)},
          {"speed_share_flat", share(score.speed_share_flat)},
          {"known_share_uneven", share(score.known_share_uneven)}};
}

}  // namespace

std::string summary_json(const ReflexReport& report) {
  Json json{{"robot", report.robot.name},         {"damage", report.robot.damage},
            {"method", to_string(report.method)}, {"terrain", report.terrain},
            {"limit_s", report.limit_s},          {"saved_run", report.saved_run},
            {"prepare_s", report.prepare_s},      {"interrupted", report.interrupted},
            {"file", path_json(report.file)},     {"report", path_json(report.page)}};
  for (const ReflexRun& run : report.runs) {
    const Json frozen = route_score_json(run.frozen);
    json["runs"].push_back(
        {{"solved", run.course.solved},
         {"trials", run.course.trials},
         {"falls", run.course.falls},
         {"trials_run", run.trials.size()},
         {"falls_run", std::ranges::count_if(run.trials, &Crossing::fell)},
         {"frozen_success", run.frozen.success},
         {"as_built_success", run.as_built.success},
         {"base_success", report.baselines.front().success},
         {"base_as_built_success", report.base_as_built.success},
         {"selection_success", run.selection_success ? Json(*run.selection_success) : Json()},
         {"handed_back", run.handed_back},
         {"known_share_flat", frozen["known_share_flat"]},
         {"known_share_slope", frozen["known_share_uneven"]},
         {"frozen", frozen},
         {"as_built", route_score_json(run.as_built)}});
  }
  for (const RouteScore& score : report.baselines)
    json["baselines"].push_back(route_score_json(score));
  json["base_as_built"] = route_score_json(report.base_as_built);
  return json_text(json);
}

std::string summary_json(const GaitReport& report) {
  Json json = score_json(report.robot, report.score, report.physics);
  if (report.before && report.physics.empty())
    json["before_speed_m_s"] = report.before->score.speed_m_s;
  if (report.before && !report.before->physics.empty())
    json["before_speed_m_s"] = report.before->physics.front().speed_m_s.median;
  json.update({{"method", report.gait.origin.method},
               {"pace", report.gait.origin.pace},
               {"seed", report.gait.origin.seed},
               {"generations", report.gait.origin.generations},
               {"finished", report.gait.origin.finished},
               {"evaluations", report.evaluations},
               {"search_s", report.search_s},
               {"interrupted", report.interrupted},
               {"file", path_json(report.file)},
               {"report", path_json(report.page)}});
  return json_text(json);
}

std::string summary_json(const ScoreReport& report) {
  Json json = score_json(report.robot, report.score, report.physics);
  json["damage_left_out"] = report.damage_left_out;
  json["report"] = path_json(report.page);
  return json_text(json);
}

std::string summary_json(const ExportReport& report) {
  Json rescores = Json::array();
  for (const Rescore& score : report.rescores)
    rescores.push_back({{"motion", to_string(score.direction)},
                        {"exact_m_s", score.exact_m_s},
                        {"exported_m_s", score.exported_m_s},
                        {"exact_deg_s", score.exact_deg_s},
                        {"exported_deg_s", score.exported_deg_s}});
  return json_text({{"file", path_json(report.file)},
                    {"start_ticks", report.start_ticks},
                    {"loop_ticks", report.loop_ticks},
                    {"tick_ms", report.tick_ms},
                    {"rescores", rescores},
                    {"notes", report.notes}});
}

std::string summary_json(const PlayReport& report) {
  return json_text({{"walked_s", report.walked_s},
                    {"frames", report.frames},
                    {"late_frames", report.late_frames},
                    {"link_share", report.link_share},
                    {"interrupted", report.interrupted}});
}

std::string summary_json(const CalibrateReport& report) {
  return json_text(
      {{"file", path_json(report.file)}, {"saved", report.saved}, {"left", report.left}});
}

std::string summary_json(const ImportReport& report) {
  Json legs = Json::array();
  for (const Leg& leg : report.robot.legs) {
    Json& json = legs.emplace_back(Json{{"name", leg.name}, {"joints", leg.joints}});
    for (const LegMeasure& measure : kLegMeasures)
      json[std::string(measure.key)] = leg.*measure.member;
  }
  return json_text({{"robot", report.robot.name},
                    {"mass_kg", report.mass_kg},
                    {"height_m", report.height_m},
                    {"legs", legs},
                    {"repairs", notes_json(report.repairs)},
                    {"guesses", notes_json(report.guesses)},
                    {"file", path_json(report.file)},
                    {"scene", path_json(report.robot.scene)}});
}

std::string summary_json(const HexapodReport& report) {
  Json json{{"runs", report.runs},
            {"seed", report.seed},
            {"interrupted", report.interrupted},
            {"file", path_json(report.file)},
            {"report", path_json(report.page)}};
  for (const Claim& claim : report.claims) {
    json["claims"][claim.name] = {
        {"statement", claim.statement}, {"held", claim.held}, {"runs", claim.runs}};
  }
  for (const HexapodCase& row : report.cases) {
    json["cases"].push_back({{"figure", row.figure},
                             {"name", row.name},
                             {"from_scratch", row.from_scratch},
                             {"runs", row.runs},
                             {"improved_runs", row.improved_runs},
                             {"before_cm", quartiles_json(row.before_cm, row.runs)},
                             {"after_cm", quartiles_json(row.after_cm, row.runs)},
                             {"stand_in_cm", quartiles_json(row.stand_in_cm, row.runs)},
                             {"best_fast_cm", row.best_fast_cm},
                             {"best_safe_stand_in_cm", row.best_safe_stand_in_cm}});
  }
  return json_text(json);
}

std::string summary_json(const LearnReport& report) {
  Json json{{"method", to_string(report.method)},
            {"terrain", report.terrain},
            {"faults", report.faults},
            {"trial_steps", report.trial_steps},
            {"trials", mean_json(report.trials)},
            {"falls", mean_json(report.falls)},
            {"frozen_success", mean_json(report.frozen_success)},
            {"constant_gains", gains_json(report.constant_gains)},
            {"saved_run", report.saved_run},
            {"interrupted", report.interrupted},
            {"file", path_json(report.file)},
            {"report", path_json(report.page)}};
  for (const LearnRun& run : report.runs) {
    json["runs"].push_back(
        {{"solved", run.course.solved},
         {"trials", run.course.trials},
         {"falls", run.course.falls},
         {"trials_run", run.course.results.size()},
         {"falls_run", std::ranges::count_if(run.course.results, &TrialResult::fell)},
         {"frozen_success", run.frozen.crossed},
         {"base_success", run.base_success},
         {"selection_success", run.selection_success ? Json(*run.selection_success) : Json()},
         {"handed_back", run.handed_back},
         {"known_share_flat", share_json(run.frozen.on_flat)},
         {"known_share_slope", share_json(run.frozen.on_slope)}});
  }
  return json_text(json);
}

std::string summary_json(const BipedReport& report) {
  Json json{{"runs", report.runs},
            {"seed", report.seed},
            {"interrupted", report.interrupted},
            {"folder", path_json(report.folder)},
            {"report", path_json(report.page)},
            {"figure2", motion_json(report.linear)},
            {"figure5", motion_json(report.trained)},
            {"constant_gains", gains_json(report.constant_gains)}};
  constexpr std::array kParts{"figure4", "figure6", "two_step_gain"};
  for (const BipedStudy& study : report.studies) {
    json[kParts[static_cast<int>(study.part)]].push_back(
        {{"name", study.name},
         {"method", to_string(study.learner.method)},
         {"initial_weight", study.learner.paper.initial_selection_weight},
         {"paper_trials", study.paper_trials ? Json(*study.paper_trials) : Json()},
         {"trials", mean_json(study.trials)},
         {"falls", mean_json(study.falls)},
         {"solved_runs", study.solved_runs},
         {"crossing_runs", study.crossing_runs},
         {"trials_to_70_steps",
          study.trials_to_70_steps ? Json(*study.trials_to_70_steps) : Json()},
         {"known_share_flat", share_json(study.on_flat)},
         {"known_share_slope", share_json(study.on_slope)}});
  }
  return json_text(json);
}

std::string summary_json(const RecoverReport& report) {
  const auto optional = [](std::optional<double> value) { return value ? Json(*value) : Json(); };
  const Diagnosis& likeliest = report.diagnoses.front();
  Json json{{"trials", report.trials},
            {"resumed_trials", report.resumed},
            {"best_trial", report.best_trial},
            {"speed_m_s", report.best.speed_m_s},
            {"turn_deg", optional(report.best.turn_deg)},
            {"before_speed_m_s", report.before ? Json(report.before->speed_m_s) : Json()},
            {"damaged_legs", likeliest.legs},
            {"fault", likeliest.fault},
            {"damage", likeliest.damage},
            {"confidence", likeliest.confidence},
            {"unexplained", report.unexplained}};
  if (report.truth)
    json.update({{"true_speed_m_s", report.truth->speed_m_s},
                 {"true_turn_deg", optional(report.truth->turn_deg)}});
  for (const Diagnosis& each : report.diagnoses)
    json["diagnoses"].push_back(
        {{"legs", each.legs}, {"fault", each.fault}, {"confidence", each.confidence}});
  json["notes"] = report.notes;
  json["weak_legs"] = Json::array();
  for (const WeakLegUsage& usage : report.weak_legs)
    json["weak_legs"].push_back({{"leg", usage.leg},
                                 {"load_fraction", usage.load_fraction},
                                 {"speed_fraction", usage.speed_fraction}});
  json.update({{"evaluations", report.rollouts},
               {"prepare_s", report.prepare_s},
               {"longest_wait_s", report.longest_wait_s},
               {"interrupted", report.interrupted},
               {"file", path_json(report.file)},
               {"report", path_json(report.page)}});
  return json_text(json);
}

std::string error_json(std::string_view message) { return json_text({{"error", message}}); }

}  // namespace regait
