#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "regait/core/progress.hpp"
#include "regait/gait/objective.hpp"
#include "regait/search/bookmark.hpp"
#include "regait/search/genome.hpp"
#include "regait/search/result.hpp"

namespace regait {

inline constexpr int kPaperPopulation = 64;
inline constexpr int kPaperGenerations = 500;

struct CyclicOptions {
  int legs = 6;
  std::uint64_t seed = 0;
  /// A population to carry on from, repeated to fill kPaperPopulation. Empty: a random one.
  std::vector<Genome> population = {};
};

/// The cyclic genetic algorithm of Parker and Cyliax. Score what ask() gives, then tell().
class CyclicSearch {
 public:
  /// The gene-by-gene evaluator walks on `stepper`, which must outlive the search.
  CyclicSearch(const CyclicOptions& options, Stepper& stepper);

  /// The population's gaits: at first as given, then one new generation for each tell().
  std::span<const ActivationCycle> ask();
  void tell(std::span<const double> scores_m);

  /// Scores the population, then breeds and scores `generations` more.
  SearchResult run(const Objective& objective, int generations,
                   const ProgressCallback& on_progress = {}, const Bookmark& bookmark = {});

  /// The generation last asked for.
  [[nodiscard]] const std::vector<Genome>& population() const { return population_; }

 private:
  void breed();

  int legs_;
  std::uint64_t seed_;
  Stepper& stepper_;
  std::uint32_t generation_ = 0;
  std::int64_t evaluations_ = 0;
  std::vector<Genome> population_;
  std::vector<ActivationCycle> cycles_;
  std::vector<double> scores_m_;  ///< empty until the population has been scored
};

}  // namespace regait
