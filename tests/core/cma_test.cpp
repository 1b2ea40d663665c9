#include "regait/core/cma.hpp"

#include <gmock/gmock.h>

namespace regait {
namespace {

TEST(Cma, follows_rosenbrocks_valley_to_its_end) {
  Cma search(std::vector<double>(5), 0.3, 16, Random(1));
  for (int generation = 0; generation < 600; ++generation) {
    std::vector<double> scores;
    for (const std::vector<double>& x : search.ask()) {
      double cost = 0;
      for (std::size_t i = 1; i < x.size(); ++i)
        cost += 100 * std::pow(x[i] - x[i - 1] * x[i - 1], 2) + std::pow(1 - x[i - 1], 2);
      scores.push_back(-cost);
    }
    search.tell(scores);
  }
  EXPECT_THAT(search.mean(), ::testing::Each(::testing::DoubleNear(1, 1e-4)));
}

}  // namespace
}  // namespace regait
