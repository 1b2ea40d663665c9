#pragma once

#include <functional>
#include <string>

namespace regait {

/// Lets a search go on where it stopped, to the very same result. Its state is bytes that only the
/// same build reads, for a search with the same options.
struct Bookmark {
  std::string state = {};  ///< empty: start afresh
  /// Called after each report of progress, with a function that gives the state.
  std::function<void(const std::function<std::string()>&)> offer = [](const auto& /*state*/) {};
};

}  // namespace regait
