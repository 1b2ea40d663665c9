#include "physics/mujoco.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <atomic>

#include "regait/core/text.hpp"

namespace regait {
namespace {

using SpecPointer = std::unique_ptr<mjSpec, Deleter<mj_deleteSpec>>;

thread_local int open_scopes = 0;
std::atomic<mjfLogHandler> earlier_handler = nullptr;

void handle(const mjLogMessage* message) {
  if (open_scopes == 0) {
    if (const mjfLogHandler earlier = earlier_handler) earlier(message);
  } else if (message->level == mjLOG_ERROR) {
    throw MujocoError(fmt::format("MuJoCo: {}", message->subject));
  }
}

[[noreturn]] void refuse(const std::string& source, std::string complaint) {
  std::ranges::replace(complaint, '\n', ' ');
  throw InputError(
      fmt::format("{}: MuJoCo cannot load it ({}); mend that, or add the file that it names",
                  source, trimmed(complaint)));
}

ModelPointer compiled(mjSpec* spec, const std::string& source) {
  // Its own threads would be outside this scope.
  spec->compiler.usethread = false;
  ModelPointer model(mj_compile(spec, nullptr));
  if (!model) refuse(source, mjs_getError(spec));
  return model;
}

}  // namespace

MujocoScope::MujocoScope() {
  [[maybe_unused]] static const mjfLogHandler installed = earlier_handler =
      mju_setLogHandler(handle);
  ++open_scopes;
}

MujocoScope::~MujocoScope() { --open_scopes; }

ModelPointer compile_text(const std::string& mjcf) {
  const MujocoScope scope;
  std::array<char, 1000> complaint{};
  const SpecPointer spec(
      mj_parseXMLString(mjcf.c_str(), nullptr, complaint.data(), complaint.size()));
  if (!spec) refuse("the robot's scene", complaint.data());
  return compiled(spec.get(), "the robot's scene");
}

ModelPointer compile_file(const std::filesystem::path& path) {
  const MujocoScope scope;
  std::array<char, 1000> complaint{};
  const SpecPointer spec(mj_parseXML(path.c_str(), nullptr, complaint.data(), complaint.size()));
  if (!spec) refuse(path, complaint.data());
  spec->compiler.discardvisual = true;
  spec->compiler.balanceinertia = true;
  spec->compiler.boundmass = std::max(spec->compiler.boundmass, 1e-12);
  spec->compiler.boundinertia = std::max(spec->compiler.boundinertia, 1e-14);
  return compiled(spec.get(), path);
}

}  // namespace regait
