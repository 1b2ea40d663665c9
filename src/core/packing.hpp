#pragma once

#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/tuple.hpp>
#include <cereal/types/unordered_map.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>
#include <sstream>

/// Lets a struct be packed. Give one name for each of its fields: the binding fails to compile if
/// one is left out. Write it in the struct's own namespace.
#define REGAIT_PACKS(Type, ...)                                                            \
  template <class Archive>                                                                 \
  void serialize(Archive& archive, Type& whole) { /* NOLINT(bugprone-macro-parentheses) */ \
    auto& [__VA_ARGS__] = whole;                                                           \
    archive(__VA_ARGS__);                                                                  \
  }

/// Values as bytes that only this very build reads: for other ranks, checkpoints and the cache.
namespace regait {

template <class... Values>
std::string packed(const Values&... values) {
  std::ostringstream stream;
  cereal::BinaryOutputArchive archive(stream);
  archive(values...);
  return std::move(stream).str();
}

template <class... Values>
void unpack(const std::string& bytes, Values&... values) {
  std::istringstream stream(bytes);
  cereal::BinaryInputArchive archive(stream);
  archive(values...);
}

}  // namespace regait
