#include "regait/terrain/terrain.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "regait/core/error.hpp"
#include "regait/core/random.hpp"

namespace regait {

void Terrain::validate_next(const std::vector<TerrainPoint>& before, const TerrainPoint& point) {
  require_within("x_m", point.x_m, -kMaxTerrainM, kMaxTerrainM);
  require_within("height_m", point.height_m, -kMaxTerrainM, kMaxTerrainM);
  if (!before.empty() && point.x_m < before.back().x_m) {
    throw InputError(fmt::format("x_m is {}, after {}; list the points in order of x_m", point.x_m,
                                 before.back().x_m));
  }
}

Terrain::Terrain(const std::vector<TerrainPoint>& points) {
  for (const TerrainPoint& point : points) {
    validate_next(points_, point);
    if (points_.size() == 1 && point.height_m == points_[0].height_m) points_.clear();
    points_.push_back(point);
  }
  while (points_.size() > 1 && points_.back().height_m == points_.end()[-2].height_m) {
    points_.pop_back();
  }
  if (points_.size() == 1) points_.clear();
}

Terrain Terrain::slope(double rise_m) { return Terrain({{1, 0}, {3, rise_m}}); }

Terrain Terrain::step(double rise_m) { return Terrain({{1, 0}, {1, rise_m}}); }

Terrain Terrain::rough(double size_m) {
  Random random(0, Stream::kTerrain);
  std::vector<TerrainPoint> points{{1, 0}};
  for (int tenth = 11; tenth < 30; ++tenth) {
    points.push_back({tenth / 10.0, size_m * random.uniform(-0.5, 0.5)});
  }
  points.push_back({3, 0});
  return Terrain(points);
}

double Terrain::height_m(double x_m) const {
  if (points_.empty()) return 0;
  if (x_m < points_.front().x_m) return points_.front().height_m;
  if (!(x_m < points_.back().x_m)) return points_.back().height_m;
  const auto after = std::ranges::upper_bound(points_, x_m, {}, &TerrainPoint::x_m);
  const TerrainPoint& before = after[-1];
  return before.height_m +
         (after->height_m - before.height_m) * (x_m - before.x_m) / (after->x_m - before.x_m);
}

}  // namespace regait
