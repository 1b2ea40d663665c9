#include "recovery/lab.hpp"

#include <algorithm>

#include "recovery/constraints.hpp"

namespace regait {
namespace {

constexpr double kLogMissedFall = -7;
constexpr double kLogUnforeseenFall = -3;

/// Of Student's t, so that one wild trial cannot rule out the truth.
constexpr double kFreedom = 4;

/// The share of a hypothesis's own scatter that each of its ends is widened by.
constexpr double kWidening = 0.5;

/// The error in each number that was read, in standard deviations. The scales follow from the
/// reading alone, so that every hypothesis is held to the same ones.
Eigen::Array3d errors_of(const Reading& reading, const WalkEnd& end, double leg_m, double doubt) {
  const double distance_m = std::hypot(reading.forward_m, reading.left_m.value_or(0));
  const double model_m = doubt * (0.025 * distance_m + 0.1 * leg_m);
  const double along_m = std::hypot(kTapeShare * distance_m, kTapeM, model_m);
  const double across_m = std::hypot(0.04 * distance_m, 1.5 * kTapeM, model_m);
  Eigen::Array3d errors((reading.forward_m - end.forward_m) / along_m / 1.5,
                        (reading.left_m.value_or(end.left_m) - end.left_m) / across_m / 2, 0);
  if (!reading.turn_deg) return errors;
  // A person may count whole turns or not.
  const double turn_deg = end.turn_deg + std::remainder(*reading.turn_deg - end.turn_deg, 360);
  errors.z() = (turn_deg - end.turn_deg) /
               std::hypot(kProtractorDeg,
                          doubt * (2 + 0.04 * std::abs(turn_deg) + 0.5 * distance_m / leg_m));
  if (!reading.left_m) return errors;
  // A steady veer ends on a chord at half its turn. Along and across that, errors are independent.
  const auto on_chord = [](double forward_m, double left_m, double deg) {
    return Eigen::Array2d(Eigen::Rotation2Dd(-deg / 2 * kDegreeRad) *
                          Eigen::Vector2d(forward_m, left_m));
  };
  errors.head<2>() = (on_chord(reading.forward_m, *reading.left_m, turn_deg) -
                      on_chord(end.forward_m, end.left_m, end.turn_deg)) /
                     Eigen::Array2d(along_m, across_m);
  return errors;
}

}  // namespace

Lab::Lab(Body described_body, std::vector<Fault> faults, Pace requested_pace,
         std::uint64_t root_seed, Crew& executor)
    : body(std::move(described_body)),
      known_faults(std::move(faults)),
      pace(requested_pace),
      seed(root_seed),
      simulators(body),
      crew(executor) {
  std::erase_if(known_faults,
                [&](const Fault& fault) { return !body.limbs.at(fault.leg).works(); });
}

Variation Lab::add_known_faults(Variation robot) const {
  robot.faults.append_range(known_faults);
  return robot;
}

Body Lab::make_constrained_body(const std::vector<Fault>& diagnosis) const {
  return constrain_body(body, add_known_faults({.faults = diagnosis}).faults);
}

int Lab::afford(int budget) const {
  return static_cast<int>(
      budget * std::min(1.5, std::pow(18.0 / static_cast<double>(body.joints().size()), 1.2)));
}

WalkEnd Lab::walk(const Simulator& simulator, const Timeline& timeline,
                  const Variation& robot) const {
  ++rollouts;
  const Outcome outcome =
      simulator.run(timeline.motion, add_known_faults(robot), timeline.duration_s);
  return {outcome.failed, outcome.forward_m, outcome.left_m, outcome.turn_rad / kDegreeRad};
}

std::vector<double> Lab::log_likelihoods(const WalkTrial& trial, std::span<const WalkEnd> ends,
                                         double doubt) const {
  const auto count = static_cast<int>(ends.size());
  Eigen::Array3Xd errors(3, count);
  for (int index = 0; index < count; ++index)
    errors.col(index) = errors_of(trial.reading, ends[index], body.leg_length_m(), doubt);
  const Eigen::Array3d variances =
      (errors.colwise() - errors.rowwise().mean()).square().rowwise().mean();
  const Eigen::Array3d widths = (1 + kWidening * kWidening * variances).sqrt();
  std::vector<double> fits(count);
  for (int index = 0; index < count; ++index) {
    const double squares = (errors.col(index) / widths).square().sum();
    fits[index] = ends[index].fell
                      ? kLogMissedFall
                      : -(kFreedom + trial.reading.numbers()) / 2 * std::log1p(squares / kFreedom) -
                            widths.log().sum();
    if (trial.status == TrialStatus::kFell) fits[index] = ends[index].fell ? 0 : kLogUnforeseenFall;
  }
  return fits;
}

}  // namespace regait
