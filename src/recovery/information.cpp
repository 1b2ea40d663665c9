#include "recovery/information.hpp"

#include <algorithm>

namespace regait {
namespace {

constexpr std::size_t kRivals = 24;
constexpr int kBuildsAHypothesis = 2;

/// The belief has seen only a sample of the hypotheses, so it is surer than it should be.
constexpr double kEvening = 0.6;

/// Of what is to be learned, the share that is which legs, and not what kind of fault.
constexpr double kLegsShare = 0.7;

/// The expected surprise at the truth, if rival j looks like rival i to the degree alike(i, j).
double surprise(const std::vector<Particle>& rivals,
                const std::function<double(std::size_t, std::size_t)>& alike) {
  double nats = 0;
  for (std::size_t truth = 0; truth < rivals.size(); ++truth) {
    const Faults& faults = rivals[truth].robot.faults;
    double all = 0;
    double same_legs = 0;
    double same_faults = 0;
    for (std::size_t other = 0; other < rivals.size(); ++other) {
      const double weight = rivals[other].weight * alike(truth, other);
      all += weight;
      same_legs += legs_of(rivals[other].robot.faults) == legs_of(faults) ? weight : 0;
      same_faults += rivals[other].robot.faults == faults ? weight : 0;
    }
    nats += rivals[truth].weight * (kLegsShare * std::log(all / same_legs) +
                                    (1 - kLegsShare) * std::log(all / same_faults));
  }
  return nats;
}

}  // namespace

std::vector<Particle> rivals_in(const Belief& belief) {
  std::map<Faults, double> chances;
  for (const Particle& particle : belief.particles())
    chances[particle.robot.faults] += particle.weight;
  std::map<Faults, int> taken;
  std::vector<Particle> rivals;
  for (const Particle& particle : belief.particles()) {
    int& count = taken[particle.robot.faults];
    if (rivals.size() == kRivals || count == kBuildsAHypothesis || particle.weight < 1e-6) continue;
    ++count;
    rivals.push_back({particle.robot, std::pow(chances[particle.robot.faults], kEvening)});
  }
  double sum = 0;
  for (Particle& rival : rivals) sum += rival.weight /= taken[rival.robot.faults];
  for (Particle& rival : rivals) rival.weight /= sum;
  return rivals;
}

double entropy_of(const std::vector<Particle>& rivals) {
  return surprise(rivals, [](std::size_t /*truth*/, std::size_t /*other*/) { return 1.0; });
}

Insight insight_from(const Motion& motion, const std::vector<Particle>& rivals,
                     const WalkTrial& like, const Lab& lab) {
  const Timeline timeline = timeline_of(motion, lab.body.stand(), like.protocol);
  std::vector<WalkEnd> ends(rivals.size());
  lab.crew.workers().for_each(static_cast<int>(ends.size()), [&](int index) {
    ends[index] = lab.walk(lab.simulators.coarse, timeline, rivals[index].robot);
  });
  Insight insight;
  std::vector<WalkTrial> read(rivals.size());
  for (std::size_t index = 0; index < rivals.size(); ++index) {
    insight.falls += ends[index].fell ? rivals[index].weight : 0;
    read[index].status = ends[index].fell ? TrialStatus::kFell : TrialStatus::kMeasured;
    read[index].reading.forward_m = ends[index].forward_m;
    if (like.reading.left_m) read[index].reading.left_m = ends[index].left_m;
    if (like.reading.turn_deg) read[index].reading.turn_deg = ends[index].turn_deg;
  }
  insight.nats =
      entropy_of(rivals) - surprise(rivals, [&](std::size_t truth, std::size_t other) {
        return std::exp(lab.log_likelihoods(read[truth], {&ends[other], 1}, kCoarseDoubt).front());
      });
  return insight;
}

}  // namespace regait
