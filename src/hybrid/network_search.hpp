#pragma once

#include "hybrid/imagination.hpp"

namespace regait {

/// A network that never takes over.
NetworkTable idle_network(const World& world);

/// The same decisions, from the world's own scaling.
NetworkTable reframed(const NetworkTable& table, const World& world);

/// The mean return that the world predicts for `table` from the start of one trial, or from any.
double predicted_return(const World& world, const NetworkTable& table, std::optional<int> trial,
                        std::uint64_t seed);

/// The best network that CMA-ES finds in imagined trials, both from `earlier` and afresh. Unset if
/// that is no better than `earlier`. Unless `thorough`, it looks only at linear ones.
std::optional<NetworkTable> better_network(World world, const NetworkTable& earlier, bool thorough,
                                           Random& random);

}  // namespace regait
