#pragma once

#include "hybrid/planner.hpp"

namespace regait {

/// Advantages, at the planner's anchors, for the known control plus a linear function of the state.
///
/// A plan keeps near the data that made it, and can fail the same way for ever. One consistent
/// correction, held for a whole trial, reaches gaits that single changed steps never do. It is
/// drawn near what the longest trials did, and is the best of several draws on the model.
Matrix linear_correction(const Experience& experience, const Planner& planner, Random& random);

}  // namespace regait
