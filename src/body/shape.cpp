#include "body/shape.hpp"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <numbers>
#include <set>

namespace regait {
namespace {

constexpr int kHullDirections = 400;
constexpr double kThinnestM = 2e-4;
constexpr int kGridCells = 14;

Mat3 point_inertia(const Vec3& offset_m) {
  return offset_m.squaredNorm() * Mat3::Identity() - offset_m * offset_m.transpose();
}

/// Importing a fine mesh spends its time here, and max_element would project each point twice.
Vec3 farthest_among(const std::vector<Vec3>& points_m, const Vec3& toward) {
  const Vec3* farthest = points_m.data();
  double most_m = farthest->dot(toward);
  for (const Vec3& point : points_m) {
    if (const double reach_m = point.dot(toward); reach_m > most_m) [[unlikely]] {
      most_m = reach_m;
      farthest = &point;
    }
  }
  return *farthest;
}

Vec3 farthest_in_own_frame(const Shape& shape, const Vec3& toward) {
  const Vec3& half = shape.half_m;
  const Vec3 end(0, 0, std::copysign(half.z(), toward.z()));
  switch (shape.kind) {
    case ShapeKind::kSphere:
    case ShapeKind::kEllipsoid:
      return half.cwiseProduct(half.cwiseProduct(toward).normalized());
    case ShapeKind::kCapsule:
      return end + half.x() * toward.normalized();
    case ShapeKind::kCylinder:
      return end + half.x() * Vec3(toward.x(), toward.y(), 0).normalized();
    case ShapeKind::kBox:
      return half.binaryExpr(toward,
                             [](double size, double sign) { return std::copysign(size, sign); });
    default:
      return farthest_among(shape.points_m, toward);
  }
}

/// Fills a grid over the shape's own bounds. A cell is inside if it is behind every tangent plane.
Mass filled(const Shape& shape) {
  std::vector<std::pair<Vec3, double>> planes;
  for (const Vec3& normal : spread_directions(kHullDirections)) {
    planes.emplace_back(normal, normal.dot(farthest_in_own_frame(shape, normal)));
  }
  Eigen::AlignedBox3d bounds;
  for (int axis = 0; axis < 3; ++axis) {
    bounds.extend(farthest_in_own_frame(shape, Vec3::Unit(axis)))
        .extend(farthest_in_own_frame(shape, -Vec3::Unit(axis)));
  }
  const Vec3 cell = bounds.sizes() / kGridCells;
  Mass sum;
  for (int index = 0; index < kGridCells * kGridCells * kGridCells; ++index) {
    const Eigen::Vector3i place(index % kGridCells, index / kGridCells % kGridCells,
                                index / kGridCells / kGridCells);
    const Vec3 centre =
        bounds.min() + cell.cwiseProduct(place.cast<double>() + Vec3::Constant(0.5));
    if (std::ranges::all_of(
            planes, [&](const auto& plane) { return plane.first.dot(centre) <= plane.second; })) {
      sum = sum + Mass{cell.prod(), centre,
                       cell.prod() / 12 * Mat3(point_inertia(cell).diagonal().asDiagonal())};
    }
  }
  return shape.pose * sum;
}

}  // namespace

Mass operator*(const Pose& pose, const Mass& mass) {
  return {mass.kg, pose * mass.centre_m,
          pose.linear() * mass.inertia_kg_m2 * pose.linear().transpose()};
}

Mass operator+(const Mass& one, const Mass& other) {
  const double kg = one.kg + other.kg;
  if (kg <= 0) return {};
  return {kg, (one.kg * one.centre_m + other.kg * other.centre_m) / kg,
          one.inertia_kg_m2 + other.inertia_kg_m2 +
              one.kg * other.kg / kg * point_inertia(one.centre_m - other.centre_m)};
}

Mass scaled_to(Mass mass, double kg) {
  if (mass.kg > 0) mass.inertia_kg_m2 *= kg / mass.kg;
  mass.kg = kg;
  return mass;
}

Vec3 farthest(const Shape& shape, const Vec3& direction) {
  return shape.pose * farthest_in_own_frame(shape, shape.pose.linear().transpose() * direction);
}

double reach_m(std::span<const Shape> shapes, const Vec3& direction) {
  double reach = -std::numeric_limits<double>::infinity();
  for (const Shape& shape : shapes)
    reach = std::max(reach, direction.dot(farthest(shape, direction)));
  return reach;
}

std::vector<Vec3> spread_directions(int count) {
  // A Fibonacci spiral.
  std::vector<Vec3> directions;
  for (int index = 0; index < count; ++index) {
    const double z = 1 - (2.0 * index + 1) / count;
    const double angle = 2 * std::numbers::pi * std::numbers::phi * index;
    directions.emplace_back(std::sqrt(1 - z * z) * std::cos(angle),
                            std::sqrt(1 - z * z) * std::sin(angle), z);
  }
  return directions;
}

Shape hull_of(const std::vector<Vec3>& points_m) {
  Shape hull{.kind = ShapeKind::kHull, .points_m = points_m};
  if (std::ssize(points_m) > kHullDirections / 2) {
    std::set<std::array<double, 3>> outermost;
    for (const Vec3& direction : spread_directions(kHullDirections)) {
      const Vec3 point = farthest(hull, direction);
      outermost.insert({point.x(), point.y(), point.z()});
    }
    hull.points_m.clear();
    for (const auto& point : outermost) hull.points_m.emplace_back(point.data());
  }
  Mat3 scatter = Mat3::Zero();
  for (const Vec3& point : hull.points_m)
    scatter += (point - points_m[0]) * (point - points_m[0]).transpose();
  const Mat3 axes = Eigen::SelfAdjointEigenSolver<Mat3>(scatter).eigenvectors();
  for (int index = 0; index < 3; ++index) {
    const Vec3 axis = axes.col(index);
    if (axis.dot(farthest(hull, axis) - farthest(hull, -axis)) >= kThinnestM / 2) continue;
    for (const Vec3& point : std::vector(hull.points_m))
      hull.points_m.emplace_back(point + kThinnestM * axis);
  }
  return hull;
}

// GCC cannot tell that the SVD inside Eigen's FromTwoVectors always fills its result.
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
Shape rod_between(const Vec3& from_m, const Vec3& to_m, double radius_m) {
  const Pose pose = Eigen::Translation3d((from_m + to_m) / 2) *
                    Eigen::Quaterniond::FromTwoVectors(Vec3::UnitZ(), to_m - from_m);
  return {ShapeKind::kCapsule, pose, {radius_m, radius_m, (to_m - from_m).norm() / 2}};
}
#pragma GCC diagnostic pop

Mass unit_density_mass(std::span<const Shape> shapes) {
  Mass sum;
  for (const Shape& shape : shapes) sum = sum + filled(shape);
  return sum;
}

}  // namespace regait
