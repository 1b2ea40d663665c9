#pragma once

#include <array>
#include <cstddef>

#include "regait/hybrid/learner.hpp"

/// What a NetworkTable computes. N is a double, or a lane of numbers for each imagined trial.
namespace regait {

inline double larger(double left, double right) { return left > right ? left : right; }
inline double smaller(double left, double right) { return left < right ? left : right; }
inline double if_above(double value, double limit, double then, double otherwise) {
  return value > limit ? then : otherwise;
}

/// A control as the network sees it: each number from -1 to 1.
template <class N>
using Code = std::array<N, kMaxControls>;

/// The weights are rows, each a bias and then a weight for every input. First is the margin's row,
/// then one for each number of the code. Each gate adds its own row, and again one for each number.
/// Last is a weight for each number of the known controller's code.
struct NetworkShape {
  int inputs = 0;
  int gates = 0;
  int width = 0;  ///< of a code

  [[nodiscard]] int rows() const { return (1 + gates) * (1 + width); }
  [[nodiscard]] int row(int index) const { return index * (1 + inputs); }
  [[nodiscard]] int known_weights() const { return row(rows()); }
  [[nodiscard]] int size() const { return known_weights() + width; }
};

template <class N, class Weight>
[[gnu::always_inline]] inline N row_value(const Weight* row, const N* inputs, int count) {
  N sum(row[0]);
  for (int index = 0; index < count; ++index) sum = sum + N(row[1 + index]) * inputs[index];
  return sum;
}

/// Fills `wish`, and returns a number above 0 if that is further from `known` than the margin.
template <class N, class Weight>
[[gnu::always_inline]] inline N run_network(const NetworkShape& shape, const Weight* weights,
                                            const N* inputs, const N* known, N* wish) {
  for (int part = 0; part < shape.width; ++part)
    wish[part] = N(weights[shape.known_weights() + part]) * known[part];
  for (int gate = 0; gate <= shape.gates; ++gate) {
    const Weight* rows = weights + shape.row(gate * (1 + shape.width));
    const N open =
        gate == 0 ? N(1) : smaller(larger(row_value(rows, inputs, shape.inputs), N(0)), N(1));
    for (int part = 0; part < shape.width; ++part)
      wish[part] = wish[part] + open * row_value(rows + shape.row(1 + part), inputs, shape.inputs);
  }
  N gap(0);
  for (int part = 0; part < shape.width; ++part) {
    wish[part] = smaller(larger(wish[part], N(-1)), N(1));
    gap = larger(gap, larger(wish[part] - known[part], known[part] - wish[part]));
  }
  return gap - larger(row_value(weights, inputs, shape.inputs), N(0));
}

/// Moves `code` to the nearest of `codes`, the first among equals, and returns which that is.
template <class N>
[[gnu::always_inline]] inline N snap(const std::vector<std::vector<double>>& codes, N* code) {
  const std::size_t width = codes.front().size();
  Code<N> nearest;
  for (std::size_t part = 0; part < width; ++part) nearest[part] = code[part];
  N least(1e30);
  N which(0);
  for (std::size_t index = 0; index < codes.size(); ++index) {
    N squared(0);
    for (std::size_t part = 0; part < width; ++part) {
      const N gap = code[part] - N(codes[index][part]);
      squared = squared + gap * gap;
    }
    for (std::size_t part = 0; part < width; ++part)
      nearest[part] = if_above(least, squared, N(codes[index][part]), nearest[part]);
    which = if_above(least, squared, N(static_cast<double>(index)), which);
    least = smaller(least, squared);
  }
  for (std::size_t part = 0; part < width; ++part) code[part] = nearest[part];
  return which;
}

/// The index of the action that is nearest to `control`.
int nearest_action(const std::vector<Control>& actions, const Control& control);

/// Each number of `control` as its place in its range, from -1 to 1.
Code<double> code_within(const std::vector<InputRange>& ranges, const Control& control);

Decision network_decision(const NetworkTable& table, const Policy& policy,
                          const Observation& observation, const Control& known_control);

}  // namespace regait
