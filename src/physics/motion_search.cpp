#include "physics/motion_search.hpp"

#include <algorithm>

#include "physics/judge.hpp"
#include "physics/stride_space.hpp"
#include "regait/core/cma.hpp"

namespace regait {
namespace {

// Each stage ends when this share of the rollouts has been used.
constexpr double kSeedsUntil = 0.25;
constexpr double kCoarseUntil = 0.85;
constexpr double kMediumUntil = 0.985;

constexpr double kCoarseS = 2.5;
constexpr double kMediumS = 3.5;

constexpr double kLastStep = 0.3;

/// Faults cost less at first, so that the search can pass through them to a better gait.
constexpr double kAddedStrictness = 0.7;

/// Robots are drawn this many at a time, so that they cover the ranges evenly.
constexpr int kRobotsADraw = 6;
constexpr int kMostFinalRobots = 20;
constexpr double kNeverHopeless = -1e9;

/// A rollout is dropped at a third of its time if it is slower than this share of the best so far.
constexpr double kHopelessShare = 0.25;

constexpr double kSteerProbe = 1.5;

// The constraint weight is in leg lengths a second for a violation of 1. It first adapts after
// kConstraintsFrom of the rollouts, and settles where a quarter of the generations violate.
constexpr double kConstraintsFrom = 0.3;
constexpr double kMinConstraintWeight = 0.05;
constexpr double kMaxConstraintWeight = 20;
constexpr double kConstraintWeightGrowth = 1.5;
constexpr double kConstraintWeightDecay = 0.87;
constexpr double kMinFinalConstraintWeight = 2;

struct Rating {
  double fitness = 0;
  double speed_m_s = 0;
  double heading_rad = 0;
  double violation = 0;
};
REGAIT_PACKS(Rating, fitness, speed_m_s, heading_rad, violation)

template <class Range>
std::size_t fittest(const Range& ratings) {
  return std::ranges::max_element(ratings, {}, &Rating::fitness) - ratings.begin();
}

class MotionSearch {
 public:
  MotionSearch(const Body& body, const Simulators& simulators, const MotionRequest& request,
               Crew& crew)
      : body_(body),
        simulators_(simulators),
        request_(request),
        crew_(crew),
        judge_(body, request.direction, request.pace),
        random_(request.seed, Stream::kVariation, static_cast<std::uint32_t>(request.direction)) {}

  FoundMotion run() {
    const Stride seed = best_seed();
    const StrideSpace space(body_, seed);
    Cma cma(
        std::vector<double>(space.size()), request_.first_step, kMotionsAGeneration,
        Random(request_.seed, Stream::kRefinement, static_cast<std::uint32_t>(request_.direction)));
    refine(cma, space, simulators_.coarse, kCoarseS, kCoarseUntil);
    means_.clear();
    refine(cma, space, simulators_.medium, kMediumS, kMediumUntil);
    if (means_.empty()) means_.push_back(space.at(cma.mean()));
    if (request_.enforces_constraints)
      constraint_weight_ = std::max(constraint_weight_, kMinFinalConstraintWeight);
    found_.motion = confirmed();
    return found_;
  }

 private:
  [[nodiscard]] double progress() const {
    return static_cast<double>(found_.rollouts) / request_.rollouts;
  }
  [[nodiscard]] int left_until(double share) const {
    return static_cast<int>(share * request_.rollouts) - found_.rollouts;
  }
  [[nodiscard]] Motion motion_of(const Stride& stride) const {
    return motion_for(body_, stride, request_.direction, request_.pace);
  }

  /// Every motion meets the same robots, so that their differences are their own.
  std::vector<Rating> rate(std::size_t count, const std::function<Motion(std::size_t)>& motion_at,
                           const Simulator& simulator, std::span<const Variation> robots,
                           double duration_s, double hopeless_m_s = kNeverHopeless) {
    // Fine rollouts are compared from one call to the next, so they share one standard.
    const double strictness =
        1 + kAddedStrictness * (&simulator == &simulators_.fine ? 1 : std::pow(progress(), 2));
    const std::vector<Rating> each =
        crew_.map(static_cast<int>(count * robots.size()), [&](int job) {
          const Outcome outcome = simulator.run(
              motion_at(job / robots.size()), robots[job % robots.size()], duration_s,
              [&](const Outcome& so_far) { return judge_.speed_m_s(so_far) >= hopeless_m_s; });
          const double violation = judge_.compute_constraint_violation(outcome);
          return Rating{judge_.fitness(outcome, strictness) -
                            constraint_weight_ * body_.leg_length_m() * violation,
                        judge_.speed_m_s(outcome), outcome.heading_rad, violation};
        });
    std::vector<Rating> means(count);
    for (std::size_t job = 0; job < each.size(); ++job) {
      for (double Rating::* part :
           {&Rating::fitness, &Rating::speed_m_s, &Rating::heading_rad, &Rating::violation}) {
        means[job / robots.size()].*part += each[job].*part / static_cast<double>(robots.size());
      }
    }
    found_.rollouts += static_cast<int>(each.size());
    best_m_s_ = means[fittest(means)].speed_m_s;
    found_.interrupted =
        found_.interrupted || (request_.go_on && !request_.go_on(found_.rollouts, best_m_s_));
    return means;
  }

  std::vector<Rating> rate(const std::vector<Stride>& strides, const Simulator& simulator,
                           std::span<const Variation> robots, double duration_s,
                           double hopeless_m_s = kNeverHopeless) {
    return rate(
        strides.size(), [&](std::size_t index) { return motion_of(strides[index]); }, simulator,
        robots, duration_s, hopeless_m_s);
  }

  Stride best_seed() {
    std::vector<Stride> seeds = seed_strides(body_, request_.cycles);
    std::ranges::copy_if(request_.strides, std::inserter(seeds, seeds.begin()),
                         [&](const Stride& stride) { return stride.size() == stride_size(body_); });

    seeds.resize(std::clamp<std::size_t>(left_until(kSeedsUntil) / 2, 1, seeds.size()));
    if (seeds.size() == 1) return seeds.front();
    return seeds[fittest(rate(seeds, simulators_.coarse, request_.robots(2, random_), kCoarseS))];
  }

  void adapt_constraint_weight(double best_violation) {
    if (!request_.enforces_constraints || progress() < kConstraintsFrom) return;
    constraint_weight_ = best_violation > 0
                             ? std::clamp(constraint_weight_ * kConstraintWeightGrowth,
                                          kMinConstraintWeight, kMaxConstraintWeight)
                             : std::max(constraint_weight_ * kConstraintWeightDecay,
                                        request_.first_constraint_weight);
  }

  void refine(Cma& cma, const StrideSpace& space, const Simulator& simulator, double duration_s,
              double until) {
    std::vector<Variation> robots;
    while (!found_.interrupted && left_until(until) >= kMotionsAGeneration) {
      if (robots.empty()) robots = request_.robots(kRobotsADraw, random_);
      cma.set_step(request_.first_step * std::pow(kLastStep / request_.first_step, progress()));
      std::vector<Stride> strides;
      for (const std::vector<double>& point : cma.ask()) strides.push_back(space.at(point));
      std::vector<double> scores;
      const double hopeless_m_s = best_m_s_ > 0 ? kHopelessShare * best_m_s_ : kNeverHopeless;
      const std::vector<Rating> ratings =
          rate(strides, simulator, std::span(robots).last(1), duration_s, hopeless_m_s);
      std::ranges::transform(ratings, std::back_inserter(scores), &Rating::fitness);
      adapt_constraint_weight(ratings[fittest(ratings)].violation);
      robots.pop_back();
      cma.tell(scores);
      means_.push_back(space.at(cma.mean()));
      ++found_.generations;
    }
  }

  /// Each generation met other robots, so the mean over the last few suits more of them than the
  /// last one.
  [[nodiscard]] Stride averaged(std::size_t generations) const {
    const auto last = std::span(means_).last(std::min(generations, means_.size()));
    Stride sum(last.front().size());
    for (const Stride& mean : last) {
      for (std::size_t number = 0; number < sum.size(); ++number)
        sum[number] += mean[number] / static_cast<double>(last.size());
    }
    return sum;
  }

  /// Compares the finalists with the fine solver, then trims the winner's steering.
  Motion confirmed() {
    std::vector<Motion> finalists{motion_of(averaged(6)), motion_of(averaged(1)),
                                  motion_of(averaged(18))};
    if (request_.rival) finalists.push_back(*request_.rival);
    const int each = std::min(found_.interrupted ? 2 : kMostFinalRobots,
                              left_until(1) / static_cast<int>(finalists.size() + 2));
    if (each < 1) return request_.rival.value_or(finalists.front());
    const std::vector<Variation> robots = request_.robots(each, random_);
    std::vector<Rating> ratings = rate(
        finalists.size(), [&](std::size_t index) { return finalists[index]; }, simulators_.fine,
        robots, kRolloutS);
    const Rating winner = ratings[fittest(ratings)];
    Stride stride = finalists[fittest(ratings)].stride;
    if (turns(request_.direction) || found_.interrupted || stride.size() != stride_size(body_))
      return finalists[fittest(ratings)];
    const auto try_steering = [&](double change) {
      Stride steered = stride;
      steered[kSteer] += change;
      finalists.push_back(motion_of(steered));
      ratings.push_back(rate({steered}, simulators_.fine, robots, kRolloutS).front());
      return ratings.back().heading_rad;
    };
    // Steering shortens the left strokes, which turns a forward walk to the left.
    const double probe =
        std::copysign(kSteerProbe, -sense_of(request_.direction) * winner.heading_rad);
    const double gain_rad = winner.heading_rad - try_steering(probe);
    if (gain_rad != 0) try_steering(probe * std::clamp(winner.heading_rad / gain_rad, -3.0, 3.0));
    return finalists[fittest(ratings)];
  }

  const Body& body_;
  const Simulators& simulators_;
  const MotionRequest& request_;
  Crew& crew_;
  Judge judge_;
  Random random_;
  double constraint_weight_ = request_.first_constraint_weight;
  double best_m_s_ = 0;
  std::vector<Stride> means_;  ///< one for each generation of this stage
  FoundMotion found_;
};

}  // namespace

FoundMotion search_motion(const Body& body, const Simulators& simulators,
                          const MotionRequest& request, Crew& crew) {
  return MotionSearch(body, simulators, request, crew).run();
}

}  // namespace regait
