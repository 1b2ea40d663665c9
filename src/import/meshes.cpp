#include "import/meshes.hpp"

#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <fmt/core.h>

#include <algorithm>
#include <assimp/Importer.hpp>
#include <climits>

#include "regait/core/error.hpp"
#include "regait/core/text.hpp"

namespace regait {
namespace {

namespace fs = std::filesystem;

constexpr int kFoldersUp = 4;
constexpr std::uintmax_t kMaxMeshBytes = std::uintmax_t{256} << 20U;

/// Files made on Windows or macOS often differ in case from what the URDF calls them.
std::optional<fs::path> descend(fs::path place, std::span<const std::string> names) {
  std::error_code error;
  for (const std::string& name : names) {
    fs::path next = place / name;
    if (!fs::exists(next, error)) {
      std::vector<fs::path> alike;
      for (fs::directory_iterator entry(place, error); entry != fs::directory_iterator();
           entry.increment(error)) {
        if (lower_case(entry->path().filename().string()) == lower_case(name))
          alike.push_back(entry->path());
      }
      if (alike.empty()) return std::nullopt;
      next = std::ranges::min(alike);
    }
    place = next;
  }
  return fs::is_regular_file(place, error) ? std::optional(place) : std::nullopt;
}

}  // namespace

std::optional<fs::path> find_mesh(std::string reference, const fs::path& folder) {
  if (reference.size() > PATH_MAX) return std::nullopt;
  std::ranges::replace(reference, '\\', '/');
  for (const auto& [from, to] :
       {std::pair<std::string, std::string>("%20", " "), {"$(find ", ""}, {")/", "/"}}) {
    if (from == ")/" && reference.contains('(')) continue;
    for (std::size_t at = reference.find(from); at != std::string::npos; at = reference.find(from))
      reference.replace(at, from.size(), to);
  }
  if (const std::size_t scheme = reference.find("://"); scheme != std::string::npos)
    reference.erase(0, scheme + 3);
  const fs::path path = reference;
  const std::vector<std::string> names(path.begin(), path.end());
  // The longest tail of the path that exists nearby wins, so a renamed package is still found.
  for (std::size_t skipped = 0; skipped <= names.size(); ++skipped) {
    std::vector<std::string> tail(names.begin() + static_cast<int>(skipped), names.end());
    if (tail.empty()) tail = {"meshes", path.filename()};
    fs::path place = folder;
    for (int up = 0; up <= kFoldersUp; ++up, place = place.parent_path()) {
      if (auto found = descend(place, tail)) return found;
    }
  }
  return std::nullopt;
}

Shape read_hull(const fs::path& path) {
  if (fs::file_size(path) > kMaxMeshBytes)
    throw InputError(
        fmt::format("{} is over {} MiB; simplify it", path.string(), kMaxMeshBytes >> 20U));
  Assimp::Importer importer;
  // ROS keeps a COLLADA file's own axes.
  importer.SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_IGNORE_UP_DIRECTION, true);
  const aiScene* scene = importer.ReadFile(path, aiProcess_PreTransformVertices);
  if (scene == nullptr)
    throw InputError(fmt::format("{} cannot be read ({}); export it again, as STL", path.string(),
                                 importer.GetErrorString()));
  std::vector<std::array<double, 3>> distinct;
  for (const aiMesh* mesh : std::span(scene->mMeshes, scene->mNumMeshes)) {
    for (const aiVector3D& vertex : std::span(mesh->mVertices, mesh->mNumVertices)) {
      if (std::isfinite(vertex.x + vertex.y + vertex.z))
        distinct.push_back({vertex.x, vertex.y, vertex.z});
    }
  }
  if (distinct.empty())
    throw InputError(fmt::format("{} has no points; export it again", path.string()));
  std::ranges::sort(distinct);
  distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
  std::vector<Vec3> points(distinct.size());
  std::ranges::transform(distinct, points.begin(),
                         [](const auto& point) { return Vec3(point.data()); });
  return hull_of(points);
}

}  // namespace regait
