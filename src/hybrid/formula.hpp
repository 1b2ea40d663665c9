#pragma once

#include <vector>

#include "hybrid/matrix.hpp"
#include "hybrid/network.hpp"

/// Short sums of products of variables and their hinges, chosen one term at a time as in
/// Friedman's "Multivariate Adaptive Regression Splines" (1991). Mechanics is mostly such
/// products, so they hold beyond the data, leave out idle inputs, and cost little to run.
namespace regait {

inline constexpr int kMaxTerms = 72;

/// An earlier term, times either a variable or max(0, sign x (variable - knot)).
struct Term {
  int parent = 0;
  int variable = 0;
  int sign = 0;  ///< 0: the variable itself
  double knot = 0;
};

struct Formula {
  std::vector<Term> terms{Term{}};  ///< the first is the constant 1
  Vector weights = Vector::Zero(1);
  Matrix spread = Matrix::Zero(1, 1);  ///< the weights' covariance is spread x spread^T
  double noise = 0;                    ///< the deviation of what is left unexplained

  [[nodiscard]] bool uses_any_below(int variable) const;
};

template <class N>
[[gnu::always_inline]] inline N factor_of(const Term& term, const N& value) {
  if (term.sign == 0) return value;
  return larger(term.sign > 0 ? value - N(term.knot) : N(term.knot) - value, N(0));
}

template <class N>
[[gnu::always_inline]] inline N value_of(const std::vector<Term>& terms, const N* weights,
                                         const N* variables) {
  std::array<N, kMaxTerms> values;
  values[0] = N(1);
  N sum = weights[0];
  for (std::size_t index = 1; index < terms.size(); ++index) {
    const Term& term = terms[index];
    values[index] = values[term.parent] * factor_of(term, variables[term.variable]);
    sum = sum + weights[index] * values[index];
  }
  return sum;
}

/// A column for each term, and a row for each row of `variables`.
Matrix columns_of(const std::vector<Term>& terms, const Matrix& variables);

/// Where `limited` is 1 the true value is at least the target, and where it is -1 at most, as
/// when a speed or a control has met its limit.
Formula fit_formula(const Matrix& variables, const Vector& targets, const Vector& limited,
                    bool with_squares = false);

/// A quadratic for the log odds of `labels` (1 or 0).
Formula fit_log_odds(const Matrix& variables, const Vector& labels);

}  // namespace regait
