// Robot descriptions, through the repairs and the search for legs.
#include "import/source_file.hpp"
#include "import/steps.hpp"
#include "parsers.hpp"
#include "regait/tasks/import.hpp"

namespace regait::fuzz {

void urdf(const std::string& text) {
  constexpr std::size_t kOneInFully = 256;
  const auto legs_found = [&] {
    Notes notes;
    LinkTree tree = read_urdf(XmlFile(text, "robot.urdf"), "absent", notes);
    repair_links(tree, notes);
    Body body = find_legs(tree, notes);
    orient(body, std::nullopt, std::nullopt, notes);
    choose_motors(body, {}, notes);
    // Standing it up in MuJoCo takes a thousand times as long. Macros would start xacro.
    if (std::hash<std::string>()(text) % kOneInFully == 0 && !text.contains("${") &&
        !text.contains("xacro:"))
      import_robot({.file = as_file(text), .output = {.save = false}});
    return body;
  };
  if_accepted(legs_found, [](const Body& body) { require(std::isfinite(body.mass().kg)); });
}

}  // namespace regait::fuzz
