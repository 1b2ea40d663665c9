// regait_elite_map ROBOT GAIT PACE ROLLOUTS: prints the behaviour map that Intelligent Trial and
// Error starts from (Cully et al. 2015), over regait's own strides and limits, as JSON.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <map>

#include "physics/judge.hpp"
#include "physics/motion_search.hpp"
#include "physics/scene.hpp"
#include "physics/stride_space.hpp"
#include "regait/tasks/gait.hpp"

namespace regait {
namespace {

constexpr int kBatch = 200;

struct Elite {
  Stride stride;
  double fitness = 0;
  double forward_m = 0;
  std::vector<double> contacts = {};  ///< the share of the time that each foot is down
};

class EliteMap {
 public:
  EliteMap(const Robot& robot, Pace pace)
      : body_(body_for(robot)), pace_(pace), simulators_(body_), workers_(0) {}

  /// A map that is not seeded is a straw man, so it starts from the evolved gait and the classic
  /// ones, also with each leg and each pair of legs held up.
  void seed(const Stride& evolved) {
    std::vector<Stride> seeds = seed_strides(body_, {});
    seeds.push_back(evolved);
    for (const Stride& stride : std::vector(seeds)) {
      for (unsigned legs = 1; legs < 1U << body_.limbs.size(); ++legs) {
        if (std::popcount(legs) <= 2) seeds.push_back(tucked(stride, static_cast<LegSet>(legs)));
      }
    }
    offer(seeds, simulators_.coarse);
  }

  /// Children move by noise of a random size, and along the line between two parents.
  void grow(int rollouts) {
    for (int done = 0; done < rollouts; done += kBatch) {
      std::vector<const Elite*> elites;
      elites.reserve(cells_.size());
      for (const auto& [cell, elite] : cells_) elites.push_back(&elite);
      std::vector<Stride> children;
      for (int child = 0; child < kBatch; ++child) {
        const Elite* first = random_.pick(elites);
        const Elite* rival = random_.pick(elites);
        Stride stride = (first->fitness > rival->fitness ? first : rival)->stride;
        const Stride& other = random_.pick(elites)->stride;
        const double along = 0.2 * random_.normal();
        const double step = std::exp(random_.uniform(-2, 0.4));
        for (std::size_t at = 0; at < stride.size(); ++at)
          stride[at] += along * (other[at] - stride[at]) + step * random_.normal();
        children.push_back(stride);
      }
      offer(children, simulators_.coarse);
    }
  }

  /// Elites have been lucky on the coarse simulator, so the prior comes from the medium one.
  void print() {
    std::vector<Stride> strides;
    strides.reserve(cells_.size());
    for (const auto& [cell, elite] : cells_) strides.push_back(elite.stride);
    cells_.clear();
    offer(strides, simulators_.medium);
    std::vector<std::string> entries;
    for (const auto& [cell, elite] : cells_) {
      const Motion motion = motion_for(body_, elite.stride, Direction::kForward, pace_);
      const auto rows = [](const std::vector<Frame>& frames) {
        std::vector<std::string> texts(frames.size());
        std::ranges::transform(frames, texts.begin(), [](const Frame& frame) {
          return fmt::format("[{}]", fmt::join(frame, ","));
        });
        return fmt::format("[{}]", fmt::join(texts, ","));
      };
      entries.push_back(fmt::format(R"({{"forward_m":{},"contacts":[{}],"start":{},"loop":{}}})",
                                    elite.forward_m, fmt::join(elite.contacts, ","),
                                    rows(motion.start), rows(motion.loop)));
    }
    fmt::print("[{}]\n", fmt::join(entries, ",\n"));
  }

 private:
  void offer(const std::vector<Stride>& strides, const Simulator& simulator) {
    const Judge judge(body_, Direction::kForward, pace_);
    std::vector<Elite> made(strides.size());
    workers_.for_each(static_cast<int>(made.size()), [&](int index) {
      const Outcome outcome =
          simulator.run(motion_for(body_, strides[index], Direction::kForward, pace_),
                        middling_build(), kRolloutS);
      if (outcome.failed) return;
      made[index] = {strides[index], judge.fitness(outcome, 1), outcome.forward_m};
      for (std::size_t leg = 0; leg < body_.limbs.size(); ++leg)
        made[index].contacts.push_back(
            spread_of(outcome.feet_down, [&](unsigned down) { return down >> leg & 1U; }).mean);
    });
    for (const Elite& elite : made) {
      if (elite.stride.empty()) continue;
      long cell = 0;
      for (const double share : elite.contacts) cell = 5 * cell + std::lround(4 * share);
      Elite& held = cells_.try_emplace(cell, elite).first->second;
      if (elite.fitness > held.fitness) held = elite;
    }
  }

  Body body_;
  Pace pace_;
  Simulators simulators_;
  Workers workers_;
  Random random_{1};
  std::map<long, Elite> cells_;
};

}  // namespace
}  // namespace regait

int main(int argc, char** argv) {
  using namespace regait;
  if (argc != 5) return 2;
  const Robot robot = load_chosen({argv[1]});
  EliteMap map(robot, parse_pace(argv[3]));
  map.seed(load_gait(argv[2], robot).frames->motions.front().stride);
  map.grow(std::stoi(argv[4]));
  map.print();
}
