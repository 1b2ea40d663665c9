#pragma once

#include <memory>
#include <span>

#include "regait/core/ranks.hpp"

namespace regait::cli {

/// The ranks that mpirun started with this same command line, or nothing without mpirun. Throws
/// InputError if this build has no MPI.
std::shared_ptr<Ranks> join_ranks(std::span<char*> arguments);

}  // namespace regait::cli
