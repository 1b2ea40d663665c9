#include <fmt/core.h>

#include <vector>

#include "bench.hpp"
#include "regait/core/error.hpp"
#include "regait/core/text.hpp"

int main(int argc, char** argv) {
  using namespace regait;
  const std::vector<std::string> names{"throughput", "race",  "optimum", "uneven",
                                       "safe",       "biped", "slope",   "hard"};
  const std::vector<void (*)()> benchmarks{bench::throughput, bench::race,       bench::optimum,
                                           bench::uneven,     bench::safe_pace,  bench::biped_speed,
                                           bench::slope,      bench::hard_ground};
  std::vector<std::string> wanted(argv + 1, argv + argc);
  if (wanted.empty() || wanted.front() == "all") wanted = names;
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  try {
    for (const std::string& name : wanted) benchmarks[index_of_name(name, names, "benchmark")]();
  } catch (const InputError& error) {
    fmt::print(stderr, "{}, all\n", error.what());
    return 2;
  }
}
