#pragma once

#include <chrono>

#include "regait/core/console.hpp"
#include "regait/core/progress.hpp"

namespace regait::cli {

/// Makes a closed pipe or a file size limit fail the write, instead of ending the program.
void survive_write_errors();

/// Talks on stderr and reads stdin. Ctrl-C or SIGTERM now asks the program to stop. A second one
/// ends it, unless it drives servos, which must be made safe whatever comes. SIGQUIT is then both
/// a request and its repeat.
Console open_console(bool quiet, bool drives_servos);

bool stop_was_requested();
bool stop_was_repeated();

/// Shows progress on stderr, and turns the first Ctrl-C or SIGTERM into a request to stop.
/// A second one ends the program at once.
class ProgressLine {
 public:
  explicit ProgressLine(bool quiet);
  ~ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;

  ProgressCallback callback() {
    return [this](const Progress& progress) { return show(progress); };
  }

 private:
  bool show(const Progress& progress);

  bool quiet_;
  bool is_terminal_;
  bool shown_ = false;
  std::chrono::steady_clock::time_point next_;
};

}  // namespace regait::cli
