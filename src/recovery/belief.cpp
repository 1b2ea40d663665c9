#include "recovery/belief.hpp"

#include <algorithm>

namespace regait {
namespace {

constexpr int kScreeningRollouts = 700;
constexpr int kNeighbourRollouts = 250;
constexpr int kBuildRollouts = 400;
constexpr int kBuilds = 6;
constexpr std::size_t kBatch = 24;
constexpr std::size_t kExpanded = 2;
constexpr std::size_t kPromoted = 40;

/// A guess this far below the best, in log chance, is not worth a rollout.
constexpr double kNegligible = 7;

/// No build is the real one, so in each trial this share of a build's fit is the mean of them all.
constexpr double kOtherBuildShare = 0.6;

/// For each number read: about what the truth scores, and what a fault that is not listed would.
constexpr double kHopeANumber = -0.3;
constexpr double kUnlistedANumber = -1.7;
constexpr double kUnlistedPrior = 0.1;

constexpr double kEstablishedLegChance = 0.5;
/// A locked servo that is driven stalls, so a lock this likely counts even beside an unlisted
/// fault.
constexpr double kEstablishedLockChance = 0.8;

double log_mean(const std::vector<double>& logs) {
  const double top = std::ranges::max(logs);
  return top + std::log(spread_of(logs, [&](double each) { return std::exp(each - top); }).mean);
}

std::vector<Variation> builds_for(std::uint64_t seed) {
  Random random(seed, Stream::kBelief);
  return variations(kBuilds, random);
}

}  // namespace

Belief::Belief(const Lab& lab, const Hypotheses& hypotheses)
    : lab_(lab),
      hypotheses_(hypotheses),
      screened_{lab.simulators.coarse, kCoarseDoubt, {middling_build()}},
      built_{lab.simulators.medium, kMediumDoubt, builds_for(lab.seed)},
      particles_{{middling_build(), 1}} {
  for (const Faults& faults : hypotheses.first()) add(faults, screened_);
}

void Belief::add(const Faults& faults, Tier& tier) const {
  if (tier.places.emplace(faults, tier.guesses.size()).second)
    tier.guesses.push_back(
        {faults, hypotheses_.log_prior(faults), std::vector<double>(tier.builds.size())});
}

void Belief::run_next_trials(Tier& tier, const std::vector<std::size_t>& places) {
  const std::size_t builds = tier.builds.size();
  std::vector<WalkEnd> ends(places.size() * builds);
  lab_.crew.workers().for_each(static_cast<int>(ends.size()), [&](int job) {
    const Guess& guess = tier.guesses[places[job / builds]];
    Variation robot = tier.builds[job % builds];
    robot.faults = guess.faults;
    ends[job] = lab_.walk(tier.simulator, timelines_[guess.steps.size()], robot);
  });
  for (std::size_t index = 0; index < places.size(); ++index) {
    Guess& guess = tier.guesses[places[index]];
    const std::vector<double> fits = lab_.log_likelihoods(
        trials_[guess.steps.size()], std::span(ends).subspan(index * builds, builds), tier.doubt);
    const double mean = log_mean(fits);
    for (std::size_t build = 0; build < builds; ++build)
      guess.fits[build] +=
          mean + std::log(std::lerp(std::exp(fits[build] - mean), 1, kOtherBuildShare));
    guess.score += guess.steps.emplace_back(guess.log_prior + log_mean(guess.fits) - guess.score);
  }
}

void Belief::advance(Tier& tier, int rollouts,
                     const std::function<double(const Guess&, std::size_t)>& hope) {
  const int budget =
      lab_.afford(static_cast<int>(rollouts * kRolloutS / timelines_.back().duration_s));
  for (int spent = 0;;) {
    const std::vector<Guess> best = best_finished(tier, 1);
    std::vector<std::size_t> waiting;
    std::vector<std::pair<std::size_t, double>> ranks;
    for (const Guess& guess : tier.guesses) {
      double hoped = guess.score;
      for (std::size_t trial = guess.steps.size(); trial < trials_.size(); ++trial)
        hoped += hope(guess, trial);
      if (guess.steps.size() < trials_.size() &&
          (best.empty() || hoped > best.front().score - kNegligible))
        waiting.push_back(ranks.size());
      // Toward the end, the guesses that have come furthest are finished first.
      ranks.emplace_back(spent > 0.85 * budget ? guess.steps.size() : 0, hoped);
    }
    if (waiting.empty() || (spent >= budget && !best.empty())) return;
    std::ranges::stable_sort(waiting, std::greater(),
                             [&](std::size_t place) { return ranks[place]; });
    waiting.resize(std::min(waiting.size(), kBatch / tier.builds.size()));
    run_next_trials(tier, waiting);
    spent += static_cast<int>(waiting.size() * tier.builds.size());
  }
}

std::vector<Belief::Guess> Belief::best_finished(const Tier& tier, std::size_t most) const {
  std::vector<Guess> finished;
  std::ranges::copy_if(tier.guesses, std::back_inserter(finished),
                       [&](const Guess& guess) { return guess.steps.size() == trials_.size(); });
  std::ranges::stable_sort(finished, std::greater(), &Guess::score);
  finished.resize(std::min(finished.size(), most));
  return finished;
}

void Belief::screen() {
  const auto hope = [&](const Guess& /*guess*/, std::size_t trial) {
    return kHopeANumber * trials_[trial].reading.numbers();
  };
  advance(screened_, kScreeningRollouts, hope);
  if (trials_.size() < 2) return;
  for (const Guess& guess : best_finished(screened_, kExpanded)) {
    for (const Faults& faults : hypotheses_.neighbours(guess.faults)) add(faults, screened_);
  }
  advance(screened_, kNeighbourRollouts, hope);
}

void Belief::learn(const WalkTrial& trial) {
  trials_.push_back(trial);
  timelines_.push_back(timeline_of(trial.motion, lab_.body.stand(), trial.protocol));
  screen();
  for (const Guess& guess : best_finished(screened_, kPromoted)) {
    add(guess.faults, built_);
    // A second fault may only be making up for the coarse simulator, so each is also tried without.
    for (const Fault& fault : guess.faults) {
      Faults fewer = guess.faults;
      std::erase(fewer, fault);
      add(fewer, screened_);
      add(fewer, built_);
    }
  }
  advance(built_, kBuildRollouts, [&](const Guess& guess, std::size_t index) {
    const std::vector<double>& coarse = screened_.guesses[screened_.places.at(guess.faults)].steps;
    return 2 * kHopeANumber * trials_[index].reading.numbers() +
           (index < coarse.size() ? coarse[index] / 2 : -1);
  });
  weigh();
}

void Belief::weigh() {
  const std::vector<Guess> finished = best_finished(built_, built_.guesses.size());
  const double top = finished.front().score;
  double sum = 0;
  particles_.clear();
  for (const Guess& guess : finished) {
    for (std::size_t build = 0; build < built_.builds.size(); ++build) {
      Particle& particle = particles_.emplace_back(Particle{
          built_.builds[build], std::exp(guess.log_prior + guess.fits[build] - top) / kBuilds});
      particle.robot.faults = guess.faults;
      sum += particle.weight;
    }
  }
  for (Particle& particle : particles_) particle.weight /= sum;
  std::ranges::stable_sort(particles_, std::greater(), &Particle::weight);
  double unlisted = std::log(kUnlistedPrior);
  for (const WalkTrial& trial : trials_) unlisted += kUnlistedANumber * trial.reading.numbers();
  unexplained_ = 1 / (1 + sum * std::exp(top - unlisted));
}

std::map<LegSet, double> Belief::leg_chances() const {
  std::map<LegSet, double> chances;
  for (const Particle& particle : particles_)
    chances[legs_of(particle.robot.faults)] += particle.weight;
  return chances;
}

LegSet Belief::likeliest_legs() const {
  const std::map<LegSet, double> chances = leg_chances();
  return std::ranges::max_element(chances, {}, [](const auto& chance) { return chance.second; })
      ->first;
}

Variation Belief::likeliest_robot(LegSet legs) const {
  std::map<Faults, double> chances;
  for (const Particle& particle : particles_) {
    if (legs_of(particle.robot.faults) == legs) chances[particle.robot.faults] += particle.weight;
  }
  const Faults& faults = std::ranges::max_element(chances, {}, [](const auto& chance) {
                           return chance.second;
                         })->first;
  return std::ranges::find(particles_, faults,
                           [](const Particle& particle) { return particle.robot.faults; })
      ->robot;
}

Faults Belief::find_established_faults() const {
  Faults faults = likeliest_robot(likeliest_legs()).faults;
  std::erase_if(faults, [&](const Fault& fault) {
    double leg_chance = 0;
    double fault_chance = 0;
    for (const Particle& particle : particles_) {
      if (contains(legs_of(particle.robot.faults), fault.leg)) leg_chance += particle.weight;
      if (std::ranges::contains(particle.robot.faults, fault)) fault_chance += particle.weight;
    }
    const bool is_lock = fault.kind == FaultKind::kLocked && fault_chance > kEstablishedLockChance;
    return !is_lock && leg_chance * (1 - unexplained_) <= kEstablishedLegChance;
  });
  return faults;
}

std::vector<Variation> resampled(const std::vector<Particle>& particles, int count,
                                 Random& random) {
  double total = 0;
  for (const Particle& particle : particles) total += particle.weight;
  const double first = random.unit();
  std::vector<Variation> robots;
  double passed = 0;
  for (const Particle& particle : particles) {
    passed += particle.weight / total * count;
    while (std::ssize(robots) < count && first + static_cast<double>(robots.size()) < passed + 1e-9)
      robots.push_back(particle.robot);
  }
  for (int index = 1; index < count; ++index)
    std::swap(robots[index], robots[random.below(index + 1)]);
  return robots;
}

}  // namespace regait
