#include "regait/tasks/gait.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <set>

#include "regait/core/error.hpp"
#include "regait/core/text.hpp"
#include "regait/core/version.hpp"
#include "regait/formats/robot_file.hpp"
#include "regait/kinematic/model.hpp"
#include "regait/search/annealing.hpp"
#include "regait/search/cyclic_search.hpp"
#include "tasks/command_line.hpp"
#include "tasks/gait_origin.hpp"
#include "tasks/gait_output.hpp"
#include "tasks/in_physics.hpp"
#include "tasks/long_run.hpp"

namespace regait {

REGAIT_PACKS(SearchTrace, stage, unit, done, speed_m_s)

namespace {

/// In the order of their enums.
std::vector<std::string> method_names() { return {"best", "paper"}; }
std::vector<std::string> pace_names() { return {"safe", "fast"}; }

struct Search {
  const GaitOptions& options;
  const Robot& robot;
  Pace pace;
  const Objective& objective;
  const std::optional<SavedGait>& earlier;
  int threads;
  Bookmark bookmark;
};

SearchResult run_best(const Search& search) {
  AnnealingOptions annealing{
      .seed = search.options.seed,
      .generations = search.options.generations.value_or(annealing_generations(search.pace)),
      .threads = search.threads,
      .on_progress = search.options.on_progress,
      .bookmark = search.bookmark};
  if (search.earlier) annealing.known = {search.earlier->cycle};
  return anneal_gait(search.robot, search.objective, annealing);
}

SearchResult run_paper(const Search& search, std::vector<Genome>& last_population) {
  CyclicOptions cyclic{.legs = static_cast<int>(search.robot.legs.size()),
                       .seed = search.options.seed};
  if (search.earlier) cyclic.population = population_of(*search.earlier);
  const std::unique_ptr<Stepper> stepper = KinematicModel(search.robot).stepper();
  CyclicSearch algorithm(cyclic, *stepper);
  SearchResult result =
      algorithm.run(search.objective, search.options.generations.value_or(kPaperGenerations),
                    search.options.on_progress, search.bookmark);
  last_population = algorithm.population();
  // An earlier gait may have more steps than a genome can hold.
  if (search.earlier && search.objective.score_of(search.earlier->cycle) > result.score_m) {
    result.cycle = search.earlier->cycle;
  }
  return result;
}

/// The search's curve is kept with its state, for the page.
Bookmark bookmark_in(Crew& crew, std::vector<SearchTrace>& traces) {
  Bookmark bookmark{.offer = [&](const std::function<std::string()>& state) {
    crew.offer_state([&] { return packed(traces, state()); });
  }};
  if (!crew.journal().state.empty()) unpack(crew.journal().state, traces, bookmark.state);
  return bookmark;
}

void evolve_on_kinematics(const GaitOptions& options, Pace pace,
                          const std::optional<SavedGait>& earlier, Crew& crew, GaitReport& report) {
  const std::unique_ptr<Objective> objective = kinematic_objective(report.robot, pace);
  const Search search{options,
                      report.robot,
                      pace,
                      *objective,
                      earlier,
                      crew.threads(),
                      bookmark_in(crew, report.progress)};
  const SearchResult result = options.method == GaitMethod::kPaper
                                  ? run_paper(search, report.gait.population)
                                  : run_best(search);
  report.evaluations = result.evaluations;
  report.interrupted = result.interrupted;
  report.gait.cycle = result.cycle;
  report.gait.origin.generations = result.generations;
  report.score = score_cycle(result.cycle, report.robot);
}

/// Empty if the gait walks. The paper's method is judged on its own model alone. A body that is
/// made up from ruler measurements is too rough to discard a gait on, so there the violation is
/// recorded.
std::string check_kinematic_gait(const GaitOptions& options, Crew& crew, GaitReport& report) {
  if (report.score.distance_m > 0 && report.score.footfalls.speed_m_s > 0) {
    if (options.method == GaitMethod::kPaper) return "";
    std::vector<std::string>& violations = report.gait.origin.violations;
    violations = find_cycle_violations(report.gait, report.robot, crew);
    if (violations.empty() || report.robot.scene.empty()) return "";
    return fmt::format(
        "{}: no gait walks: the kinematic model's best fails in physics, where {}. Nothing was "
        "saved; search with --model physics",
        options.robot.name_or_path, fmt::join(violations, ", and "));
  }
  if (report.interrupted) return "stopped before any gait walked; run the same command to go on";
  if (options.method == GaitMethod::kPaper || options.generations) {
    return "no gait that was found keeps walking; try more --generations, or --method best with "
           "its own number of them";
  }
  return options.robot.name_or_path +
         ": no gait walks. A leg can push only if its throw_mm is more than its play_mm, it lifts "
         "by more than contact_tolerance_mm, and other legs balance the body meanwhile; check "
         "those numbers and the hip positions";
}

/// Empty if every motion that was searched for passed its evaluation.
std::string describe_physics_failures(const GaitReport& report, const GaitOptions& options) {
  if (report.failures.empty()) return "";
  std::string text = options.robot.name_or_path + ": ";
  for (const MotionFailure& failure : report.failures) text += failure.cause + ". ";
  if (report.interrupted) return text + "Run the same command to go on";
  text += report.file.empty() ? "Nothing was saved"
                              : "The other motions are saved in " + report.file.string();
  text += fmt::format(
      "; try {}another --seed, {}or stronger servos", options.rollouts ? "more --rollouts, " : "",
      report.failures.front().is_margin_only ? "--pace fast, which keeps no margins, " : "");
  if (report.file.empty()) return text;
  CommandLine retry(options.output, "gait");
  retry.word(options.robot.name_or_path)
      .option("--damage", options.robot.damage)
      .option("--pace", report.gait.origin.pace)
      .option("--from", report.file)
      .option("--motion", to_string(report.failures.front().direction))
      .seed(options.seed + 1);
  return fmt::format("{}. This adds a motion to them: {}", text, retry.text());
}

void validate(const GaitOptions& options, Model model) {
  const bool only_forward = options.motions == std::vector{Direction::kForward};
  if (options.motions.empty() ||
      std::set(options.motions.begin(), options.motions.end()).size() < options.motions.size()) {
    throw InputError("give one or more motions, each of them once");
  }
  if (model == Model::kKinematic && (!only_forward || options.rollouts)) {
    throw InputError(fmt::format("{} needs physics; add --model physics",
                                 only_forward ? "--rollouts" : "any --motion but forward"));
  }
  if (options.method == GaitMethod::kPaper && !only_forward)
    throw InputError("the paper's method only walks forward; leave out --motion or --method");
}

void add_to_traces(const Progress& progress, std::vector<SearchTrace>& traces) {
  constexpr double kMostPoints = 1000;
  if (traces.empty() || traces.back().stage != progress.stage)
    traces.push_back({std::string(progress.stage), std::string(progress.unit)});
  SearchTrace& trace = traces.back();
  if (!trace.done.empty() &&
      progress.done <
          std::min(1.0 * progress.total, trace.done.back() + progress.total / kMostPoints))
    return;
  trace.done.push_back(progress.done);
  trace.speed_m_s.push_back(progress.best_speed_m_s.value_or(0));
}

void save_result(const GaitOptions& options, LongRun& run, GaitReport& report) {
  GaitOrigin& origin = report.gait.origin;
  origin.speed_m_s = report.score.speed_m_s;
  if (!report.physics.empty())
    origin.speed_m_s =
        std::ranges::min_element(report.physics, {}, &MotionScore::direction)->speed_m_s.median;
  origin.finished = !report.interrupted && report.failures.empty();
  if (!origin.violations.empty()) origin.pace = "none";
  if (!run.folder().saves()) return;
  stage_gait(options, run.folder(), report);
  // A gait that replaces its own starting point goes on from the saved file, not the checkpoint.
  std::error_code ignored;
  const bool in_place =
      std::filesystem::equivalent(report.file, options.from, ignored) ||
      std::filesystem::equivalent(report.file, options.from / "gait.json", ignored);
  run.finish(report.interrupted && !in_place);
}

}  // namespace

std::vector<Direction> parse_motions(std::string_view name) {
  std::vector<std::string> names = direction_names();
  names.emplace_back("all");
  const int index = index_of_name(name, names, "motion");
  if (index <= static_cast<int>(Direction::kRight)) return {static_cast<Direction>(index)};
  return {Direction::kForward, Direction::kBackward, Direction::kLeft, Direction::kRight};
}

std::string to_string(Pace pace) { return pace_names()[static_cast<int>(pace)]; }

GaitMethod parse_gait_method(std::string_view name) {
  return static_cast<GaitMethod>(index_of_name(name, method_names(), "method"));
}

Pace parse_pace(std::string_view name) {
  return static_cast<Pace>(index_of_name(name, pace_names(), "pace"));
}

GaitReport evolve_gait(const GaitOptions& options) {
  require_within("generations", options.generations.value_or(0), 0, kMaxGenerations);
  require_within("rollouts", options.rollouts.value_or(kMinRollouts), kMinRollouts, kMaxRollouts);
  GaitReport report;
  report.robot = load_chosen(options.robot);
  const Robot& robot = report.robot;
  std::optional<SavedGait> earlier;
  if (!options.from.empty()) earlier = load_gait(options.from, robot);
  const Model model = model_for(options.robot, robot, earlier);
  validate(options, model);
  if (earlier) report.before = score_on(*earlier, robot, model);

  const Pace pace =
      options.pace.value_or(options.method == GaitMethod::kPaper ? Pace::kFast : Pace::kSafe);
  LongRun run(options, robot.name, {"gait.json"},
              packed(robot_file_text(options.robot.name_or_path), robot.damage,
                     model == Model::kPhysics ? identity_in_physics(robot) : "",
                     earlier ? gait_text(*earlier) : "", options.method, pace, options.generations,
                     options.rollouts, options.motions));
  report.gait.legs = leg_names(robot);
  report.gait.origin = {.version = std::string(version()),
                        .robot = options.robot.name_or_path,
                        .damage = robot.damage,
                        .method = method_names()[static_cast<int>(options.method)],
                        .pace = to_string(pace),
                        .from = options.from.string(),
                        .seed = options.seed,
                        .robot_digest = compute_robot_digest(robot)};
  const auto began = std::chrono::steady_clock::now();
  GaitOptions traced = options;
  traced.on_progress = [&](const Progress& progress) {
    add_to_traces(progress, report.progress);
    return run.on_progress()(progress);
  };
  (model == Model::kPhysics ? evolve_in_physics : evolve_on_kinematics)(traced, pace, earlier,
                                                                        run.crew(), report);
  report.search_s = std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
  const std::string failure = model == Model::kKinematic
                                  ? check_kinematic_gait(options, run.crew(), report)
                              : report.physics.empty() ? describe_physics_failures(report, options)
                                                       : "";
  if (!failure.empty()) {
    run.finish(report.interrupted);
    throw RunError(failure);
  }
  save_result(options, run, report);
  if (!report.interrupted && !report.failures.empty())
    throw RunError(describe_physics_failures(report, options));
  return report;
}

}  // namespace regait
