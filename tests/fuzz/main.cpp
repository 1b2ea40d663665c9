// The entry for libFuzzer. REGAIT_PARSER names the parser; run.py sets it.
#include <cstdint>
#include <fstream>
#include <map>

#include "parsers.hpp"

std::filesystem::path regait::fuzz::as_file(const std::string& text) {
  std::ofstream("input", std::ios::binary) << text;
  return "input";
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace regait::fuzz;
  static const auto parse = std::map<std::string, void (*)(const std::string&)>{
      {"specs", specs},     {"readings", readings}, {"replies", replies},
      {"terrain", terrain}, {"robot", robot},       {"gait", gait},
#ifdef REGAIT_WITH_PHYSICS
      {"urdf", urdf},
#endif
      {"logs", logs}}.at(std::getenv("REGAIT_PARSER"));
  parse(std::string(bytes, bytes + size));
  return 0;
}
