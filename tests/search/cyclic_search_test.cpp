#include "regait/search/cyclic_search.hpp"

#include <gmock/gmock.h>

#include <bit>
#include <cmath>

#include "regait/gait/footfalls.hpp"
#include "regait/kinematic/model.hpp"
#include "regait/search/genetic_operators.hpp"
#include "support/expect.hpp"
#include "support/hexapod_cases.hpp"

namespace regait {
namespace {

using testing::servobot;

Genome filled(std::uint32_t bits) {
  Genome genome{static_cast<std::uint16_t>(bits & 0xFFFU), bits & 0x7FFFU};
  genome.genes.fill({static_cast<Activation>(bits & 0xFFFU), static_cast<std::uint8_t>(bits)});
  return genome;
}

TEST(WorkedExample, inhibitors_apply_in_order_and_before_coordinators) {
  EXPECT_EQ(expressed({.coordinators = 0x021, .inhibitors = 0x0021}, 6, 0x03F), 0x01A);
}

TEST(Genome, each_inhibitor_bit_lowers_the_second_leg_of_its_own_pair) {
  for (const int legs : {4, 6, 8}) {
    const auto all_up = static_cast<Activation>(kAllUpBits >> (16 - 2 * legs));
    int bit = 0;
    for (int first = 0; first < legs; ++first) {
      for (int second = first + 1; second < legs; ++second) {
        const Genome genome{.inhibitors = 1U << bit++};
        EXPECT_EQ(expressed(genome, legs, all_up), all_up ^ up_bit(second));
        EXPECT_EQ(expressed(genome, legs, all_up ^ up_bit(first)), all_up ^ up_bit(first));
      }
    }
  }
}

TEST(Genome, holds_a_short_cycle_exactly_and_keeps_the_period_of_a_long_one) {
  ActivationCycle cycle{{{5, 3}}, {{0x696, 4}, {0x969, 4}}};
  EXPECT_EQ(decode(encode(cycle), 6), cycle);
  for (Activation step = 10; step < 30; ++step) cycle.loop.push_back({step, 1});
  EXPECT_EQ(ticks_in(decode(encode(cycle), 6).loop), 28);
}

TEST(Operators, roulette_picks_in_proportion_to_fitness_above_the_lowest) {
  const Roulette roulette(std::array{-1.0, 0.0, 2.0});
  Random random(1);
  std::array<int, 3> picks{};
  for (int spin = 0; spin < 40'000; ++spin) ++picks.at(roulette.spin(random));
  EXPECT_LT(picks[0], 3);
  EXPECT_NEAR(picks[1], 10'000, 400);
}

TEST(Operators, chromosome_crossover_swaps_one_stretch_of_whole_loop_genes) {
  Random random(2);
  std::string taken_ever(13, '.');
  for (int trial = 0; trial < 200; ++trial) {
    Genome child = filled(0);
    chromosome_crossover(child, filled(~0U), random);
    std::string taken;
    for (const Gene& gene : child.genes) {
      if (gene == Gene{0xFFF, 0xFF}) taken_ever[taken.size()] = 'x';
      taken += gene == Gene{} ? '.' : 'x';
    }
    EXPECT_THAT(taken, ::testing::MatchesRegex("\\.+x*\\.*"));
    EXPECT_EQ(child.inhibitors + child.coordinators, 0);
  }
  EXPECT_EQ(taken_ever, ".xxxxxxxxxxxx");
}

TEST(Operators, gene_by_gene_crossover_cuts_each_gene_once) {
  Random random(3);
  int mixed = 0;
  for (int trial = 0; trial < 100; ++trial) {
    Genome child = filled(0);
    gene_by_gene_crossover(child, filled(~0U), 6, random);
    for (const Gene& gene : child.genes) {
      const unsigned word = (gene.moves << 12U) | gene.activation;
      const int cuts = std::popcount((word ^ (word >> 1U)) & 0x7FFFFU);
      EXPECT_LE(cuts, 1);
      mixed += cuts;
    }
  }
  EXPECT_NEAR(mixed, 1300.0 * 19 / 21, 50);
}

TEST(Operators, mutation_flips_one_bit_in_a_tenth_of_genes_and_rarely_replaces_one) {
  Random random(4);
  int flipped = 0;
  int replaced = 0;
  for (int trial = 0; trial < 10'000; ++trial) {
    Genome genome;
    mutate(genome, 6, random);
    for (const Gene& gene : genome.genes) {
      const int bits = std::popcount(gene.activation) + std::popcount(gene.moves);
      flipped += bits == 1 ? 1 : 0;
      replaced += bits > 1 ? 1 : 0;
    }
  }
  EXPECT_NEAR(flipped, 13'000, 450);
  EXPECT_NEAR(replaced, 390, 80);
}

TEST(Operators, the_evaluator_changes_all_moves_and_puts_unused_genes_last) {
  Genome genome{.genes = {{{1, 0}, {2, 1}, {3, 255}}}};
  lengthen_genes(genome);
  EXPECT_EQ(decode(genome, 6), (ActivationCycle{{}, {{2, 2}, {3, 255}}}));
  shorten_genes(genome);
  shorten_genes(genome);
  EXPECT_EQ(genome.genes[1], (Gene{3, 253}));
  EXPECT_EQ(genome.genes[2].moves, 0);
}

TEST(Operators, pruning_cuts_idle_moves_poor_genes_and_fading_ones) {
  // A stroke ends after four ticks, and 0x000 drags the feet forward.
  const Genome wasteful{.genes = {{{0, 9}, {0x696, 200}, {0x000, 3}, {0x969, 50}}}};
  Genome genome = wasteful;
  prune_genes(genome, 6, *KinematicModel(servobot()).stepper());
  EXPECT_EQ(decode(genome, 6), (ActivationCycle{{}, {{0x696, 4}, {0x969, 4}}}));
  // With a quarter of leg 0's throw, the first stroke earns 4800 and then 1920.
  genome = wasteful;
  prune_genes(genome, 6, *KinematicModel(servobot({.throw_ticks = {1, 4, 4, 4, 4, 4}})).stepper());
  EXPECT_EQ(genome.genes[1], (Gene{0x696, 1}));
}

TEST(CyclicSearch, finds_the_tripod_in_about_half_of_its_runs_and_never_loses_its_best) {
  const KinematicModel model(servobot());
  const auto stepper = model.stepper();
  int tripods = 0;
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    double best_m_s = -1;
    const SearchResult result =
        CyclicSearch({.seed = seed}, *stepper).run(model, 500, [&](const Progress& progress) {
          EXPECT_GE(*progress.best_speed_m_s, std::exchange(best_m_s, *progress.best_speed_m_s));
          return true;
        });
    EXPECT_EQ(result.score_m, model.score_of(result.cycle));
    tripods += alternates_between(0b011001, 0b100110, result.cycle, *stepper) ? 1 : 0;
  }
  EXPECT_NEAR(tripods, 20, 9);
}

TEST(CyclicSearch, refuses_scores_that_do_not_match_its_population) {
  const auto stepper = KinematicModel(servobot()).stepper();
  CyclicSearch search({}, *stepper);
  std::vector<double> scores_m(search.ask().size(), NAN);
  EXPECT_THAT([&] { search.tell(scores_m); }, testing::refuses_with("64 finite scores"));
  EXPECT_THAT([&] { search.tell(std::array{1.0}); }, testing::refuses_with("64 finite scores"));
}

}  // namespace
}  // namespace regait
