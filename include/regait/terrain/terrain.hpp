#pragma once

#include <vector>

namespace regait {

struct TerrainPoint {
  double x_m = 0;
  double height_m = 0;

  bool operator==(const TerrainPoint&) const = default;
};

inline constexpr double kMaxTerrainM = 100;

/// The floor's height along the route: straight between its points, and level beyond them.
class Terrain {
 public:
  /// Level.
  Terrain() = default;

  /// x must not decrease; two points at one x make a vertical step. Throws InputError.
  explicit Terrain(const std::vector<TerrainPoint>& points);

  /// Throws InputError unless `point` may follow `before`.
  static void validate_next(const std::vector<TerrainPoint>& before, const TerrainPoint& point);

  /// Each of these lies between x = 1 m and 3 m, as the biped paper's slope does.
  static Terrain slope(double rise_m = 0.1);
  /// Heights up to `size_m` apart every 0.1 m, the same each time.
  static Terrain rough(double size_m);
  /// One step up at x = 1 m.
  static Terrain step(double rise_m);

  [[nodiscard]] double height_m(double x_m) const;

  /// Where the floor first and last changes height. Both are 0 on a level floor.
  [[nodiscard]] double begin_m() const { return points_.empty() ? 0 : points_.front().x_m; }
  [[nodiscard]] double end_m() const { return points_.empty() ? 0 : points_.back().x_m; }

  /// Without the level stretches at either end.
  [[nodiscard]] const std::vector<TerrainPoint>& points() const { return points_; }

 private:
  std::vector<TerrainPoint> points_;
};

}  // namespace regait
