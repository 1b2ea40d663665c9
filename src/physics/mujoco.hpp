#pragma once

#include <mujoco/mujoco.h>

#include <filesystem>
#include <memory>
#include <string>

#include "regait/core/error.hpp"

namespace regait {

template <auto Delete>
struct Deleter {
  void operator()(auto* held) const { Delete(held); }
};

using ModelPointer = std::unique_ptr<mjModel, Deleter<mj_deleteModel>>;
using DataPointer = std::unique_ptr<mjData, Deleter<mj_deleteData>>;

class MujocoError : public RunError {
 public:
  using RunError::RunError;
};

/// MuJoCo's own handler prints, writes a log file and exits. While one of these lives, an error on
/// this thread throws MujocoError instead and warnings are only counted, in mjData. Other users of
/// MuJoCo in the process keep the handler that they had.
class MujocoScope {
 public:
  MujocoScope();
  ~MujocoScope();
  MujocoScope(const MujocoScope&) = delete;
  MujocoScope& operator=(const MujocoScope&) = delete;
};

/// Throws InputError with MuJoCo's complaint.
ModelPointer compile_text(const std::string& mjcf);

/// The same, leaving out all that is only drawn. Impossible inertias are let through as tiny or
/// balanced ones.
ModelPointer compile_file(const std::filesystem::path& path);

}  // namespace regait
