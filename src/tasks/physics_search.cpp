// `regait gait` in physics: searches each motion until it passes its evaluation.
#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "physics/evaluation.hpp"
#include "physics/frame_checks.hpp"
#include "physics/judge.hpp"
#include "physics/motion_search.hpp"
#include "physics/ramp.hpp"
#include "physics/scene.hpp"
#include "physics/stride_space.hpp"
#include "regait/core/text.hpp"
#include "regait/kinematic/model.hpp"
#include "regait/search/annealing.hpp"
#include "regait/search/cyclic_search.hpp"
#include "tasks/in_physics.hpp"

namespace regait {
namespace {

constexpr int kSafeRollouts = 5000;
constexpr int kFastRollouts = 14'000;
constexpr int kPaperPhysicsGenerations = 100;

constexpr int kSeedGenerations = 100;

/// Backward and the turns start from the forward stride, and matter less.
constexpr double kLaterMotionFraction = 0.4;

/// A motion that fails its evaluation is searched for again. Under a cap from the user, the safe
/// pace keeps back a fraction of the rollouts for that.
constexpr int kMaxRetryCount = 3;
constexpr int kMinRetryRollouts = 30;
constexpr int kMaxRetryRollouts = 3000;
constexpr double kRetryFraction = 0.2;
constexpr double kRetryConstraintWeight = 4;
constexpr int kMaxRepairEvaluations = 4;
constexpr double kRepairStep = 0.45;

/// The distance walked on the nominal robot, as the paper scores it.
class PhysicsObjective final : public Objective {
 public:
  PhysicsObjective(const Robot& robot, const Body& body, const Simulator& simulator, Crew& crew)
      : robot_(robot), body_(body), simulator_(simulator), crew_(crew) {}

  void score(std::span<const ActivationCycle> cycles, std::span<double> scores_m) const override {
    const auto distances_m = crew_.map(static_cast<int>(cycles.size()), [&](int index) {
      ActivationCycle trial;  // only as much as is played, since a cycle may last minutes
      for (const Activation activation :
           played(cycles[index], static_cast<int>(1000 * kRolloutS / kTickMs)))
        trial.start.push_back({activation, 1});
      const Outcome outcome = simulator_.run(ramped(trial, robot_, body_), Variation(), kRolloutS);
      return outcome.failed || cycles[index].loop.empty() ? 0 : outcome.forward_m;
    });
    std::ranges::copy(distances_m, scores_m.begin());
  }

 private:
  const Robot& robot_;
  const Body& body_;
  const Simulator& simulator_;
  Crew& crew_;
};

struct EvaluatedMotion {
  Motion motion;
  MotionScore score;
  std::vector<std::string> violations;  ///< of what the method and the pace require
};

class PhysicsSearch {
 public:
  PhysicsSearch(const GaitOptions& options, Pace pace, const std::optional<SavedGait>& earlier,
                Crew& crew, GaitReport& report)
      : options_(options),
        pace_(pace),
        earlier_(earlier),
        report_(report),
        robot_(report.robot),
        crew_(crew),
        body_(body_to_search(robot_)),
        simulators_(body_),
        evaluation_body_(body_for(robot_)),
        evaluation_simulator_(evaluation_body_, Fidelity::kFine) {
    if (earlier) earlier_frames_ = frames_for(*earlier, robot_, body_);
    reserve_evaluations();
  }

  void run() {
    if (const Motion* before = find_earlier_motion(options_.motions.front()))
      report_.before->physics = {evaluate(*before).score};
    report_.gait.frames = {joint_names(robot_), body_.stand(), {}};
    if (options_.method == GaitMethod::kPaper) {
      run_paper_method();
    } else {
      search_each_motion();
    }
    if (!report_.physics.empty() && report_.gait.origin.violations.empty()) keep_earlier_motions();
  }

 private:
  [[nodiscard]] const Motion* find_earlier_motion(Direction direction) const {
    const auto found = std::ranges::find(earlier_frames_.motions, direction, &Motion::direction);
    return found == earlier_frames_.motions.end() ? nullptr : &*found;
  }

  /// Whether an earlier motion was made for this stance and damage, and may still be played.
  [[nodiscard]] bool is_reusable(const Motion& motion) const {
    const JointGait gait{{}, body_.stand(), {motion}};
    const std::vector<JointConstraint> joints = get_joint_constraints(body_);
    return earlier_->frames && options_.method == GaitMethod::kBest &&
           earlier_->origin.damage == robot_.damage && earlier_->origin.faults.empty() &&
           earlier_frames_.stand == body_.stand() &&
           find_locked_joint_motion(gait, joints).empty() &&
           find_limit_violation(gait, joints).empty() && find_speed_violation(gait, joints).empty();
  }

  void reserve_evaluations() {
    int motion_count = static_cast<int>(options_.motions.size());
    motion_count += find_earlier_motion(options_.motions.front()) != nullptr ? 1 : 0;
    for (const Motion& motion : earlier_frames_.motions)
      motion_count +=
          !std::ranges::contains(options_.motions, motion.direction) && is_reusable(motion) ? 1 : 0;
    // A fine rollout costs as much as 30 coarse ones, so a short search gets a short evaluation.
    const int rollouts = options_.rollouts.value_or(kMaxRollouts);
    evaluation_rollouts_ =
        std::clamp(rollouts / motion_count / 150, kPreflightRolloutCount, kExaminations);
    if (!options_.rollouts) return;
    search_rollouts_ = rollouts - motion_count * evaluation_rollouts_;
    if (*search_rollouts_ < 0) {
      throw InputError(fmt::format("rollouts is {}, too few to check {} motions; give at least {}",
                                   rollouts, motion_count, motion_count * evaluation_rollouts_));
    }
  }

  EvaluatedMotion evaluate(const Motion& motion) {
    report_.evaluations += evaluation_rollouts_;
    MotionScore score = evaluate_motion(evaluation_body_, evaluation_simulator_, motion,
                                        {evaluation_rollouts_, options_.seed}, crew_);
    std::vector<std::string> violations =
        score.faults.empty() && pace_ == Pace::kSafe ? score.margins_missed : score.faults;
    return {motion, std::move(score), std::move(violations)};
  }

  void add_motion(EvaluatedMotion evaluated) {
    std::vector<Motion>& motions = report_.gait.frames->motions;
    motions.push_back(std::move(evaluated.motion));
    std::ranges::sort(motions, {}, &Motion::direction);
    report_.physics.push_back(std::move(evaluated.score));
  }

  void add_failure(const EvaluatedMotion& evaluated) {
    const Direction direction = evaluated.motion.direction;
    report_.failures.push_back(
        {direction,
         fmt::format("no {} gait {}: with the best that was found, {}", to_string(direction),
                     evaluated.score.faults.empty() ? "keeps the safe margins" : "walks",
                     fmt::join(evaluated.violations, ", and ")),
         evaluated.score.faults.empty()});
  }

  /// It seeks distance alone, so only a gait that goes nowhere is refused.
  void run_paper_method() {
    int generations = options_.generations.value_or(search_rollouts_ ? kMaxGenerations
                                                                     : kPaperPhysicsGenerations);
    if (search_rollouts_)
      generations = std::min(generations, *search_rollouts_ / kPaperPopulation - 1);
    if (generations < 0)
      throw InputError(
          "--rollouts is too few for one generation of the paper's method; give at least 100");
    CyclicOptions cyclic{.legs = static_cast<int>(robot_.legs.size()), .seed = options_.seed};
    if (earlier_) cyclic.population = population_of(*earlier_);
    const std::unique_ptr<Stepper> stepper = KinematicModel(robot_).stepper();
    CyclicSearch algorithm(cyclic, *stepper);
    const SearchResult result = algorithm.run(
        PhysicsObjective(robot_, body_, simulators_.medium, crew_), generations,
        [&](Progress progress) {
          progress.best_speed_m_s = progress.best_speed_m_s.value_or(0) * kTrialS / kRolloutS;
          return keep_going(options_.on_progress, progress);
        });
    report_.gait.cycle = result.cycle;
    report_.gait.population = algorithm.population();
    report_.gait.origin.generations = result.generations;
    report_.evaluations += result.evaluations;
    report_.interrupted = result.interrupted;
    EvaluatedMotion evaluated = evaluate(ramped(result.cycle, robot_, body_));
    if (evaluated.score.speed_m_s.median <= 0) return add_failure(evaluated);
    if (pace_ == Pace::kSafe) report_.gait.origin.violations = evaluated.score.margins_missed;
    add_motion(std::move(evaluated));
  }

  [[nodiscard]] MotionRequest make_first_request() const {
    MotionRequest request{.pace = pace_, .seed = options_.seed, .enforces_constraints = true};
    request.cycles = {
        anneal_gait(
            robot_, KinematicModel(robot_),
            {.seed = options_.seed, .generations = kSeedGenerations, .threads = crew_.threads()})
            .cycle};
    if (earlier_ && !earlier_->cycle.loop.empty()) request.cycles.push_back(earlier_->cycle);
    for (const Motion& motion : earlier_frames_.motions) request.strides.push_back(motion.stride);
    return request;
  }

  /// The opposite turn's stride, if `motion` is a turn and the robot is symmetric.
  [[nodiscard]] std::optional<Stride> mirror_turn(const Motion& motion) const {
    const std::vector<std::size_t> mirror_legs = twins_of(body_);
    if (!turns(motion.direction) || mirror_legs.empty() ||
        motion.stride.size() != stride_size(body_))
      return std::nullopt;
    return mirrored(motion.stride, mirror_legs);
  }

  void add_seed(const Motion& motion, MotionRequest& request) const {
    request.strides.insert(request.strides.begin(), motion.stride);
    if (const std::optional<Stride> opposite = mirror_turn(motion))
      request.strides.insert(request.strides.begin(), *opposite);
  }

  [[nodiscard]] bool can_afford_evaluation() const {
    return report_.evaluations + evaluation_rollouts_ <= options_.rollouts.value_or(kMaxRollouts);
  }

  /// If one turn failed and the other passed, tries the other's mirror image in its place.
  void replace_failed_turn() {
    const auto failure = std::ranges::find_if(report_.failures, turns, &MotionFailure::direction);
    const std::vector<Motion>& motions = report_.gait.frames->motions;
    const auto passed = std::ranges::find_if(motions, turns, &Motion::direction);
    if (failure == report_.failures.end() || passed == motions.end() || !can_afford_evaluation())
      return;
    const std::optional<Stride> stride = mirror_turn(*passed);
    if (!stride) return;
    EvaluatedMotion evaluated = evaluate(motion_for(body_, *stride, failure->direction, pace_));
    if (!evaluated.violations.empty()) return;
    report_.failures.erase(failure);
    add_motion(std::move(evaluated));
    std::ranges::sort(report_.physics, {}, &MotionScore::direction);
  }

  EvaluatedMotion run_attempt(const MotionRequest& request) {
    const FoundMotion found = search_motion(body_, simulators_, request, crew_);
    done_rollouts_ += found.rollouts;
    report_.evaluations += found.rollouts;
    report_.gait.origin.generations += found.generations;
    report_.interrupted = found.interrupted;
    return evaluate(found.motion);
  }

  /// Ranks gentler variants of `failed` on the mean robot, and evaluates the best until one passes.
  std::optional<EvaluatedMotion> repair_motion(const Motion& failed) {
    if (failed.stride.size() != stride_size(body_)) return std::nullopt;
    std::vector<Motion> variants;
    for (const Stride& stride : make_gentler_strides(failed.stride) | std::views::drop(1)) {
      if (std::ssize(variants) < retry_rollouts_ - 2 * evaluation_rollouts_)
        variants.push_back(motion_for(body_, stride, failed.direction, pace_));
    }
    if (variants.empty()) return std::nullopt;
    const Judge judge(body_, failed.direction, pace_);
    const auto count = static_cast<int>(variants.size());
    auto ranking = crew_.map(count, [&](int index) {
      const Outcome outcome =
          evaluation_simulator_.run(variants[index], middling_build(), kRolloutS);
      return std::tuple(judge.compute_constraint_violation(outcome), -judge.fitness(outcome, 1),
                        index);
    });
    report_.evaluations += count;
    retry_rollouts_ -= count;
    std::ranges::sort(ranking);
    for (const int index :
         ranking | std::views::elements<2> | std::views::take(kMaxRepairEvaluations)) {
      if (retry_rollouts_ < 2 * evaluation_rollouts_) break;
      retry_rollouts_ -= evaluation_rollouts_;
      EvaluatedMotion evaluated = evaluate(variants[index]);
      if (evaluated.violations.empty()) return evaluated;
    }
    return std::nullopt;
  }

  /// One search, and if its motion fails, a repair of that motion.
  EvaluatedMotion search_and_repair(const MotionRequest& request) {
    EvaluatedMotion found = run_attempt(request);
    if (found.violations.empty() || report_.interrupted) return found;
    return repair_motion(found.motion).value_or(std::move(found));
  }

  /// Retries weigh the constraints fully from the start. Odd ones go on from the best attempt, and
  /// even ones start afresh.
  EvaluatedMotion search_until_feasible(const MotionRequest& request) {
    const auto count_violations = [](const EvaluatedMotion& evaluated) {
      return std::pair(evaluated.score.faults.size(), evaluated.violations.size());
    };
    EvaluatedMotion best = search_and_repair(request);
    for (int retry = 1; retry <= kMaxRetryCount && !best.violations.empty() && !report_.interrupted;
         ++retry) {
      MotionRequest repeated = request;
      // One evaluation is for this retry, and one is left for a mirrored turn.
      repeated.rollouts = std::min(kMaxRetryRollouts, retry_rollouts_ - 2 * evaluation_rollouts_);
      if (repeated.rollouts < kMinRetryRollouts) break;
      repeated.seed = Random(options_.seed, Stream::kRunSeeds, retry).bits();
      repeated.first_constraint_weight = kRetryConstraintWeight;
      repeated.rival.reset();
      if (retry % 2 == 1 && best.motion.stride.size() == stride_size(body_)) {
        repeated.strides = make_gentler_strides(best.motion.stride);
        repeated.first_step = kRepairStep;
      }
      retry_rollouts_ -= repeated.rollouts + evaluation_rollouts_;
      total_rollouts_ += repeated.rollouts;
      EvaluatedMotion attempt = search_and_repair(repeated);
      if (count_violations(attempt) <= count_violations(best)) best = std::move(attempt);
    }
    return best;
  }

  void search_each_motion() {
    const double budget_multiple =
        1 + kLaterMotionFraction * static_cast<double>(options_.motions.size() - 1);
    double first_rollouts = pace_ == Pace::kSafe ? kSafeRollouts : kFastRollouts;
    if (options_.generations)
      first_rollouts =
          std::min<double>(kMaxRollouts, 1.0 * *options_.generations * kMotionsAGeneration);
    if (search_rollouts_) {
      retry_rollouts_ =
          pace_ == Pace::kSafe ? static_cast<int>(kRetryFraction * *search_rollouts_) : 0;
      if (retry_rollouts_ < kMinRetryRollouts + 2 * evaluation_rollouts_) retry_rollouts_ = 0;
      const double cap = (*search_rollouts_ - retry_rollouts_) / budget_multiple;
      first_rollouts = options_.generations ? std::min(first_rollouts, cap) : cap;
    }
    total_rollouts_ = static_cast<int>(first_rollouts * budget_multiple);
    MotionRequest request = make_first_request();
    request.go_on = [&](int rollouts, double speed_m_s) {
      return keep_going(options_.on_progress,
                        {"rollout", done_rollouts_ + rollouts, total_rollouts_, speed_m_s,
                         to_string(request.direction)});
    };
    for (const Direction direction : options_.motions) {
      const bool is_first = direction == options_.motions.front();
      request.direction = direction;
      request.rollouts = static_cast<int>((is_first ? 1 : kLaterMotionFraction) * first_rollouts);
      const Motion* earlier = find_earlier_motion(direction);
      const bool competes =
          earlier != nullptr && is_reusable(*earlier) && earlier_->origin.pace == to_string(pace_);
      request.rival = competes ? std::optional(*earlier) : std::nullopt;
      EvaluatedMotion found = search_until_feasible(request);
      add_seed(found.motion, request);
      // A stopped search saves what walks, with its missed margins on record, rather than nothing.
      if (report_.interrupted && is_first && found.score.faults.empty())
        report_.gait.origin.violations = std::exchange(found.violations, {});
      found.violations.empty() ? add_motion(std::move(found)) : add_failure(found);
      if (report_.interrupted || report_.physics.empty()) return;
    }
    replace_failed_turn();
  }

  void keep_earlier_motions() {
    JointGait& gait = *report_.gait.frames;
    for (const Motion& motion : earlier_frames_.motions) {
      if (std::ranges::contains(gait.motions, motion.direction, &Motion::direction)) continue;
      if (can_afford_evaluation() && is_reusable(motion)) {
        if (EvaluatedMotion kept = evaluate(motion); kept.violations.empty()) {
          add_motion(std::move(kept));
          report_.kept_motions.push_back(motion.direction);
          continue;
        }
      }
      report_.motions_left_out = true;
    }
    if (!std::ranges::contains(report_.kept_motions, Direction::kForward)) return;
    JointGait with_reflexes = gait;
    with_reflexes.reflexes = earlier_frames_.reflexes;
    if (!find_speed_violation(with_reflexes, get_joint_constraints(body_)).empty() ||
        !find_limit_violation(with_reflexes, get_joint_constraints(body_)).empty())
      return;
    gait = std::move(with_reflexes);
    report_.gait.reflex_policy = earlier_->reflex_policy;
  }

  const GaitOptions& options_;
  Pace pace_;
  const std::optional<SavedGait>& earlier_;
  GaitReport& report_;
  const Robot& robot_;
  Crew& crew_;
  Body body_;  ///< with its end stops moved in to the calibrated limits
  Simulators simulators_;
  Body evaluation_body_;  ///< as the pre-flight check simulates it
  Simulator evaluation_simulator_;
  JointGait earlier_frames_;
  int evaluation_rollouts_ = 0;
  std::optional<int> search_rollouts_;  ///< what the user's cap leaves for searching
  int retry_rollouts_ = kMaxRollouts;   ///< still available, with their evaluations
  int done_rollouts_ = 0;
  int total_rollouts_ = 0;
};

}  // namespace

void evolve_in_physics(const GaitOptions& options, Pace pace,
                       const std::optional<SavedGait>& earlier, Crew& crew, GaitReport& report) {
  PhysicsSearch(options, pace, earlier, crew, report).run();
}

}  // namespace regait
