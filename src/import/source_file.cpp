#include "import/source_file.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "physics/scene.hpp"
#include "regait/core/error.hpp"
#include "regait/core/text.hpp"
#include "regait/formats/files.hpp"

namespace regait {
namespace {

constexpr std::size_t kMaxSourceBytes = std::size_t{32} << 20U;
constexpr int kMaxDepth = 200;

/// Finds what only xacro can read, and any nesting too deep for a parser that recurses.
struct Survey final : pugi::xml_tree_walker {
  bool for_each(pugi::xml_node& node) override {
    has_macros = has_macros || std::string_view(node.name()).starts_with("xacro:");
    for (const pugi::xml_attribute attribute : node.attributes()) {
      has_macros = has_macros || std::string_view(attribute.value()).contains("${");
    }
    if (depth() > kMaxDepth) too_deep = node;
    return too_deep.empty();
  }

  bool has_macros = false;
  pugi::xml_node too_deep;
};

}  // namespace

XmlFile::XmlFile(std::string text, std::string label)
    : text_(std::move(text)), label_(std::move(label)) {
  const pugi::xml_parse_result result = document_.load_buffer(text_.data(), text_.size());
  if (!result)
    refuse_at(result.offset,
              fmt::format("is not XML here ({}); give a whole URDF, xacro or MJCF file",
                          lower_case(result.description())));
}

void XmlFile::refuse_at(std::ptrdiff_t offset, std::string_view complaint) const {
  const auto end = text_.begin() + std::clamp<std::ptrdiff_t>(offset, 0, std::ssize(text_));
  throw InputError(
      fmt::format("{}:{}: {}", label_, 1 + std::count(text_.begin(), end, '\n'), complaint));
}

void XmlFile::refuse(pugi::xml_node node, std::string_view complaint) const {
  refuse_at(node.offset_debug(), complaint);
}

LinkTree read_source(const std::filesystem::path& path, const std::filesystem::path& xacro_folder,
                     Notes& notes) {
  const XmlFile file(read_text_file(path, kMaxSourceBytes), path);
  Survey survey;
  file.root().traverse(survey);
  if (!survey.too_deep.empty())
    file.refuse(
        survey.too_deep,
        fmt::format("nests over {} levels deep; check that it is the right file", kMaxDepth));
  const std::string_view kind = file.root().name();
  if (kind == "mujoco") return read_mjcf(path);
  if (kind != "robot")
    file.refuse(
        file.root(),
        fmt::format(
            "begins with {}; give a URDF or xacro file (<robot>) or an MJCF file (<mujoco>)",
            in_quotes(kind)));
  const std::filesystem::path folder =
      std::filesystem::absolute(path).lexically_normal().parent_path();
  if (!survey.has_macros) return read_urdf(file, folder, notes);
  notes.repair("expanded its macros with xacro",
               "run xacro yourself, with any arguments, and import its output");
  return read_urdf(
      XmlFile(expand_xacro(path, xacro_folder), path.string() + " as xacro expands it"), folder,
      notes);
}

}  // namespace regait
