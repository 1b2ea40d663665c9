#pragma once

#include <memory>
#include <span>

#include "regait/tasks/gait.hpp"

namespace regait {

struct GaitSearchOptions {
  RobotChoice robot;
  GaitMethod method = GaitMethod::kBest;
  Pace pace = Pace::kSafe;
  Direction motion = Direction::kForward;
  std::uint64_t seed = 0;
};

/// The gait search with a fitness of the caller's own: try what ask() gives, then tell(). The
/// default method's gaits have frames, all within the joints' limits. The paper's have activations.
class GaitSearch {
 public:
  explicit GaitSearch(const GaitSearchOptions& options);
  GaitSearch(GaitSearch&&) noexcept;
  GaitSearch& operator=(GaitSearch&&) noexcept;
  ~GaitSearch();

  /// The same gaits until they are told of.
  const std::vector<SavedGait>& ask();

  /// One number for each gait, and higher is better. NaN marks a gait that could not be tried.
  /// Bad input throws InputError and changes nothing.
  void tell(std::span<const double> fitness);

  /// Throws InputError before the first tell().
  [[nodiscard]] const SavedGait& best() const;
  [[nodiscard]] double best_fitness() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace regait
