#include "tasks/long_run.hpp"

namespace regait {
namespace {

std::filesystem::path checkpoint_file(const OutputOptions& output, std::string_view name,
                                      const std::string& identity) {
  const std::string file = digest(identity) + ".checkpoint";
  if (!output.save) return {};
  return output.folder.empty() ? named_run_folder(name, file) : output.folder / file;
}

OutputOptions get_rank_output(OutputOptions output, const Crew& crew) {
  output.save = output.save && crew.leads();
  return output;
}

}  // namespace

LongRun::LongRun(int threads, Ranks* ranks, const ProgressCallback& on_progress,
                 const OutputOptions& output, std::string_view name,
                 const std::vector<std::string>& files, const std::string& identity)
    : crew_(threads, ranks),
      on_progress_(crew_.watched_by(on_progress)),
      checkpoint_(checkpoint_file(output, name, identity), identity, crew_),
      folder_(get_rank_output(output, crew_), name, files,
              {.inputs = identity, .results_digest = checkpoint_.remark()}) {}

LongRun::~LongRun() {
  if (folder_.has_uncommitted_changes()) checkpoint_.keep(checkpoint_.remark());
}

void LongRun::finish(bool interrupted) {
  const bool has_results = folder_.has_uncommitted_changes();
  folder_.commit();
  if (!interrupted) return checkpoint_.remove();
  // The resumed run may replace what this one saved, unless someone has changed it since.
  checkpoint_.keep(has_results ? folder_.compute_digest() : checkpoint_.remark());
}

}  // namespace regait
