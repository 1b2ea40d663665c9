#include "regait/core/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace regait {

Spread spread_of(std::vector<double> values) {
  if (values.empty()) return {};
  std::ranges::sort(values);
  const auto count = static_cast<double>(values.size());
  const auto quantile = [&](double share) {
    const double place = share * (count - 1);
    const auto below = static_cast<std::size_t>(place);
    const std::size_t above = std::min(below + 1, values.size() - 1);
    return std::lerp(values[below], values[above], place - std::floor(place));
  };
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return {.median = quantile(0.5),
          .lower_quartile = quantile(0.25),
          .upper_quartile = quantile(0.75),
          .mean = mean,
          .standard_error = count > 1 ? std::sqrt(squares / (count - 1) / count) : 0};
}

}  // namespace regait
