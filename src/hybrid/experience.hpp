#pragma once

#include <span>
#include <vector>

#include "hybrid/matrix.hpp"
#include "regait/core/random.hpp"
#include "regait/hybrid/learner.hpp"

namespace regait {

/// Stored steps, a row each. States are in standard deviations of what was seen, and controls in
/// shares of the actions' range.
struct Steps {
  Matrix states;
  Matrix controls;
  Matrix known_controls;
  Matrix moves;  ///< next state less state; 0 after a termination
  Vector rewards;
  Vector terminated;  ///< 1 or 0
  Vector counts;      ///< how many like steps each row stands for
  Vector trial_lengths;

  [[nodiscard]] Eigen::Index size() const { return rewards.size(); }
  [[nodiscard]] Steps rows(const std::vector<Eigen::Index>& kept) const;
  [[nodiscard]] Steps where_terminated(bool wanted) const;
};

/// All trials so far, in units that need no ranges from the user and at a bounded size.
struct Experience {
  std::vector<double> input_scales;
  Row mean_state;
  Matrix actions;
  Matrix anchors;  ///< states spread over everything that was seen
  Matrix starts;   ///< of the latest trials
  Steps steps;     ///< every rare step, and a sample of the common ones
  double discount = 0;
};

/// `trials` must not be empty.
Experience experience_of(std::span<const Trial> trials, const LearnerOptions& options,
                         Random& random);

/// An index, with a chance in proportion to its weight.
Eigen::Index draw_index(const Vector& weights, Random& random);

}  // namespace regait
