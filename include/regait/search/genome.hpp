#pragma once

#include <array>
#include <cstdint>

#include "regait/gait/activation_cycle.hpp"

namespace regait {

inline constexpr int kLoopGenes = 12;
inline constexpr int kMovesBits = 8;
inline constexpr int kMaxMoves = (1 << kMovesBits) - 1;

struct Gene {
  Activation activation = 0;
  std::uint8_t moves = 0;  ///< how many ticks it is held

  bool operator==(const Gene&) const = default;
};

/// The chromosome of Parker and Cyliax, Figure 2, for any number of legs.
struct Genome {
  /// Bit 2i: leg i is down whenever it goes back. Bit 2i+1: it goes forward whenever it is up.
  std::uint16_t coordinators = 0;
  /// One bit for each pair (0,1), (0,2), ..., (1,2), ...: the second leg stays down while the
  /// first is up.
  std::uint32_t inhibitors = 0;
  /// The start section's one gene, then the iterative section.
  std::array<Gene, 1 + kLoopGenes> genes{};

  bool operator==(const Genome&) const = default;
};

constexpr int activation_bits(int legs) { return 2 * legs; }
constexpr int inhibitor_bits(int legs) { return legs * (legs - 1) / 2; }

/// What the robot is told for `activation`: inhibitors apply first, then coordinators.
Activation expressed(const Genome& genome, int legs, Activation activation);

/// Writes over `cycle`, reusing its memory.
void decode(const Genome& genome, int legs, ActivationCycle& cycle);
ActivationCycle decode(const Genome& genome, int legs);

/// A genome that plays `cycle`. Where the cycle has more steps than there are genes, its shortest
/// steps are absorbed by their neighbours.
Genome encode(const ActivationCycle& cycle);

}  // namespace regait
