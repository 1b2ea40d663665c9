#include "regait/formats/learner_file.hpp"

#include <algorithm>
#include <climits>
#include <set>

#include "formats/policy_json.hpp"
#include "regait/core/error.hpp"
#include "regait/core/text.hpp"
#include "regait/formats/files.hpp"

namespace regait {
namespace {

constexpr std::string_view kTrialsKind = "regait trials";

/// In the order of Ending.
std::vector<std::string> ending_names() { return {"terminated", "truncated", "abandoned"}; }

/// In the order of StepSize.
std::vector<std::string> step_size_names() { return {"unknown", "small", "leaps"}; }

Json trial_json(const Trial& trial) {
  Json steps = Json::array();
  for (const TrialStep& step : trial.steps) {
    const Json action = step.action == kOwnControl ? Json(step.own_control) : Json(step.action);
    steps.push_back({{"observation", step.observation},
                     {"action", step.action == kKnownController ? Json("known") : action},
                     {"known_control", step.known_control},
                     {"reward", step.reward}});
  }
  return {{"ending", ending_names()[static_cast<int>(trial.ending)]},
          {"steps", std::move(steps)},
          {"last_observation", trial.last_observation}};
}

Trial trial_in(const JsonField& field, bool listed) {
  Trial trial;
  for (const JsonField& item : field["steps"].items(1, INT_MAX)) {
    TrialStep& step = trial.steps.emplace_back();
    step.observation = item["observation"].numbers(0, kMaxInputs, kLearnerLimit);
    if (!item["action"].is("known")) {
      if (item["action"].is_text())
        item["action"].refuse(listed ? "must be \"known\", or the index of an action"
                                     : "must be \"known\", or a list of numbers");
      step.action = listed ? static_cast<int>(item["action"].whole(0, kMaxActions)) : kOwnControl;
      if (!listed) step.own_control = item["action"].numbers(1, kMaxControls, kLearnerLimit);
    }
    if (item.has("known_control"))
      step.known_control = item["known_control"].numbers(0, kMaxControls, kLearnerLimit);
    step.reward = item["reward"].number();
  }
  trial.last_observation = field["last_observation"].numbers(0, kMaxInputs, kLearnerLimit);
  trial.ending = field["ending"].checked([&] {
    return static_cast<Ending>(index_of_name(field["ending"].text(), ending_names(), "ending"));
  });
  return trial;
}

LearnerOptions options_in(const JsonField& file) {
  LearnerOptions options;
  read_controls(file, options);
  // Format 1 knew no other.
  options.steps = StepSize::kLeaps;
  if (file.has("steps")) {
    options.steps = file["steps"].checked([&] {
      return static_cast<StepSize>(
          index_of_name(file["steps"].text(), step_size_names(), "step size"));
    });
  }
  if (file.has("discount")) options.discount = file["discount"].number();
  options.method =
      file["method"].checked([&] { return parse_learning_method(file["method"].text()); });
  options.seed = file["seed"].whole(0, UINT64_MAX);
  if (options.method == LearningMethod::kBest) return options;
  const JsonField paper = file["paper"];
  options.paper = {
      .ranges = ranges_in(paper["ranges"], 0, kMaxInputs),
      .initial_selection_weight = paper["initial_selection_weight"].number(),
      .first_step_trials = static_cast<int>(paper["first_step_trials"].whole(0, INT_MAX)),
      .first_step_sweeps = static_cast<int>(paper["first_step_sweeps"].whole(0, INT_MAX))};
  return options;
}

}  // namespace

std::string learner_text(const Learner& learner) {
  const LearnerOptions& options = learner.options();
  Json json{{"kind", kTrialsKind},
            {"format", kTrialsFormat},
            {"inputs", options.inputs},
            {"method", to_string(options.method)},
            {"steps", step_size_names()[static_cast<int>(options.steps)]},
            {"discount", options.discount},
            {"seed", options.seed}};
  add_controls(json, options);
  if (options.method != LearningMethod::kBest) {
    json["paper"] = {{"ranges", ranges_json(options.paper.ranges)},
                     {"initial_selection_weight", options.paper.initial_selection_weight},
                     {"first_step_trials", options.paper.first_step_trials},
                     {"first_step_sweeps", options.paper.first_step_sweeps}};
  }
  if (!learner.get_validation_resets().empty())
    json["validation_resets"] = learner.get_validation_resets();
  // A trial at a time, because a tree of JSON takes ten times the memory of its text.
  json["trials"] = Json::array();
  std::string text = json.dump();
  text.resize(text.rfind(']'));
  for (const Trial& trial : learner.trials())
    text.append(text.back() == '[' ? "" : ",").append(trial_json(trial).dump());
  return text.append("]}\n");
}

Learner load_learner(const std::filesystem::path& path, Controller known) {
  return parse_learner(read_text_file(path, kMaxLearnerBytes), path, std::move(known));
}

Learner parse_learner(std::string_view text, const std::string& source, Controller known,
                      const std::function<void()>& reset_known) {
  const nlohmann::json json = parse_saved_json(text, source, kTrialsKind, kTrialsFormat);
  const JsonField file(json, source);
  const LearnerOptions options = options_in(file);
  Learner learner = file.checked([&] { return Learner(options, std::move(known)); });
  const auto trials = file["trials"].items(0, INT_MAX);
  std::set<std::size_t> resets;
  if (file.has("validation_resets")) {
    for (const JsonField& field : file["validation_resets"].items(0, INT_MAX))
      resets.insert(field.whole(0, trials.size()));
  }
  if (resets.contains(0)) learner.reset_validation();
  for (const JsonField& field : trials) {
    Trial trial = trial_in(field, !options.actions.empty());
    const auto lacks_control = [](const TrialStep& step) { return step.known_control.empty(); };
    if (reset_known && std::ranges::any_of(trial.steps, lacks_control)) reset_known();
    field.checked([&] { learner.learn_from(std::move(trial)); });
    if (resets.contains(learner.trials().size())) learner.reset_validation();
  }
  return learner;
}

}  // namespace regait
