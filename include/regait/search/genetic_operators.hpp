#pragma once

#include <span>
#include <vector>

#include "regait/core/random.hpp"
#include "regait/gait/objective.hpp"
#include "regait/search/genome.hpp"

/// The "Genetic Operators" of Parker and Cyliax. The paper gives no rates; those here are ours.
namespace regait {

/// Uniform over all bits.
Genome random_genome(int legs, Random& random);

/// Fitness-proportional selection, on fitness above the population's lowest.
class Roulette {
 public:
  explicit Roulette(std::span<const double> scores_m);
  int spin(Random& random) const;

 private:
  std::vector<double> running_weight_;
};

/// Two cuts between genes of the iterative section; the genes between them come from `other`.
void chromosome_crossover(Genome& child, const Genome& other, Random& random);

/// One cut inside each gene, the coordinators and the inhibitors.
void gene_by_gene_crossover(Genome& child, const Genome& other, int legs, Random& random);

/// Gene-replace and gene-mutate.
void mutate(Genome& genome, int legs, Random& random);

/// The gene-by-gene evaluator's three actions. Each leaves the unused genes last.
void lengthen_genes(Genome& genome);
void shorten_genes(Genome& genome);
/// Walks the genes once and cuts each where it stops paying.
void prune_genes(Genome& genome, int legs, Stepper& stepper);

}  // namespace regait
