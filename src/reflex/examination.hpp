#pragma once

#include "core/crew.hpp"
#include "reflex/route.hpp"

namespace regait {

/// What a route is walked with.
struct Outing {
  const Route& route;
  const Subject& subject;
  const Repertoire& repertoire;

  [[nodiscard]] RoutePlant plant(Build build, Recording* recording = nullptr) const {
    return {route, subject, repertoire, build, recording};
  }
};

/// Gives the control for an observation, in the trial that has this seed.
using Chooser = std::function<Control(const Observation&, Random&)>;

Chooser chooser_of(const Policy& policy);

void walk_fresh_start(RoutePlant& plant, const Chooser& chooser, std::uint64_t start_seed);

/// One walk for each of `start_seeds`.
std::vector<Crossing> walk_fresh_starts(const Outing& outing, Build build, const Chooser& chooser,
                                        std::span<const std::uint64_t> start_seeds, Crew& crew);

}  // namespace regait
