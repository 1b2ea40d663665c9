#include "regait/biped/plant.hpp"

#include <algorithm>
#include <cmath>

#include "biped/equations.hpp"
#include "regait/core/error.hpp"
#include "regait/core/random.hpp"

namespace regait {
namespace {

constexpr double kPaperRouteM = 3;
constexpr double kPaperRiseM = 0.1;
constexpr double kLongestTrialShare = 40;

/// A stride earns up to this, so a fall costs more than a whole trial's progress earns.
constexpr double kStrideReward = 0.009;

/// Twice the stride that crosses in time. Longer ones earn no more, so the linear controller's
/// walk on the flat cannot be bettered.
constexpr double kFullStrideM = 2 * kPaperRouteM / 100;

/// Strides shorten as the floor steepens, so the steps needed go with the height as well.
int step_limit_on(const Terrain& terrain) {
  double lowest_m = terrain.height_m(0);
  double rise_m = 0;
  for (const TerrainPoint& point : terrain.points()) {
    lowest_m = std::min(lowest_m, point.height_m);
    rise_m = std::max(rise_m, point.height_m - lowest_m);
  }
  const double share = std::max(terrain.end_m() / kPaperRouteM, rise_m / kPaperRiseM);
  return static_cast<int>(
      std::lround(kBipedTrialSteps * std::clamp(share, 1.0, kLongestTrialShare)));
}

}  // namespace

BipedPlant::BipedPlant(BipedModel model, BipedReward reward)
    : model_(std::move(model)),
      reward_(model_.terrain().points().empty() ? BipedReward::kFalls : reward),
      step_limit_(step_limit_on(model_.terrain())) {}

Observation BipedPlant::observation() const {
  return {state_.angle_rad[kStancePitch], state_.rate_rad_s[kStancePitch],
          state_.rate_rad_s[kStanceRoll]};
}

Observation BipedPlant::reset(std::uint64_t seed) {
  Random random(seed, Stream::kPlant);
  const double roll_deg = random.uniform(-5, -2.5);
  const double pitch_deg = random.uniform(1.5, 3);
  state_ = model_.start(roll_deg * kDegreeRad, pitch_deg * kDegreeRad);
  footprints_m_ = {state_.foot_x_m};
  if (samples_ != nullptr) samples_->clear();
  return observation();
}

Feedback BipedPlant::step(const Control& control) {
  if (control.size() != 1 || !std::isfinite(control[0])) {
    throw InputError("the biped's control must be one finite number, the gain in seconds");
  }
  if (model_.swing(state_, control[0], samples_) != SwingEnd::kLanded) {
    return {observation(), -1, Ending::kTerminated};
  }
  state_ = model_.exchanged(state_);
  footprints_m_.push_back(state_.foot_x_m);
  const double stride_m = state_.foot_x_m - footprints_m_.end()[-2];
  const double reward = reward_ == BipedReward::kFalls
                            ? 0
                            : kStrideReward * std::clamp(stride_m / kFullStrideM, 0.0, 1.0);
  // Marking time on the slope is safe, and must not pass for success.
  if (stayed_up() && !crossed() && reward_ != BipedReward::kFalls)
    return {observation(), -1, Ending::kTerminated};
  if (stayed_up()) return {observation(), reward, Ending::kTruncated};
  return {observation(), reward};
}

bool BipedPlant::crossed() const {
  const Terrain& terrain = model_.terrain();
  return stayed_up() && (terrain.points().empty() || state_.foot_x_m > terrain.end_m());
}

Controller constant_gain(const BipedParameters& parameters, double multiple) {
  return [gain_s = multiple * linear_gain_s(parameters)](const Observation&) {
    return Control{gain_s};
  };
}

LearnerOptions biped_learner_options(const BipedParameters& parameters, LearningMethod method) {
  LearnerOptions options{.inputs = 3, .actions = {}, .method = method, .steps = StepSize::kLeaps};
  for (const double multiple : kGainMultiples) {
    options.actions.push_back({multiple * linear_gain_s(parameters)});
  }
  if (method != LearningMethod::kBest)
    options.paper.ranges = {{-0.07, 0.07}, {0.1, 0.5}, {0.08, 0.42}};
  return options;
}

}  // namespace regait
