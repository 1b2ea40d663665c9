#include "regait/search/cyclic_search.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/packing.hpp"
#include "regait/core/error.hpp"
#include "regait/search/genetic_operators.hpp"

namespace regait {

REGAIT_PACKS(Gene, activation, moves)
REGAIT_PACKS(Genome, coordinators, inhibitors, genes)

namespace {

constexpr int kEvaluatedChildren = 2;

std::size_t best_of(const std::vector<double>& scores_m) {
  return std::ranges::max_element(scores_m) - scores_m.begin();
}

}  // namespace

CyclicSearch::CyclicSearch(const CyclicOptions& options, Stepper& stepper)
    : legs_(options.legs), seed_(options.seed), stepper_(stepper), cycles_(kPaperPopulation) {
  validate_leg_count(legs_);
  Random random(seed_, Stream::kCyclicSearch, generation_);
  const std::vector<Genome>& given = options.population;
  for (std::size_t index = 0; index < kPaperPopulation; ++index) {
    population_.push_back(given.empty() ? random_genome(legs_, random)
                                        : given[index % given.size()]);
  }
}

std::span<const ActivationCycle> CyclicSearch::ask() {
  if (!scores_m_.empty()) breed();
  for (std::size_t index = 0; index < population_.size(); ++index) {
    decode(population_[index], legs_, cycles_[index]);
  }
  return cycles_;
}

void CyclicSearch::tell(std::span<const double> scores_m) {
  if (scores_m.size() != population_.size() ||
      !std::ranges::all_of(scores_m, [](double score_m) { return std::isfinite(score_m); })) {
    throw InputError(fmt::format("tell() needs {} finite scores, one for each gait from ask()",
                                 population_.size()));
  }
  scores_m_.assign(scores_m.begin(), scores_m.end());
  evaluations_ += std::ssize(scores_m);
}

void CyclicSearch::breed() {
  Random random(seed_, Stream::kCyclicSearch, ++generation_);
  const Roulette roulette(scores_m_);
  std::vector<Genome> children;
  children.reserve(population_.size());
  children.push_back(population_[best_of(scores_m_)]);
  while (children.size() < population_.size()) {
    Genome& child = children.emplace_back(population_[roulette.spin(random)]);
    const Genome& other = population_[roulette.spin(random)];
    if (random.coin()) {
      chromosome_crossover(child, other, random);
    } else {
      gene_by_gene_crossover(child, other, legs_, random);
    }
    mutate(child, legs_, random);
  }
  for (int count = 0; count < kEvaluatedChildren; ++count) {
    Genome& child = children[random.between(1, kPaperPopulation - 1)];
    if (random.coin()) {
      prune_genes(child, legs_, stepper_);
      ++evaluations_;
    } else if (random.coin()) {
      lengthen_genes(child);
    } else {
      shorten_genes(child);
    }
  }
  population_ = std::move(children);
  scores_m_.clear();
}

SearchResult CyclicSearch::run(const Objective& objective, int generations,
                               const ProgressCallback& on_progress, const Bookmark& bookmark) {
  std::vector<double> scores_m(population_.size());
  int done = 0;
  auto state = std::tie(done, generation_, evaluations_, population_, scores_m_);
  if (!bookmark.state.empty()) {
    unpack(bookmark.state, state);
    ++done;
  }
  for (;; ++done) {
    objective.score(ask(), scores_m);
    tell(scores_m);
    const std::size_t best = best_of(scores_m);
    const bool go_on =
        keep_going(on_progress, {"generation", done, generations, scores_m[best] / kTrialS});
    if (done < generations) bookmark.offer([&] { return packed(state); });
    if (done >= generations || !go_on) {
      return {.cycle = compacted(cycles_[best]),
              .score_m = scores_m[best],
              .evaluations = evaluations_,
              .generations = done,
              .interrupted = done < generations};
    }
  }
}

}  // namespace regait
