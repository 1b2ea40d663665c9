#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>

#include "regait/core/error.hpp"

/// Each parser takes any bytes. It may refuse them with InputError, and nothing else may go wrong.
namespace regait::fuzz {

void specs(const std::string& text);
void readings(const std::string& text);
void replies(const std::string& text);
void terrain(const std::string& text);
void robot(const std::string& text);
void gait(const std::string& text);
void logs(const std::string& text);
void urdf(const std::string& text);

/// The fuzzer keeps the input that makes this fail.
inline void require(bool holds) {
  if (!holds) std::abort();
}

/// Calls `check` with what `parse` gives, unless that refuses. The check itself must not throw.
template <class Parse, class Check>
void if_accepted(Parse parse, Check check) {
  bool accepted = false;
  try {
    const auto parsed = parse();
    accepted = true;
    check(parsed);
  } catch (const InputError&) {
    if (accepted) throw;
  }
}

/// Writes `text` in the working folder, for a loader that takes only a path.
std::filesystem::path as_file(const std::string& text);

}  // namespace regait::fuzz
