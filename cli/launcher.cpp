#include "launcher.hpp"

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "regait/core/error.hpp"

#ifdef REGAIT_WITH_MPI
#include <mpi.h>
#endif

namespace regait::cli {
namespace {

constexpr const char* kRanksVariable = "OMPI_COMM_WORLD_SIZE";

#ifdef REGAIT_WITH_MPI

int size_of(MPI_Comm group) {
  int size = 0;
  MPI_Comm_size(group, &size);
  return size;
}

std::vector<std::string> all_gather(MPI_Comm group, const std::string& mine) {
  const auto size = static_cast<int>(mine.size());
  std::vector<int> sizes(size_of(group));
  MPI_Allgather(&size, 1, MPI_INT, sizes.data(), 1, MPI_INT, group);
  std::vector<int> starts(sizes.size());
  std::exclusive_scan(sizes.begin(), sizes.end(), starts.begin(), 0);
  std::string all(starts.back() + sizes.back(), '\0');
  MPI_Allgatherv(mine.data(), size, MPI_CHAR, all.data(), sizes.data(), starts.data(), MPI_CHAR,
                 group);
  std::vector<std::string> messages;
  messages.reserve(sizes.size());
  for (std::size_t rank = 0; rank < sizes.size(); ++rank)
    messages.push_back(all.substr(starts[rank], sizes[rank]));
  return messages;
}

std::shared_ptr<Ranks> ranks_that_run(const std::string& command) {
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  const std::vector<std::string> commands = all_gather(MPI_COMM_WORLD, command);
  MPI_Comm group = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD,
                 static_cast<int>(std::ranges::find(commands, command) - commands.begin()), 0,
                 &group);
  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm_split_type(group, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  int index = 0;
  MPI_Comm_rank(group, &index);
  return {new Ranks(index, size_of(group), size_of(machine),
                    [group](const std::string& mine) { return all_gather(group, mine); }),
          [](const Ranks* ranks) {
            delete ranks;
            MPI_Finalize();
          }};
}

#else

std::shared_ptr<Ranks> ranks_that_run(const std::string& /*command*/) {
  throw InputError(
      "this regait was built without MPI, so each rank would do all of the work; build it with "
      "-DREGAIT_WITH_MPI=ON, as './dev mpi' does, or leave out mpirun");
}

#endif

}  // namespace

std::shared_ptr<Ranks> join_ranks(std::span<char*> arguments) {
  const char* count = std::getenv(kRanksVariable);
  if (count == nullptr || std::string_view(count) == "1") return nullptr;
  std::string command;
  for (const char* argument : arguments) command.append(argument).push_back('\0');
  std::shared_ptr<Ranks> ranks = ranks_that_run(command);
  // A regait that a trial command starts is no rank.
  unsetenv(kRanksVariable);
  return ranks;
}

}  // namespace regait::cli
