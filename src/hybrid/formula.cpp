#include "hybrid/formula.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

#include "hybrid/gaussian_process.hpp"

namespace regait {
namespace {

constexpr int kMaxChosenTerms = 28;
constexpr int kMaxDegree = 4;
constexpr int kKnots = 3;

// A term's gain is discounted for each factor and hinge, so that the plainest explanation wins.
constexpr double kFactorDiscount = 0.7;
constexpr double kHingeDiscount = 0.6;

// A term must explain this share of what is left, and more where samples are few.
constexpr double kLeastTermGain = 0.02;
constexpr double kSamplesOfAGain = 12;
constexpr double kNegligibleShare = 1e-5;

constexpr int kLimitPasses = 8;
constexpr double kWeightRidge = 1e-7;

constexpr int kMostCrossedVariables = 8;
constexpr int kLogOddsSteps = 20;
constexpr double kUsualLogOdds = -6;
constexpr double kWeightVariance = 10;

Vector factor_column(const Term& term, const Matrix& variables) {
  return variables.col(term.variable).unaryExpr([&](double value) {
    return factor_of(term, value);
  });
}

std::vector<Term> linear_terms(const Matrix& variables) {
  std::vector<Term> terms(1);
  for (int variable = 0; variable < variables.cols(); ++variable) terms.push_back({0, variable});
  return terms;
}

/// Orthogonal least squares. For every pair of a term and a factor it keeps how much of their
/// product the chosen terms leave unexplained, and how that bears on the residual.
class TermChooser {
 public:
  TermChooser(const Matrix& variables, const Vector& targets)
      : residual_(targets), basis_(targets.size(), 0), parents_(targets.size(), 0) {
    for (int variable = 0; variable < variables.cols(); ++variable) {
      factors_.push_back({0, variable});
      const double low = variables.col(variable).minCoeff();
      const double high = variables.col(variable).maxCoeff();
      for (int knot = 1; knot <= kKnots; ++knot) {
        for (const int sign : {1, -1})
          factors_.push_back({0, variable, sign, std::lerp(low, high, knot / (kKnots + 1.0))});
      }
    }
    factor_rows_.resize(std::ssize(factors_), targets.size());
    for (Eigen::Index row = 0; row < factor_rows_.rows(); ++row)
      factor_rows_.row(row) = factor_column(factors_[row], variables);
    squared_rows_ = factor_rows_.cwiseAbs2();
    sizes_ = unexplained_ = bearings_ = Matrix(factor_rows_.rows(), 0);
    add({}, Vector::Ones(targets.size()), 0, 1);
  }

  /// Adds the best term, if any is worth its place.
  bool add_best(double enough) {
    const double left = residual_.squaredNorm();
    const auto samples = static_cast<double>(residual_.size());
    double best = 0;
    std::pair<int, int> chosen;
    for (int parent = 0; parent < bearings_.cols(); ++parent) {
      for (int factor = 0; factor < bearings_.rows() && degrees_[parent] < kMaxDegree; ++factor) {
        const double free = unexplained_(factor, parent);
        if (!(free > 1e-7 * sizes_(factor, parent))) continue;
        const double gain = bearings_(factor, parent) * bearings_(factor, parent) / free;
        const double worth = gain * discount(parent, factor);
        if (gain < (kLeastTermGain + kSamplesOfAGain / samples) * left || worth <= best) continue;
        best = worth;
        chosen = {parent, factor};
      }
    }
    if (left <= enough || best <= 0) return false;
    add(chosen.first, chosen.second);
    return true;
  }

  void add_linear_terms() {
    for (int factor = 0; factor < bearings_.rows(); ++factor) {
      if (factors_[factor].sign == 0 && unexplained_(factor, 0) > 1e-7 * sizes_(factor, 0))
        add(0, factor);
    }
  }

  [[nodiscard]] const std::vector<Term>& terms() const { return terms_; }

 private:
  [[nodiscard]] double discount(int parent, int factor) const {
    return discounts_[parent] * kFactorDiscount * (factors_[factor].sign == 0 ? 1 : kHingeDiscount);
  }

  void add(int parent, int factor) {
    Term term = factors_[factor];
    term.parent = parent;
    add(term, parents_.col(parent).cwiseProduct(factor_rows_.row(factor).transpose()),
        degrees_[parent] + 1, discount(parent, factor));
  }

  static void append_column(Matrix& matrix, const Vector& column) {
    matrix.conservativeResize(Eigen::NoChange, matrix.cols() + 1);
    matrix.rightCols(1) = column;
  }

  void add(const Term& term, const Vector& column, int degree, double discount) {
    Vector unit = column;
    for (const auto& earlier : basis_.colwise()) unit -= earlier.dot(unit) * earlier;
    unit.normalize();
    const double share = unit.dot(residual_);
    residual_ -= share * unit;
    append_column(basis_, unit);

    const Eigen::Index count = parents_.cols();
    Matrix right(column.size(), 2 * count + 2);
    right << unit.asDiagonal() * parents_, column.asDiagonal() * basis_,
        column.cwiseProduct(residual_);
    const Matrix dots = product(factor_rows_, right);
    unexplained_ -= dots.leftCols(count).cwiseAbs2();
    bearings_ -= share * dots.leftCols(count);
    append_column(sizes_, product(squared_rows_, column.cwiseAbs2()));
    append_column(unexplained_,
                  sizes_.rightCols(1) - dots.middleCols(count, count + 1).rowwise().squaredNorm());
    append_column(bearings_, dots.rightCols(1));
    append_column(parents_, column);
    terms_.push_back(term);
    degrees_.push_back(degree);
    discounts_.push_back(discount);
  }

  Vector residual_;
  Matrix basis_;    ///< orthonormal, with the span of the terms
  Matrix parents_;  ///< the terms' own columns
  std::vector<Term> factors_;
  Matrix factor_rows_;
  Matrix squared_rows_;
  // A row for each factor, and a column for each term.
  Matrix sizes_;
  Matrix unexplained_;
  Matrix bearings_;
  std::vector<Term> terms_;
  std::vector<int> degrees_;
  std::vector<double> discounts_;
};

/// Least squares. A sample at a limit counts only while the formula falls short of it; `counted`
/// receives those that do.
Formula weighed(std::vector<Term> terms, const Matrix& variables, const Vector& targets,
                const Vector& limited, Vector& counted) {
  const Matrix columns = columns_of(terms, variables);
  const auto samples = static_cast<double>(targets.size());
  Formula formula{std::move(terms)};
  Eigen::LLT<Matrix> precision;
  for (int pass = 0; pass < kLimitPasses; ++pass) {
    Matrix squares = product(columns.transpose(), counted.asDiagonal() * columns);
    squares.diagonal().array() += kWeightRidge * samples;
    formula.weights = precision.compute(squares).solve(
        product(columns.transpose(), counted.cwiseProduct(targets)));
    const Vector errors = targets - product(columns, formula.weights);
    const Vector next = (limited.cwiseProduct(errors).array() >= 0).cast<double>();
    formula.noise = 1.25 * errors.cwiseAbs().dot(next) / samples;  // as for a normal error
    if (next == counted || next.sum() == 0) break;
    counted = next;
  }
  formula.spread =
      formula.noise * precision.matrixU().solve(Matrix::Identity(columns.cols(), columns.cols()));
  return formula;
}

}  // namespace

bool Formula::uses_any_below(int variable) const {
  return std::any_of(terms.begin() + 1, terms.end(),
                     [&](const Term& term) { return term.variable < variable; });
}

Matrix columns_of(const std::vector<Term>& terms, const Matrix& variables) {
  Matrix columns = Matrix::Ones(variables.rows(), std::ssize(terms));
  for (Eigen::Index index = 1; index < columns.cols(); ++index) {
    columns.col(index) =
        columns.col(terms[index].parent).cwiseProduct(factor_column(terms[index], variables));
  }
  return columns;
}

Formula fit_formula(const Matrix& variables, const Vector& targets, const Vector& limited,
                    bool with_squares) {
  if (targets.size() == 0) return {};
  if (targets.minCoeff() == targets.maxCoeff()) return {.weights = targets.head(1)};
  Vector counted = Vector::Ones(targets.size());
  const bool mostly_limited = 2 * limited.cwiseAbs().sum() > counted.sum();
  if (mostly_limited) {
    weighed(linear_terms(variables), variables, targets, limited, counted);
  } else {
    counted -= limited.cwiseAbs();
  }
  std::vector<Eigen::Index> rows;
  for (Eigen::Index row = 0; row < counted.size(); ++row) {
    if (counted[row] > 0) rows.push_back(row);
  }
  TermChooser chooser(variables(rows, Eigen::all), targets(rows));
  // A square can be chosen only after its root, which among many variables may never earn a place.
  if (mostly_limited || (with_squares && variables.cols() > kMostCrossedVariables))
    chooser.add_linear_terms();
  const double enough = kNegligibleShare * (targets.array() - targets.mean()).square().sum();
  for (int added = 0; added < kMaxChosenTerms && chooser.add_best(enough); ++added) {
  }
  return weighed(chooser.terms(), variables, targets, limited, counted);
}

Formula fit_log_odds(const Matrix& variables, const Vector& labels) {
  Formula formula{linear_terms(variables)};
  for (int first = 0; first < variables.cols(); ++first) {
    for (int second = variables.cols() <= kMostCrossedVariables ? 0 : first; second <= first;
         ++second)
      formula.terms.push_back({1 + first, second});
  }
  const Matrix columns = columns_of(formula.terms, variables);
  formula.weights = logistic_regression(columns, labels, Vector::Ones(labels.size()), kUsualLogOdds,
                                        kWeightVariance, kLogOddsSteps)
                        .mean;
  formula.weights[0] += kUsualLogOdds;
  formula.spread = Matrix::Zero(columns.cols(), 1);
  return formula;
}

}  // namespace regait
