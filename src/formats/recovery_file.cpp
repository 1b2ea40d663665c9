#include "regait/formats/recovery_file.hpp"

#include <fmt/core.h>

#include "formats/csv_table.hpp"
#include "formats/joint_gait_json.hpp"
#include "regait/core/text.hpp"
#include "regait/formats/files.hpp"

namespace regait {
namespace {

constexpr std::size_t kMaxBytes = std::size_t{256} << 20U;

/// Skipped and failed trials are kept too.
constexpr std::size_t kMaxEntries = 10 * kMaxRecoveryTrials;

std::string cell(std::optional<double> number) {
  return number ? fmt::format("{:.6g}", *number) : "";
}

WalkTrial trial_in(const JsonField& item, RecoveryLog& log) {
  const JointGait gait = joint_gait_in(item["frames"]);
  if (!log.trials.empty() && gait.joints != log.joints)
    item["frames"].refuse("moves other joints than the first trial");
  log.joints = gait.joints;
  log.stand = gait.stand;
  WalkTrial trial{gait.motions.front(),
                  item["purpose"].text(),
                  {item["seconds"].number(), item["stops"].whole(0, 1) == 1}};
  item["seconds"].checked([&] { require_within("seconds", trial.protocol.seconds, 1, 60); });
  trial.status = static_cast<TrialStatus>(item["status"].checked(
      [&] { return index_of_name(item["status"].text(), trial_status_names(), "status"); }));
  if (trial.status != TrialStatus::kMeasured) return trial;
  const auto number = [&](const char* key) {
    item[key].checked([&] { require_within(key, item[key].number(), -1e5, 1e5); });
    return item[key].number();
  };
  trial.reading.forward_m = number("forward_m");
  if (item.has("left_m")) trial.reading.left_m = number("left_m");
  if (item.has("turn_deg")) trial.reading.turn_deg = number("turn_deg");
  return trial;
}

}  // namespace

std::string recovery_text(const RecoveryLog& log) {
  Json json{{"kind", "regait recovery"},
            {"format", kRecoveryFormat},
            {"setup", log.setup},
            {"robot_digest", log.robot_digest},
            {"result_digest", log.result_digest},
            {"trials", Json::array()}};
  for (const WalkTrial& trial : log.trials) {
    Json& item = json["trials"].emplace_back(
        Json{{"status", trial_status_names()[static_cast<int>(trial.status)]}});
    if (trial.status == TrialStatus::kMeasured) item["forward_m"] = trial.reading.forward_m;
    if (trial.reading.left_m) item["left_m"] = *trial.reading.left_m;
    if (trial.reading.turn_deg) item["turn_deg"] = *trial.reading.turn_deg;
    item.update({{"purpose", trial.purpose},
                 {"seconds", trial.protocol.seconds},
                 {"stops", trial.protocol.with_stop ? 1 : 0},
                 {"frames", joint_gait_json({log.joints, log.stand, {trial.motion}})}});
  }
  return compact_json_text(json);
}

RecoveryLog load_recovery(const std::filesystem::path& path) {
  const nlohmann::json json = parse_saved_json(read_text_file(path, kMaxBytes), path.string(),
                                               "regait recovery", kRecoveryFormat);
  const JsonField file(json, path.string());
  RecoveryLog log{file["setup"].text(), {}, {}};
  if (file.has("robot_digest")) log.robot_digest = file["robot_digest"].text();
  if (file.has("result_digest")) log.result_digest = file["result_digest"].text();
  for (const JsonField& item : file["trials"].items(0, kMaxEntries)) {
    WalkTrial trial = trial_in(item, log);
    log.trials.push_back(std::move(trial));
  }
  return log;
}

std::string trials_csv(const RecoveryLog& log) {
  std::string csv = "trial,status,forward_m,left_m,turn_deg,walking_s,purpose\n";
  int run = 0;
  for (const WalkTrial& trial : log.trials) {
    csv += fmt::format("{},{},{},{},{},{:.2f},{}\n", trial.was_run() ? std::to_string(++run) : "",
                       trial_status_names()[static_cast<int>(trial.status)],
                       trial.status == TrialStatus::kMeasured ? cell(trial.reading.forward_m) : "",
                       cell(trial.reading.left_m), cell(trial.reading.turn_deg),
                       timeline_of(trial.motion, log.stand, trial.protocol).walking_s,
                       csv_cell(trial.purpose));
  }
  return csv;
}

}  // namespace regait
