#include "regait/formats/biped_file.hpp"

#include <fmt/core.h>

#include "formats/toml_table.hpp"
#include "regait/formats/files.hpp"

namespace regait {

std::string biped_text(const BipedParameters& parameters) {
  std::string text = fmt::format(
      "# The stilt biped, for: regait learn biped --body FILE\n"
      "# A line that you leave out keeps the value shown here.\n\nformat = {}\n",
      kBipedFormat);
  for (const BipedParameter& parameter : kBipedParameters) {
    text += fmt::format("{:<28} # {}\n",
                        fmt::format("{} = {}", parameter.key, parameters.*parameter.member),
                        parameter.meaning);
  }
  return text;
}

BipedParameters load_biped(const std::filesystem::path& path) {
  const toml::table file = parse_toml(read_text_file(path, kMaxTomlBytes), path);
  if (file.empty())
    throw InputError(path.string() +
                     ": is empty; start from 'regait robot biped', or leave out --body");
  require_format(file, kBipedFormat);
  std::vector<std::string> keys{"format"};
  for (const BipedParameter& parameter : kBipedParameters) keys.emplace_back(parameter.key);
  const TypedTable table(file, keys);
  BipedParameters parameters;
  for (const BipedParameter& parameter : kBipedParameters) {
    double& value = parameters.*parameter.member;
    value = table.number(parameter.key, parameter.low, parameter.high).value_or(value);
  }
  naming(path.string(), [&] { validate(parameters); });
  return parameters;
}

}  // namespace regait
