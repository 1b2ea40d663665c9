#pragma once

#include <filesystem>

#include "core/crew.hpp"
#include "regait/core/text.hpp"

namespace regait {

/// Keeps a crew's journal in a file while it lives. A file that is absent, spoiled, from another
/// build or cannot be written only costs time, since the run gives the same result without it.
class Checkpoint {
 public:
  /// The file's name must tell this run from any other; with none, nothing is kept. Every rank gets
  /// what the leader's file holds. Throws InputError if their `identity` or their builds differ.
  Checkpoint(std::filesystem::path file, const std::string& identity, Crew& crew);
  ~Checkpoint();
  Checkpoint(const Checkpoint&) = delete;
  Checkpoint& operator=(const Checkpoint&) = delete;

  /// What was given to keep() or keep_only() in an earlier run.
  [[nodiscard]] const std::string& remark() const { return remark_; }

  /// Each of these ends the keeping.
  void keep(std::string remark);
  void keep_only(std::string remark);
  void remove();

 private:
  void save() const;
  void close();

  std::filesystem::path file_;
  Crew& crew_;
  std::string remark_;
};

/// What `make` gives, which is worked out once for each `identity` and then kept in `cache`. It
/// gives nothing if it is stopped, and is then resumed by the next call.
template <class Make>
auto cached(const std::filesystem::path& cache, std::string_view name, const std::string& identity,
            Crew& crew, const Make& make) {
  Checkpoint checkpoint(
      cache.empty() ? cache : cache / (std::string(name) + "-" + digest(identity) + ".cache"),
      identity, crew);
  decltype(make()) value;
  if (!checkpoint.remark().empty()) {
    unpack(checkpoint.remark(), value);
  } else {
    value = make();
    if (value) checkpoint.keep_only(packed(value));
  }
  return value;
}

}  // namespace regait
