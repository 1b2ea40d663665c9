#pragma once

#include <Eigen/Core>
#include <vector>

namespace regait {

/// Each row is one state, control or sample.
using Matrix = Eigen::MatrixXd;
using Vector = Eigen::VectorXd;
using Row = Eigen::RowVectorXd;

/// left x right. Eigen's own product is either scalar or sums in an order that depends on the
/// processor; this one is vectorised and always sums in index order.
Matrix product(const Matrix& left, const Matrix& right);

/// From `point` to each row of `points`.
inline Vector squared_distances(const Matrix& points, const Row& point) {
  Vector sums = Vector::Zero(points.rows());
  for (Eigen::Index column = 0; column < points.cols(); ++column) {
    sums.array() += (points.col(column).array() - point[column]).square();
  }
  return sums;
}

inline Eigen::Index nearest_row(const Matrix& points, const Row& point) {
  Eigen::Index nearest = 0;
  squared_distances(points, point).minCoeff(&nearest);
  return nearest;
}

inline Row row_of(const std::vector<double>& numbers) {
  return Row::Map(numbers.data(), std::ssize(numbers));
}

/// Of each column. One that never changes has no scale of its own, and gets 1.
inline Row deviations_of(const Matrix& rows) {
  const Matrix offsets = rows.rowwise() - rows.row(0);
  const Row spread =
      (offsets.rowwise() - offsets.colwise().mean()).array().square().colwise().mean().sqrt();
  return (spread.array() > 0).select(spread, 1);
}

inline void append_row(Matrix& rows, const Row& row) {
  rows.conservativeResize(rows.rows() + 1, row.size());
  rows.bottomRows(1) = row;
}

}  // namespace regait
