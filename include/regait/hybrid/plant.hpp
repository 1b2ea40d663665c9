#pragma once

#include <cstdint>
#include <optional>

#include "regait/hybrid/trial.hpp"

namespace regait {

struct Feedback {
  Observation observation;
  double reward = 0;
  std::optional<Ending> ending = std::nullopt;  ///< unset while the trial goes on
};

/// Anything to be controlled, one decision at a time. It must end each trial itself.
class Plant {
 public:
  virtual ~Plant() = default;

  virtual Observation reset(std::uint64_t seed) = 0;
  virtual Feedback step(const Control& control) = 0;
};

}  // namespace regait
