#include "hybrid/matrix.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "hybrid/matrix.cpp"
#include <hwy/foreach_target.h>  // must precede highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace regait::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Each lane owns one row of the result, so the width changes no sum. `panel` is four vectors of
/// rows from the left matrix, packed column after column.
void panel_product(const double* HWY_RESTRICT panel, const double* HWY_RESTRICT right,
                   std::size_t depth, std::size_t columns, double* HWY_RESTRICT out) {
  const hn::ScalableTag<double> tag;
  const std::size_t lanes = hn::Lanes(tag);
  for (std::size_t column = 0; column < columns; ++column, right += depth, out += 4 * lanes) {
    auto sum0 = hn::Zero(tag);
    auto sum1 = sum0;
    auto sum2 = sum0;
    auto sum3 = sum0;
    const double* left = panel;
    for (std::size_t inner = 0; inner < depth; ++inner, left += 4 * lanes) {
      const auto factor = hn::Set(tag, right[inner]);
      sum0 = hn::Add(sum0, hn::Mul(factor, hn::LoadU(tag, left)));
      sum1 = hn::Add(sum1, hn::Mul(factor, hn::LoadU(tag, left + lanes)));
      sum2 = hn::Add(sum2, hn::Mul(factor, hn::LoadU(tag, left + 2 * lanes)));
      sum3 = hn::Add(sum3, hn::Mul(factor, hn::LoadU(tag, left + 3 * lanes)));
    }
    hn::StoreU(sum0, tag, out);
    hn::StoreU(sum1, tag, out + lanes);
    hn::StoreU(sum2, tag, out + 2 * lanes);
    hn::StoreU(sum3, tag, out + 3 * lanes);
  }
}

std::size_t panel_rows() { return 4 * hn::Lanes(hn::ScalableTag<double>()); }

}  // namespace regait::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace regait {

HWY_EXPORT(panel_product);
HWY_EXPORT(panel_rows);

Matrix product(const Matrix& left, const Matrix& right) {
  const auto height = static_cast<Eigen::Index>(HWY_DYNAMIC_DISPATCH(panel_rows)());
  Matrix result(left.rows(), right.cols());
  Matrix panel = Matrix::Zero(height, left.cols());
  Matrix out(height, right.cols());
  for (Eigen::Index top = 0; top < left.rows(); top += height) {
    const Eigen::Index rows = std::min(height, left.rows() - top);
    panel.topRows(rows) = left.middleRows(top, rows);
    HWY_DYNAMIC_DISPATCH(panel_product)
    (panel.data(), right.data(), right.rows(), right.cols(), out.data());
    result.middleRows(top, rows) = out.topRows(rows);
  }
  return result;
}

}  // namespace regait
#endif
