#pragma once

#include "physics/stride.hpp"

namespace regait {

/// Where a search may begin: the timings of these cycles and of the classic gaits, each quick and
/// slow, long and short.
std::vector<Stride> seed_strides(const Body& body, std::span<const ActivationCycle> cycles);

/// `stride` first, then variants with more lift and duty, a lower cadence, a shorter stroke and
/// straighter legs.
std::vector<Stride> make_gentler_strides(const Stride& stride);

/// Slow classic gaits, high and low, that use every leg.
std::vector<Stride> probe_strides(const Body& body);

/// For each leg, the one that mirrors it. Empty if any has none, or is damaged.
std::vector<std::size_t> twins_of(const Body& body);

Stride mirrored(const Stride& stride, const std::vector<std::size_t>& twins);

/// With these legs held up, and nearly still.
Stride tucked(Stride stride, LegSet legs);

/// The strides near one, in as few numbers as the robot's symmetry allows: a leg that mirrors
/// another changes as that one does. That also keeps the gait straight.
class StrideSpace {
 public:
  StrideSpace(const Body& body, Stride origin);

  [[nodiscard]] std::size_t size() const { return moves_.size(); }
  [[nodiscard]] Stride at(const std::vector<double>& point) const;

 private:
  Stride origin_;
  std::vector<std::vector<std::size_t>>
      moves_;  ///< for each coordinate, the numbers that it changes
};

}  // namespace regait
