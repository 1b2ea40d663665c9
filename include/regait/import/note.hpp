#pragma once

#include <string>
#include <vector>

namespace regait {

/// Something that the importer changed or had to guess.
struct ImportNote {
  std::string what;
  std::vector<std::string> parts;  ///< the links, joints or files that it concerns
  std::string override_by;
};

}  // namespace regait
