#pragma once

#include "regait/tasks/output.hpp"
#include "tasks/checkpoint.hpp"

namespace regait {

/// What a task that may take long works with: a crew, a checkpoint, and a folder for its results.
class LongRun {
 public:
  /// `identity` holds all that decides the result, beside the seed. Throws InputError if `files`
  /// could not be saved, or another run uses the directory.
  template <class Options>
  LongRun(const Options& options, std::string_view name, const std::vector<std::string>& files,
          const std::string& identity)
      : LongRun(options.threads, options.ranks, options.on_progress, options.output, name, files,
                packed(options.seed, files, identity)) {}

  /// Keeps the checkpoint if a result could not be saved.
  ~LongRun();

  [[nodiscard]] Crew& crew() { return crew_; }
  [[nodiscard]] OutputFolder& folder() { return folder_; }
  [[nodiscard]] const ProgressCallback& on_progress() const { return on_progress_; }

  /// Commits the staged results. The checkpoint stays only if there is more to do.
  void finish(bool interrupted);

 private:
  LongRun(int threads, Ranks* ranks, const ProgressCallback& on_progress,
          const OutputOptions& output, std::string_view name, const std::vector<std::string>& files,
          const std::string& identity);

  Crew crew_;
  ProgressCallback on_progress_;
  Checkpoint checkpoint_;
  OutputFolder folder_;
};

}  // namespace regait
