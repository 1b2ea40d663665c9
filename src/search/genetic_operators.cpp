#include "regait/search/genetic_operators.hpp"

#include <algorithm>
#include <utility>

namespace regait {
namespace {

constexpr double kReplaceChance = 0.003;
constexpr double kFlipChance = 0.1;

/// Leaves the worst individual a chance, and makes an all-equal population uniform.
constexpr double kLeastWeightM = 2e-6;

std::uint32_t low_bits(int count) { return (1U << count) - 1; }
int gene_bits(int legs) { return activation_bits(legs) + kMovesBits; }

/// A gene as one number, the moves above the activation.
std::uint32_t word_of(const Gene& gene, int legs) {
  return gene.activation | (std::uint32_t{gene.moves} << activation_bits(legs));
}

Gene gene_of(std::uint32_t word, int legs) {
  return {static_cast<Activation>(word & low_bits(activation_bits(legs))),
          static_cast<std::uint8_t>(word >> activation_bits(legs))};
}

std::uint32_t crossed(std::uint32_t own, std::uint32_t other, int width, Random& random) {
  const int cut_and_side = random.below(2 * (width + 1));
  const std::uint32_t low = low_bits(cut_and_side / 2);
  const std::uint32_t from_other = cut_and_side % 2 == 0 ? low : ~low;
  return (own & ~from_other) | (other & from_other);
}

std::uint32_t maybe_flipped(std::uint32_t word, int width, Random& random) {
  return random.chance(kFlipChance) ? word ^ (1U << random.below(width)) : word;
}

void move_unused_genes_last(Genome& genome) {
  std::stable_partition(genome.genes.begin() + 1, genome.genes.end(),
                        [](const Gene& gene) { return gene.moves > 0; });
}

}  // namespace

Genome random_genome(int legs, Random& random) {
  Genome genome;
  genome.coordinators = static_cast<std::uint16_t>(random.bits() & low_bits(activation_bits(legs)));
  genome.inhibitors = random.bits() & low_bits(inhibitor_bits(legs));
  for (Gene& gene : genome.genes) gene = gene_of(random.bits(), legs);
  return genome;
}

Roulette::Roulette(std::span<const double> scores_m) {
  const double lowest_m = *std::ranges::min_element(scores_m);
  running_weight_.reserve(scores_m.size());
  double sum = 0;
  for (const double score_m : scores_m) {
    sum += score_m - lowest_m + kLeastWeightM;
    running_weight_.push_back(sum);
  }
}

int Roulette::spin(Random& random) const {
  const double ball = random.unit() * running_weight_.back();
  return static_cast<int>(std::ranges::upper_bound(running_weight_, ball) -
                          running_weight_.begin());
}

void chromosome_crossover(Genome& child, const Genome& other, Random& random) {
  const int one_cut = random.between(1, kLoopGenes + 1);
  const int other_cut = random.between(1, kLoopGenes + 1);
  for (int gene = std::min(one_cut, other_cut); gene < std::max(one_cut, other_cut); ++gene) {
    child.genes[gene] = other.genes[gene];
  }
}

void gene_by_gene_crossover(Genome& child, const Genome& other, int legs, Random& random) {
  child.coordinators = static_cast<std::uint16_t>(
      crossed(child.coordinators, other.coordinators, activation_bits(legs), random));
  child.inhibitors = crossed(child.inhibitors, other.inhibitors, inhibitor_bits(legs), random);
  for (std::size_t index = 0; index < child.genes.size(); ++index) {
    const std::uint32_t word = crossed(word_of(child.genes[index], legs),
                                       word_of(other.genes[index], legs), gene_bits(legs), random);
    child.genes[index] = gene_of(word, legs);
  }
}

void mutate(Genome& genome, int legs, Random& random) {
  for (Gene& gene : genome.genes) {
    if (random.chance(kReplaceChance)) gene = gene_of(random.bits(), legs);
    gene = gene_of(maybe_flipped(word_of(gene, legs), gene_bits(legs), random), legs);
  }
  genome.coordinators =
      static_cast<std::uint16_t>(maybe_flipped(genome.coordinators, activation_bits(legs), random));
  genome.inhibitors = maybe_flipped(genome.inhibitors, inhibitor_bits(legs), random);
}

void lengthen_genes(Genome& genome) {
  for (Gene& gene : genome.genes) {
    if (gene.moves > 0 && gene.moves < kMaxMoves) ++gene.moves;
  }
  move_unused_genes_last(genome);
}

void shorten_genes(Genome& genome) {
  for (Gene& gene : genome.genes) {
    if (gene.moves > 0) --gene.moves;
  }
  move_unused_genes_last(genome);
}

void prune_genes(Genome& genome, int legs, Stepper& stepper) {
  stepper.reset();
  double preceding_m = 0;
  for (std::size_t index = 0; index < genome.genes.size(); ++index) {
    Gene& gene = genome.genes[index];
    const Activation activation = expressed(genome, legs, gene.activation);
    double first_m = 0;
    std::uint8_t kept = 0;
    for (; kept < gene.moves; ++kept) {
      const TickOutcome tick = stepper.step(activation);
      if (kept == 0) first_m = tick.progress_m;
      // "Significantly worse" is under half: of the gene before, or of this gene's own start.
      const double standard_m = kept == 0 ? preceding_m : first_m;
      if (!tick.moved || (standard_m > 0 && 2 * tick.progress_m < standard_m)) {
        stepper.undo();
        break;
      }
    }
    gene.moves = kept;
    if (index > 0 && kept > 0) preceding_m = first_m;
  }
  move_unused_genes_last(genome);
}

}  // namespace regait
