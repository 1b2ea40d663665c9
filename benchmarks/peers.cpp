#include "peers.hpp"

#include <algorithm>
#include <cmath>
#include <pagmo/algorithms/sga.hpp>
#include <pagmo/population.hpp>
#include <pagmo/problem.hpp>

#include "regait/search/genetic_operators.hpp"

namespace regait::bench {
namespace {

constexpr int kShortMovesBits = 3;
constexpr int kShortMoves = (1 << kShortMovesBits) - 1;
constexpr int kGenes = 1 + kLoopGenes;

/// One integer for each gene's moves, then one for each other bit.
struct GaitProblem {
  const Objective* objective = nullptr;
  int legs = 6;
  mutable ActivationCycle cycle = {};

  [[nodiscard]] pagmo::vector_double fitness(const pagmo::vector_double& values) const {
    auto next = values.begin();
    const auto word = [&](int width) {
      std::uint32_t bits = 0;
      for (int bit = 0; bit < width; ++bit) bits |= static_cast<std::uint32_t>(*next++) << bit;
      return bits;
    };
    Genome genome;
    for (Gene& gene : genome.genes) gene.moves = static_cast<std::uint8_t>(*next++);
    for (Gene& gene : genome.genes) gene.activation = word(activation_bits(legs));
    genome.coordinators = word(activation_bits(legs));
    genome.inhibitors = word(inhibitor_bits(legs));
    decode(genome, legs, cycle);
    return {-objective->score_of(cycle)};
  }

  [[nodiscard]] std::size_t get_nix() const {
    return kGenes + (kGenes + 1) * activation_bits(legs) + inhibitor_bits(legs);
  }

  [[nodiscard]] std::pair<pagmo::vector_double, pagmo::vector_double> get_bounds() const {
    pagmo::vector_double upper(get_nix(), 1);
    std::fill_n(upper.begin(), kGenes, kShortMoves);
    return {pagmo::vector_double(get_nix(), 0), upper};
  }
};

void flip_a_bit(Genome& genome, int legs, Random& random) {
  const int width = activation_bits(legs);
  const int gene_bits = kGenes * (width + kShortMovesBits);
  const int bit = random.below(gene_bits + width + inhibitor_bits(legs));
  if (bit >= gene_bits + width) {
    genome.inhibitors ^= 1U << (bit - gene_bits - width);
  } else if (bit >= gene_bits) {
    genome.coordinators ^= 1U << (bit - gene_bits);
  } else if (bit / kGenes >= width) {
    genome.genes[bit % kGenes].moves ^= 1U << (bit / kGenes - width);
  } else {
    genome.genes[bit % kGenes].activation ^= 1U << (bit / kGenes);
  }
}

/// One flip, and a Poisson number more with mean 1.
void flip_bits(Genome& genome, int legs, Random& random) {
  double product = 1;
  do {
    flip_a_bit(genome, legs, random);
    product *= random.unit();
  } while (product > std::exp(-1.0));
}

}  // namespace

double pagmo_sga(const Objective& objective, int legs, std::uint64_t seed) {
  constexpr unsigned kPopulation = 64;
  pagmo::sga algorithm(kPeerEvaluations / kPopulation);
  algorithm.set_seed(static_cast<unsigned>(seed));
  const pagmo::population first(GaitProblem{&objective, legs}, kPopulation,
                                static_cast<unsigned>(seed >> 32U));
  return -algorithm.evolve(first).champion_f()[0];
}

double bit_annealing(const Objective& objective, int legs, std::uint64_t seed, int chains) {
  Random random(seed);
  std::vector<Genome> current(chains);
  for (Genome& genome : current) {
    genome = random_genome(legs, random);
    for (Gene& gene : genome.genes) gene.moves &= kShortMoves;
  }
  std::vector<Genome> tried(chains);
  std::vector<ActivationCycle> cycles(chains);
  std::vector<double> current_m(chains, -1e9);
  std::vector<double> tried_m(chains);
  double best_m = -1e9;
  const double cooling = std::pow(0.25 / 5, 1.0 / kPeerEvaluations);
  double temperature_m = 0.05;
  for (int step = 0; step < kPeerEvaluations; ++step, temperature_m *= cooling) {
    for (int chain = 0; chain < chains; ++chain) {
      tried[chain] = current[chain];
      flip_bits(tried[chain], legs, random);
      decode(tried[chain], legs, cycles[chain]);
    }
    objective.score(cycles, tried_m);
    for (int chain = 0; chain < chains; ++chain) {
      best_m = std::max(best_m, tried_m[chain]);
      const double gain_m = tried_m[chain] - current_m[chain];
      if (gain_m < 0 && !random.chance(std::exp(gain_m / temperature_m))) continue;
      current[chain] = tried[chain];
      current_m[chain] = tried_m[chain];
    }
  }
  return best_m;
}

}  // namespace regait::bench
