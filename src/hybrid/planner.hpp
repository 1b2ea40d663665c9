#pragma once

#include "hybrid/blend.hpp"
#include "hybrid/step_model.hpp"

namespace regait {

struct Attitude {
  double boldness = 0;  ///< see StepModel
  /// What the unknown is taken to be worth: 0 the best possible value, 1 the worst.
  double caution = 1;
};

/// Value iteration on the step model, between anchor states. At each anchor the options are the
/// actions and, last, the known controller.
class Planner {
 public:
  Planner(const Experience& experience, const Attitude& attitude, Random& random);

  [[nodiscard]] const Matrix& anchors() const { return anchors_; }

  /// What the known controller gives at each anchor.
  [[nodiscard]] const Matrix& known_controls() const { return known_controls_; }

  /// For each anchor and action, its gain over the known controller.
  [[nodiscard]] Matrix advantages() const;

  /// The mean value, where trials start, of a policy that acts on `advantages`.
  [[nodiscard]] double value_of(const Matrix& advantages) const;

 private:
  struct Option {
    Forecast forecast;
    double cost = 0;     ///< of taking over
    double novelty = 0;  ///< 0 if it lands on anchors, 1 if far from them all
    std::array<Blend, kParticles> landings;
  };

  void add_options(Random& random);
  void link_options();
  void iterate_values();
  void imagine_anchors(Random& random);
  [[nodiscard]] const Option& option(Eigen::Index anchor, Eigen::Index choice) const;
  [[nodiscard]] double backed_up(const Option& option, const Vector& values) const;

  const Experience& experience_;
  StepModel model_;
  double value_span_ = 0;
  double unknown_value_ = 0;
  double novel_value_ = 0;
  Matrix anchors_;
  Matrix known_controls_;
  std::vector<Blend> starts_;
  std::vector<Option> options_;
  Matrix option_values_;
};

}  // namespace regait
