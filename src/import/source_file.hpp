#pragma once

#include <filesystem>
#include <pugixml.hpp>
#include <string>

#include "body/link_tree.hpp"
#include "import/notes.hpp"

namespace regait {

/// Reads a URDF, xacro or MJCF file, whichever its content says it is. Throws InputError.
LinkTree read_source(const std::filesystem::path& path, const std::filesystem::path& xacro_folder,
                     Notes& notes);

/// XML that can say on which line a node is.
class XmlFile {
 public:
  /// `label` names the text in messages. Throws InputError.
  XmlFile(std::string text, std::string label);

  [[nodiscard]] pugi::xml_node root() const { return document_.document_element(); }
  [[noreturn]] void refuse(pugi::xml_node node, std::string_view complaint) const;

 private:
  [[noreturn]] void refuse_at(std::ptrdiff_t offset, std::string_view complaint) const;

  std::string text_;
  std::string label_;
  pugi::xml_document document_;
};

/// Meshes are looked for around `folder`.
LinkTree read_urdf(const XmlFile& file, const std::filesystem::path& folder, Notes& notes);

/// What the xacro program makes of the file. Throws InputError with its complaint.
std::string expand_xacro(const std::filesystem::path& path,
                         const std::filesystem::path& xacro_folder);

}  // namespace regait
