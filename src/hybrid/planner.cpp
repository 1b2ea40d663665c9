#include "hybrid/planner.hpp"

#include <algorithm>

namespace regait {
namespace {

constexpr int kRounds = 3;
constexpr int kSweeps = 25;

// Taking over costs this share of the span of values, so that the known controller keeps every
// state where nothing is to be gained.
constexpr double kTakeOverCost = 0.0005;
constexpr double kCostOfAFullChange = 0.0006;

// A value is drawn toward that of the unknown by up to kDoubt where the model is unsure, and by
// the novelty of where the step lands.
constexpr double kDoubt = 0.22;
constexpr double kHalfDoubtVariance = 0.08;
constexpr double kNovelty = 0.3;
constexpr double kNovelCaution = 0.9;

// A plan may lead where no trial has been, and needs anchors there.
constexpr int kImaginedAnchors = 80;
constexpr int kImaginedSteps = 600;
constexpr double kImaginedSpacing = 0.03;
constexpr double kImaginedWandering = 0.25;
constexpr double kImaginedRestart = 0.1;

Blend blend_at(const Matrix& anchors, const Row& state) {
  const Vector distances = squared_distances(anchors, state);
  return blend_of({distances.data(), static_cast<std::size_t>(distances.size())});
}

Eigen::Index best_of(const Row& values) {
  Eigen::Index best = 0;
  values.maxCoeff(&best);
  return best;
}

}  // namespace

Planner::Planner(const Experience& experience, const Attitude& attitude, Random& random)
    : experience_(experience),
      model_(experience, attitude.boldness, random),
      anchors_(experience.anchors) {
  // Each step's reward for ever, or a termination's once, bounds the values in any units.
  const Steps& steps = experience.steps;
  const Vector bounds = (steps.terminated.array() > 0)
                            .select(steps.rewards, steps.rewards / (1 - experience.discount));
  const double best = std::max(0.0, bounds.maxCoeff());
  value_span_ = best - std::min(0.0, bounds.minCoeff());
  unknown_value_ = best - attitude.caution * value_span_;
  novel_value_ = best - kNovelCaution * attitude.caution * value_span_;
  for (const auto& start : experience.starts.rowwise())
    starts_.push_back(blend_at(anchors_, start));
  for (int round = 0; round < kRounds; ++round) {
    if (round > 0) imagine_anchors(random);
    add_options(random);
    link_options();
    iterate_values();
  }
}

const Planner::Option& Planner::option(Eigen::Index anchor, Eigen::Index choice) const {
  return options_[anchor * (experience_.actions.rows() + 1) + choice];
}

void Planner::add_options(Random& random) {
  const Matrix& actions = experience_.actions;
  const Steps& steps = experience_.steps;
  const Matrix fresh = anchors_.bottomRows(anchors_.rows() - known_controls_.rows());
  if (fresh.rows() == 0) return;
  const Eigen::Index choices = actions.rows() + 1;
  Matrix controls(fresh.rows() * choices, actions.cols());
  for (Eigen::Index anchor = 0; anchor < fresh.rows(); ++anchor) {
    // The controller may keep state, so it is not called here: the nearest stored step speaks for
    // it.
    append_row(known_controls_,
               steps.known_controls.row(nearest_row(steps.states, fresh.row(anchor))));
    controls.middleRows(anchor * choices, choices) << actions, known_controls_.bottomRows(1);
  }
  std::vector<Forecast> forecasts = model_.forecast(fresh, controls, random);
  for (Eigen::Index row = 0; row < controls.rows(); ++row) {
    const Eigen::Index known_row = row / choices * choices + actions.rows();
    const double change = (controls.row(row) - controls.row(known_row)).norm();
    // An action that equals the known control must not seem better by the luck of its particles.
    options_.push_back(
        {.forecast = forecasts[change < 1e-9 ? known_row : row],
         .cost = row == known_row ? 0 : value_span_ * (kTakeOverCost + kCostOfAFullChange * change),
         .landings = {}});
  }
}

void Planner::link_options() {
  for (Option& each : options_) {
    each.novelty = 0;
    for (int particle = 0; particle < kParticles; ++particle) {
      const Row state = each.forecast.next_states.row(particle);
      each.landings[particle] = blend_at(anchors_, state);
      const double gap =
          kNovelty * (anchors_.row(each.landings[particle][0].index) - state).squaredNorm();
      each.novelty += gap / (1 + gap) / kParticles;
    }
  }
}

double Planner::backed_up(const Option& option, const Vector& values) const {
  double next = 0;
  for (const Blend& landing : option.landings) {
    for (const Share& share : landing) next += share.weight * values[share.index];
  }
  const Forecast& forecast = option.forecast;
  const auto toward = [](double from, double to, double share) {
    return from + share * (to - from);
  };
  double value = forecast.reward + experience_.discount * next / kParticles;
  value = toward(value, novel_value_, option.novelty);
  value = toward(value, forecast.terminal_reward, forecast.termination);
  value = toward(value, unknown_value_,
                 kDoubt * forecast.variance / (forecast.variance + kHalfDoubtVariance));
  return value - option.cost;
}

void Planner::iterate_values() {
  Vector values = Vector::Zero(anchors_.rows());
  if (option_values_.size() > 0)
    values.head(option_values_.rows()) = option_values_.rowwise().maxCoeff();
  option_values_.resize(anchors_.rows(), experience_.actions.rows() + 1);
  for (int sweep = 0; sweep < kSweeps; ++sweep) {
    for (Eigen::Index anchor = 0; anchor < anchors_.rows(); ++anchor) {
      for (Eigen::Index choice = 0; choice < option_values_.cols(); ++choice) {
        option_values_(anchor, choice) = backed_up(option(anchor, choice), values);
      }
      values[anchor] = option_values_.row(anchor).maxCoeff();
    }
  }
}

void Planner::imagine_anchors(Random& random) {
  const Eigen::Index planned = anchors_.rows();
  const auto any_seen = [&] { return random.below(static_cast<int>(experience_.anchors.rows())); };
  Eigen::Index anchor = any_seen();
  for (int step = 0; step < kImaginedSteps && anchors_.rows() < planned + kImaginedAnchors;
       ++step) {
    const Eigen::Index choice = random.chance(kImaginedWandering)
                                    ? random.below(static_cast<int>(option_values_.cols()))
                                    : best_of(option_values_.row(anchor));
    const Option& taken = option(anchor, choice);
    if (random.chance(kImaginedRestart + taken.forecast.termination)) {
      anchor = any_seen();
      continue;
    }
    const int particle = random.below(kParticles);
    const Row state = taken.forecast.next_states.row(particle);
    if (squared_distances(anchors_, state).minCoeff() > kImaginedSpacing * kImaginedSpacing)
      append_row(anchors_, state);
    anchor = taken.landings[particle][0].index;
  }
}

Matrix Planner::advantages() const {
  const Eigen::Index actions = experience_.actions.rows();
  return option_values_.leftCols(actions).colwise() - option_values_.col(actions);
}

double Planner::value_of(const Matrix& advantages) const {
  std::vector<const Option*> taken;
  for (Eigen::Index anchor = 0; anchor < anchors_.rows(); ++anchor) {
    const Eigen::Index best = best_of(advantages.row(anchor));
    taken.push_back(&option(anchor, advantages(anchor, best) > 0 ? best : advantages.cols()));
  }
  Vector values = Vector::Zero(anchors_.rows());
  for (int sweep = 0; sweep < kSweeps; ++sweep) {
    for (Eigen::Index anchor = 0; anchor < anchors_.rows(); ++anchor) {
      values[anchor] = backed_up(*taken[anchor], values);
    }
  }
  double total = 0;
  for (const Blend& start : starts_) {
    for (const Share& share : start) total += share.weight * values[share.index];
  }
  return total / static_cast<double>(starts_.size());
}

}  // namespace regait
