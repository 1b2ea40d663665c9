#include "reflex/examination.hpp"

#include "reflex/packing.hpp"

namespace regait {

Chooser chooser_of(const Policy& policy) {
  return [policy](const Observation& seen, Random& /*random*/) {
    return policy.decide(seen, always(0)).control;
  };
}

void walk_fresh_start(RoutePlant& plant, const Chooser& chooser, std::uint64_t start_seed) {
  Random random(start_seed);
  for (Feedback now{plant.reset(start_seed)}; !now.ending;)
    now = plant.step(chooser(now.observation, random));
}

std::vector<Crossing> walk_fresh_starts(const Outing& outing, Build build, const Chooser& chooser,
                                        std::span<const std::uint64_t> start_seeds, Crew& crew) {
  return crew.map(static_cast<int>(start_seeds.size()), [&](int start) {
    RoutePlant plant = outing.plant(build);
    walk_fresh_start(plant, chooser, start_seeds[start]);
    return plant.crossing();
  });
}

}  // namespace regait
