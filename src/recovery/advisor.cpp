#include "recovery/advisor.hpp"

#include <algorithm>
#include <bit>
#include <ranges>
#include <utility>

#include "physics/stride_space.hpp"
#include "recovery/constraints.hpp"
#include "recovery/information.hpp"

namespace regait {
namespace {

constexpr int kForecastRobots = 6;
constexpr int kRelearningRollouts = 2000;
constexpr double kRelearningStep = 0.7;
/// Further searches, when every candidate has failed the check.
constexpr int kMaxRelearningRetries = 2;
constexpr std::size_t kTrimmed = 2;
constexpr std::size_t kRecentSeeds = 6;

/// A gait that veers this much in kRolloutS is worth half its speed.
constexpr double kHalvingDeg = 35;
constexpr double kFallCost = 2;

constexpr double kSteerProbe = 3;
constexpr double kMostSteerStep = 15;
constexpr double kStraightDeg = 2;

/// With trials to spare and this much unknown, a trial is spent on the diagnosis alone.
constexpr int kFewestLeftToProbe = 4;
constexpr double kProbingNats = 0.6;

/// What a nat is worth, as a share of the best gait, by the number of trials that are left.
constexpr std::array kNatWorth{0.0, 0.0, 0.15, 0.6, 1.0};

double worth(const Rates& rates) {
  if (rates[0] <= 0) return rates[0];
  const double bearing_deg = std::atan2(rates[1], rates[0]) / kDegreeRad;
  return rates[0] /
         (1 + (rates[2] * rates[2] + bearing_deg * bearing_deg / 2) / (kHalvingDeg * kHalvingDeg));
}

/// The mean of max(worth, floor), over five quantiles each of the speed and the turn.
double expected_worth(const Forecast& forecast, double floor = -1e9) {
  constexpr std::array kQuantiles{-1.28, -0.52, 0.0, 0.52, 1.28};
  double sum = 0;
  for (const double speed : kQuantiles) {
    for (const double turn : kQuantiles)
      sum += std::max(floor, worth(forecast.mean + forecast.spread * Rates(speed, 0, turn)));
  }
  return sum / (kQuantiles.size() * kQuantiles.size());
}

std::array<std::optional<double>, 3> rates_of(const WalkTrial& trial, const Frame& stand) {
  const double seconds = timeline_of(trial.motion, stand, trial.protocol).walking_s;
  const auto scaled = [](std::optional<double> value, double scale) {
    return value ? std::optional(*value * scale) : std::nullopt;
  };
  return {trial.reading.forward_m / seconds, scaled(trial.reading.left_m, 1 / seconds),
          scaled(trial.reading.turn_deg, kRolloutS / seconds)};
}

double get_nat_utility(int trials_left) {
  return kNatWorth[std::min<std::size_t>(trials_left, kNatWorth.size() - 1)];
}

}  // namespace

std::optional<Rates> measured_rates(const Motion& motion, const std::vector<WalkTrial>& trials,
                                    const Frame& stand) {
  Rates sum = Rates::Zero();
  Rates counts = Rates::Zero();
  for (const WalkTrial& trial : trials) {
    if (!trial.informs() || trial.motion != motion) continue;
    if (trial.status == TrialStatus::kFell) return std::nullopt;
    const auto rates = rates_of(trial, stand);
    for (int axis = 0; axis < 3; ++axis) {
      sum[axis] += rates[axis].value_or(0);
      counts[axis] += rates[axis] ? 1 : 0;
    }
  }
  if (counts[0] == 0) return std::nullopt;
  return sum / counts.max(1);
}

Advisor::Advisor(const Lab& lab, const Belief& belief, const std::vector<WalkTrial>& trials,
                 const Protocol& protocol)
    : lab_(lab),
      belief_(belief),
      trials_(trials),
      protocol_(protocol),
      body_(lab.make_constrained_body(belief.find_established_faults())),
      random_(lab.seed, Stream::kAdvice,
              static_cast<std::uint32_t>(std::ranges::count_if(trials,
                                                               [](const WalkTrial& trial) {
                                                                 return trial.informs() ||
                                                                        trial.status ==
                                                                            TrialStatus::kSkipped;
                                                               }))),
      robots_(resampled(belief.particles(), kForecastRobots, random_)),
      correction_(samples(), protocol.seconds, lab.body.leg_length_m()) {}

Forecast Advisor::simulated(const Motion& motion, const Protocol& protocol) const {
  const Timeline timeline = timeline_of(motion, lab_.body.stand(), protocol);
  std::vector<WalkEnd> ends(robots_.size());
  lab_.crew.workers().for_each(static_cast<int>(ends.size()), [&](int index) {
    ends[index] = lab_.walk(lab_.simulators.medium, timeline, robots_[index]);
  });
  Forecast forecast;
  forecast.falls =
      static_cast<double>(std::erase_if(ends, [](const WalkEnd& end) { return end.fell; })) /
      kForecastRobots;
  for (const WalkEnd& end : ends) {
    const Rates rates =
        Rates(end.forward_m, end.left_m, end.turn_deg * kRolloutS) / timeline.walking_s;
    forecast.mean += rates / static_cast<double>(ends.size());
    forecast.spread += rates.square() / static_cast<double>(ends.size());
  }
  forecast.spread = (forecast.spread - forecast.mean.square()).max(0).sqrt();
  return forecast;
}

std::vector<Correction::Sample> Advisor::samples() const {
  std::vector<Correction::Sample> samples;
  for (const WalkTrial& trial : trials_) {
    if (trial.status == TrialStatus::kMeasured)
      samples.push_back({trial.motion, simulated(trial.motion, trial.protocol).mean,
                         rates_of(trial, lab_.body.stand())});
  }
  return samples;
}

Forecast Advisor::forecast(const Motion& motion) const {
  return correction_.corrected(motion, simulated(motion, protocol_));
}

Motion Advisor::motion_from(const Stride& stride) const {
  return motion_for(body_, stride, Direction::kForward, lab_.pace);
}

/// The secant method on the corrected turn, keeping the best that it meets.
Motion Advisor::steered(Stride stride) const {
  Motion best = motion_from(stride);
  Forecast last = forecast(best);
  double best_worth = expected_worth(last);
  double change = std::copysign(kSteerProbe, -last.mean[2]);
  for (int step = 0; step < 3 && std::abs(last.mean[2]) > kStraightDeg; ++step) {
    stride[kSteer] += change;
    const Motion motion = motion_from(stride);
    const Forecast now = forecast(motion);
    if (expected_worth(now) > best_worth) {
      best = motion;
      best_worth = expected_worth(now);
    }
    const double gain_deg = last.mean[2] - now.mean[2];
    if (gain_deg == 0) break;
    change = std::clamp(change * now.mean[2] / gain_deg, -kMostSteerStep, kMostSteerStep);
    last = now;
  }
  return best;
}

/// Slow classic gaits lean on every leg, and are simulated faithfully.
std::vector<Advisor::Candidate> Advisor::probes(const StrideBank& bank) const {
  std::vector<Candidate> candidates;
  for (const Stride& stride : probe_strides(lab_.body))
    candidates.push_back({motion_from(stride), "to tell the likely faults apart"});
  const auto found = bank.find(belief_.likeliest_legs());
  if (found != bank.end())
    candidates.push_back({motion_from(found->second), "to test the likeliest fault"});
  return candidates;
}

std::vector<Advisor::Candidate> Advisor::trims() const {
  std::vector<std::pair<double, const Motion*>> tried;
  for (const WalkTrial& trial : trials_) {
    const auto rates = measured_rates(trial.motion, trials_, lab_.body.stand());
    if (rates && trial.motion.stride.size() == stride_size(lab_.body))
      tried.emplace_back(std::hypot((*rates)[0], (*rates)[1]) * ((*rates)[0] > 0 ? 1 : 0),
                         &trial.motion);
  }
  std::ranges::stable_sort(tried, std::greater(), [](const auto& each) { return each.first; });
  std::vector<Candidate> candidates;
  for (const auto& [speed_m_s, motion] : std::span(tried).first(std::min(kTrimmed, tried.size())))
    candidates.push_back({steered(motion->stride), "an earlier gait, steered straight"});
  return candidates;
}

/// It serves the likeliest legs alone: a gait that hedged between several would suit none.
Motion Advisor::relearned(const StrideBank& bank, const ActivationCycle& cycle) {
  const LegSet legs = belief_.likeliest_legs();
  std::vector<Particle> particles = belief_.particles();
  std::erase_if(particles,
                [&](const Particle& particle) { return legs_of(particle.robot.faults) != legs; });
  for (Particle& particle : particles) particle.robot = lab_.add_known_faults(particle.robot);
  Body body = body_;
  for (int leg = 0; leg < std::ssize(body.limbs); ++leg)
    body.limbs[leg].impaired = body.limbs[leg].impaired || contains(legs, leg);
  const std::uint64_t seed = random_.bits();
  MotionRequest request{.pace = lab_.pace,
                        .seed = seed,
                        .rollouts = lab_.afford(kRelearningRollouts),
                        .first_step = kRelearningStep};
  if (!cycle.loop.empty()) request.cycles = {cycle};
  request.robots = [&](int count, Random& random) { return resampled(particles, count, random); };
  for (const WalkTrial& trial : std::span(trials_).last(std::min(kRecentSeeds, trials_.size()))) {
    if (trial.status == TrialStatus::kMeasured) request.strides.push_back(trial.motion.stride);
  }
  for (const auto& [lost, stride] : bank) {
    if ((lost & ~legs) != 0) continue;
    request.strides.push_back(stride);
    // A leg that is still there may be better held up, or the body held clear of it.
    for (const double height : {0, 3}) {
      if (lost == 0) break;
      request.strides.push_back(tucked(stride, lost));
      request.strides.back()[kHeight] += height;
    }
  }
  const FoundMotion found = search_motion(body, lab_.simulators, request, lab_.crew);
  lab_.rollouts += found.rollouts;
  return steered(found.motion.stride);
}

std::vector<double> Advisor::score_candidates(const std::vector<Candidate>& candidates,
                                              const std::vector<Particle>& rivals, int trials_left,
                                              bool only_probing) const {
  const double nat_worth = get_nat_utility(trials_left);
  // The last trial is worth only what it adds to the best so far.
  const std::vector<RankedTrial> ranking =
      trials_left == 1 ? rank_trials() : std::vector<RankedTrial>();
  const double floor = ranking.empty() ? -1e9 : ranking.front().expected_utility;
  const auto measured = std::ranges::find(trials_.rbegin(), trials_.rend(), TrialStatus::kMeasured,
                                          &WalkTrial::status);
  const WalkTrial like{.motion = {},
                       .protocol = protocol_,
                       .reading = measured == trials_.rend() ? Reading() : measured->reading};
  std::vector<double> worths;
  std::vector<Insight> insights;
  for (const Candidate& candidate : candidates) {
    const Forecast expected = only_probing ? Forecast() : forecast(candidate.motion);
    // A little of the plain worth breaks ties among those that cannot improve.
    worths.push_back(expected_worth(expected, floor) + 0.05 * expected_worth(expected));
    insights.push_back(nat_worth > 0 ? insight_from(candidate.motion, rivals, like, lab_)
                                     : Insight{0, expected.falls});
  }
  const double scale = std::max(std::ranges::max(worths), 0.01 * lab_.body.leg_length_m());
  for (std::size_t index = 0; index < worths.size(); ++index)
    worths[index] = worths[index] / scale + nat_worth * insights[index].nats -
                    kFallCost * insights[index].falls;
  return worths;
}

std::optional<WalkTrial> Advisor::propose(const StrideBank& bank, const ActivationCycle& cycle,
                                          int trials_left, const MotionCheck& passes_check) {
  const std::vector<Particle> rivals = rivals_in(belief_);
  const auto remove_tried = [&](std::vector<Candidate> candidates) {
    std::erase_if(candidates, [&](const Candidate& candidate) {
      return std::ranges::contains(trials_, candidate.motion, &WalkTrial::motion);
    });
    return candidates;
  };
  const auto choose = [&](const std::vector<Candidate>& candidates,
                          bool only_probing) -> std::optional<WalkTrial> {
    if (candidates.empty()) return std::nullopt;
    const std::vector<double> scores =
        score_candidates(candidates, rivals, trials_left, only_probing);
    auto order = std::ranges::to<std::vector>(std::views::iota(std::size_t{0}, scores.size()));
    std::ranges::stable_sort(order, std::greater(),
                             [&](std::size_t index) { return scores[index]; });
    for (const std::size_t index : order) {
      if (passes_check(candidates[index].motion))
        return WalkTrial{candidates[index].motion, candidates[index].purpose, protocol_};
    }
    return std::nullopt;
  };
  const bool uses_probes = get_nat_utility(trials_left) * entropy_of(rivals) > 0.2;
  std::vector<Candidate> candidates;
  if (uses_probes) candidates = remove_tried(probes(bank));
  if (trials_left >= kFewestLeftToProbe && entropy_of(rivals) > kProbingNats &&
      std::ssize(trials_) <= trials_left) {
    if (auto trial = choose(std::exchange(candidates, {}), true)) return trial;
  }
  candidates.append_range(remove_tried(trims()));
  for (int retry = 0; retry <= kMaxRelearningRetries; ++retry) {
    candidates.push_back({relearned(bank, cycle), "learned for the robot as it now seems"});
    if (auto trial = choose(std::exchange(candidates, {}), false)) return trial;
  }
  return uses_probes ? std::nullopt : choose(remove_tried(probes(bank)), false);
}

std::vector<RankedTrial> Advisor::rank_trials() const {
  const Frame stand = lab_.body.stand();
  const std::optional<Rates> given = measured_rates(trials_.front().motion, trials_, stand);
  std::vector<RankedTrial> ranking;
  for (std::size_t index = 0; index < trials_.size(); ++index) {
    const Motion& motion = trials_[index].motion;
    const std::optional<Rates> rates = measured_rates(motion, trials_, stand);
    if (!rates || trials_[index].status != TrialStatus::kMeasured) continue;
    // What would be kept is the motion as the latest diagnosis allows it.
    const Motion constrained = constrain_motion(motion, body_, lab_.pace);
    ranking.push_back(
        {index, given && ((*rates)[0] < (*given)[0] || worth(*rates) < worth(*given)),
         expected_worth(constrained == motion
                            ? correction_.of_sample(motion)
                            : correction_.corrected(motion, simulated(constrained, protocol_)))});
  }
  std::ranges::stable_sort(ranking, {}, [](const RankedTrial& trial) {
    return std::pair(trial.is_worse_than_given, -trial.expected_utility);
  });
  return ranking;
}

}  // namespace regait
