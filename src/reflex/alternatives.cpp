#include "reflex/alternatives.hpp"

#include <algorithm>
#include <deque>

#include "body/kinematics.hpp"
#include "physics/stride_space.hpp"
#include "regait/core/cma.hpp"

namespace regait {
namespace {

constexpr int kCandidates = 24;
constexpr int kAttempts = 2;
constexpr double kCyclesBefore = 0.7;  ///< so that the alternative begins as the obstacle does
constexpr double kFirstSpread = 1.3;
constexpr double kLastSpread = 0.5;
constexpr int kAveragedGenerations = 5;

// Obstacles, as multiples of the size that stalls the gait.
constexpr double kEasiest = 0.9;
constexpr double kHardest = 1.45;
constexpr double kSteepestRad = 0.56;
constexpr double kMasteredShare = 0.5;
constexpr double kGrowth = 1.03;

/// For each radian by which a joint must jump to get into the loop, root-mean-square.
constexpr double kJumpCost = 0.1;

// In a cycle.
constexpr double kSteeredTurnRad = 6 * kDegreeRad;
constexpr double kSteeredTurnOnObstaclesRad = 10 * kDegreeRad;

std::vector<Frame> loop_of(const Subject& subject, const Stride& stride) {
  return motion_for(subject.body, stride, Direction::kForward, subject.pace).loop;
}

double gap_rad(const Frame& one, const Frame& other) {
  const Eigen::Index size = std::ssize(one);
  return (Eigen::VectorXd::Map(one.data(), size) - Eigen::VectorXd::Map(other.data(), size))
             .norm() /
         std::sqrt(size);
}

/// A gait from the paper's method or the kinematic model has no stride of its own.
Stride nearest_stride(const Subject& subject) {
  if (subject.motion.stride.size() == stride_size(subject.body)) return subject.motion.stride;
  const std::vector<Frame>& wanted = subject.motion.loop;
  std::pair<double, Stride> best{1e9, {}};
  for (Stride stride : seed_strides(subject.body, {})) {
    for (int phase = 0; phase < 25; ++phase) {
      stride[kStartPhase] = phase;
      const std::vector<Frame> loop = loop_of(subject, stride);
      double gap = 0;
      for (std::size_t frame = 0; frame < wanted.size(); ++frame)
        gap += gap_rad(wanted[frame], loop[frame * loop.size() / wanted.size()]);
      if (gap < best.first) best = {gap, stride};
    }
  }
  return best.second;
}

/// One family's search, by CMA-ES on ground that is drawn afresh for each generation.
class FamilySearch {
 public:
  FamilySearch(const Subject& subject, const Alternatives& known, std::vector<Obstacle> kinds,
               Crew& crew)
      : subject_(subject),
        known_(known),
        sizes_(known.limits),
        kinds_(std::move(kinds)),
        crew_(crew),
        random_(0, Stream::kAlternatives, static_cast<std::uint32_t>(kinds_.front())) {}

  std::optional<Stride> run(int generations, const std::function<bool()>& go_on) {
    const StrideSpace space(subject_.body, best_seed());
    Cma cma(std::vector<double>(space.size()), kFirstSpread, kCandidates, Random(random_.bits()));
    std::vector<double> mean(space.size());
    const int averaged = std::min(generations, kAveragedGenerations);
    for (int generation = 0; generation < generations; ++generation) {
      cma.set_step(kFirstSpread *
                   std::pow(kLastSpread / kFirstSpread, 1.0 * generation / generations));
      std::vector<Stride> strides;
      for (const std::vector<double>& point : cma.ask()) strides.push_back(space.at(point));
      cma.tell(rate(strides, kAttempts));
      if (!go_on()) return std::nullopt;
      if (generation < generations - averaged) continue;
      std::ranges::transform(cma.mean(), mean, mean.begin(),
                             [&](double add, double sum) { return sum + add / averaged; });
    }
    return space.at(mean);
  }

 private:
  Stride best_seed() {
    std::vector<Stride> seeds;
    for (const double rate : {0.0, -3.0, -6.0}) {
      for (const double lift : {0.0, 3.0, 6.0, 9.0}) {
        for (const double height : {-2.0, 0.0, 2.0}) {
          Stride& seed = seeds.emplace_back(known_.plain);
          seed[kRate] = std::min(seed[kRate], 0.5) + rate;
          seed[kLift] += lift;
          seed[kHeight] += height;
        }
      }
    }
    const std::vector<double> scores = rate(seeds, 3 * kAttempts);
    return seeds[std::ranges::max_element(scores) - scores.begin()];
  }

  /// Every stride meets the same ground and robots, which cover the sizes evenly.
  std::vector<double> rate(const std::vector<Stride>& strides, int attempts) {
    std::deque<Simulator> grounds;
    std::vector<WalkerStart> starts;
    std::vector<Obstacle> kinds;
    for (const Variation& robot : variations(attempts, random_)) {
      const Obstacle kind = kinds.emplace_back(kinds_[drawn_++ % kinds_.size()]);
      const double share = (static_cast<double>(starts.size()) + random_.unit()) / attempts;
      double size = sizes_[static_cast<int>(kind)] * std::lerp(kEasiest, kHardest, share);
      if (kind == Obstacle::kRamp)
        size = std::min(size, std::min(kSteepestRad, 0.9 * std::atan(robot.friction)));
      // Often short enough to reach the crest, where a trunk may catch.
      const double length_m =
          subject_.front_m + subject_.rear_m + random_.uniform(0.5, 6) * subject_.cycle_m();
      grounds.emplace_back(subject_.body, Fidelity::kMedium,
                           obstacle_of(kind, size, length_m, subject_, random_));
      starts.push_back(start_before_obstacle(subject_, robot, kCyclesBefore, random_));
    }
    ++drawn_;  // so that each kind is sometimes the harder attempt
    const auto walked = crew_.map(static_cast<int>(strides.size()), [&](int index) {
      const std::vector<Frame> loop = loop_of(subject_, strides[index]);
      std::vector<double> headways(attempts);
      for (int attempt = 0; attempt < attempts; ++attempt)
        headways[attempt] = headway(grounds[attempt], subject_, loop, starts[attempt]);
      return std::pair(headways, gap_rad(loop.front(), subject_.motion.loop.front()));
    });
    Eigen::MatrixXd headways(strides.size(), attempts);
    std::vector<double> scores;
    for (const auto& [each, jump_rad] : walked) {
      auto row = headways.row(std::ssize(scores));
      row = Eigen::RowVectorXd::Map(each.data(), attempts);
      scores.push_back(row.mean() - kJumpCost * jump_rad);
    }
    for (int attempt = 0; attempt < attempts; ++attempt) {
      if (headways.col(attempt).mean() > kMasteredShare)
        sizes_[static_cast<int>(kinds[attempt])] *= kGrowth;
    }
    return scores;
  }

  const Subject& subject_;
  const Alternatives& known_;
  std::vector<double> sizes_;  ///< of each kind of obstacle; they grow as the strides get better
  std::vector<Obstacle> kinds_;
  Crew& crew_;
  Random random_;
  std::size_t drawn_ = 0;
};

/// On the level, in a cycle.
double turn_rad_of(const Simulator& level, const Subject& subject, const std::vector<Frame>& loop) {
  constexpr int kCycles = 3;
  Repertoire repertoire = subject.alone();
  repertoire.loops.push_back({"", loop});
  Walker walker(level, repertoire, {});
  walker.walk(1);
  const double before_rad = walker.turn_rad();
  for (int cycle = 0; cycle < kCycles; ++cycle) walker.walk(1);
  return walker.fell() ? 0 : (walker.turn_rad() - before_rad) / kCycles;
}

/// Shortens the strokes on one side until the robot turns by about `turn_rad` in a cycle.
std::vector<Frame> steered(const Simulator& level, const Subject& subject, const Stride& stride,
                           double turn_rad) {
  std::pair<double, std::vector<Frame>> best{1e9, {}};
  for (const double shortening : {1.0, 2.0, 3.0, 4.5, 6.0, 8.0, 11.0, 15.0, 22.0, 35.0}) {
    Stride bent = stride;
    for (std::size_t leg = 0; leg < subject.body.limbs.size(); ++leg) {
      if (turn_rad * standing_foot(subject.body.limbs[leg]).y() > 0)
        bent[leg_number(leg, kLegStroke)] -= shortening;
    }
    std::vector<Frame> loop = loop_of(subject, bent);
    const double miss_rad = std::abs(turn_rad_of(level, subject, loop) - turn_rad);
    if (miss_rad < best.first) best = {miss_rad, std::move(loop)};
  }
  return best.second;
}

}  // namespace

std::optional<Alternatives> evolve_alternatives(const Subject& subject, int generations, Crew& crew,
                                                const ProgressCallback& on_progress) {
  const auto limits = limits_of(subject);
  Alternatives found{{limits.begin(), limits.end()}, nearest_stride(subject), {}, {}};
  int done = 0;
  const auto go_on = [&] {
    return keep_going(on_progress, {"preparation step", ++done, 2 * generations});
  };
  const auto climbing =
      FamilySearch(subject, found, {Obstacle::kRamp}, crew).run(generations, go_on);
  if (!climbing) return std::nullopt;
  const auto stepping = FamilySearch(subject, found, {Obstacle::kStep, Obstacle::kRough}, crew)
                            .run(generations, go_on);
  if (!stepping) return std::nullopt;
  found.climbing = *climbing;
  found.stepping = *stepping;
  return found;
}

Repertoire repertoire_of(const Subject& subject, const Alternatives& alternatives) {
  const Simulator level(subject.body, Fidelity::kMedium);
  Repertoire repertoire{subject.motion.start, {}};
  for (const auto& [name, stride] : {std::pair<std::string, Stride>("gait", alternatives.plain),
                                     {"climbing", alternatives.climbing},
                                     {"high steps", alternatives.stepping}}) {
    const double turn_rad = repertoire.loops.empty() ? kSteeredTurnRad : kSteeredTurnOnObstaclesRad;
    repertoire.loops.push_back(
        {name, repertoire.loops.empty() ? subject.motion.loop : loop_of(subject, stride)});
    repertoire.loops.push_back({name + ", left", steered(level, subject, stride, turn_rad)});
    repertoire.loops.push_back({name + ", right", steered(level, subject, stride, -turn_rad)});
  }
  return repertoire;
}

Control control_of_loop(int loop) {
  constexpr std::array kSides{0.0, 1.0, -1.0};
  return {kSides[loop % kSteerings], loop / kSteerings == 1 ? 1.0 : 0.0,
          loop / kSteerings == 2 ? 1.0 : 0.0};
}

}  // namespace regait
