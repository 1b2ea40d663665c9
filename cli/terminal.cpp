#include "terminal.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <iostream>

namespace regait::cli {
namespace {

std::atomic<bool> stop_requested = false;
std::atomic<bool> stop_repeated = false;
std::atomic<bool> shows_progress = false;
// NOLINTNEXTLINE(bugprone-throwing-static-initialization): it is a constant
constinit std::atomic<std::chrono::steady_clock::time_point> first_request;

/// A closing terminal or a wrapper may pass one signal on twice, so only a later Ctrl-C repeats it.
/// SIGQUIT (Ctrl-backslash) counts as a repeat at once.
void request_stop(int signal) {
  const auto now = std::chrono::steady_clock::now();
  if (!stop_requested.exchange(true)) {
    first_request = now;
    constexpr std::string_view kNotice =
        "\nStopping, once the work under way is saved. Ctrl-C again ends it at once.\n";
    [[maybe_unused]] const auto written =
        write(STDERR_FILENO, kNotice.data(), shows_progress ? kNotice.size() : 0);
  }
  if (signal == SIGQUIT ||
      (signal == SIGINT && now - first_request.load() > std::chrono::milliseconds(100)))
    stop_repeated = true;
}

void set_signal_handler(std::initializer_list<int> signals, void (*handler)(int), int flags) {
  struct sigaction action{};
  action.sa_handler = handler;
  action.sa_flags = flags;
  for (const int signal : signals) sigaction(signal, &action, nullptr);
}

std::optional<std::string> ask(std::string_view question) {
  if (stop_requested) return std::nullopt;
  std::cerr << question << ' ';
  std::string line;
  if (std::getline(std::cin, line)) return line;
  std::cerr << '\n';
  return std::nullopt;
}

}  // namespace

void survive_write_errors() {
  // A child process would inherit SIG_IGN, but does not inherit a handler.
  set_signal_handler({SIGPIPE, SIGXFSZ}, [](int /*signal*/) {}, SA_RESTART);
}

Console open_console(bool quiet, bool drives_servos) {
  // Without SA_RESTART, a signal also ends the wait for a line.
  if (drives_servos) {
    // By default these would end or suspend the program in mid-stride, with the torque on.
    set_signal_handler(
        {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2, SIGALRM, SIGXCPU, SIGPWR},
        request_stop, 0);
    set_signal_handler({SIGTSTP, SIGTTOU}, SIG_IGN, 0);
  } else {
    set_signal_handler({SIGINT, SIGTERM}, request_stop, SA_RESETHAND);
  }
  Console console{.ask = ask};
  if (!quiet) console.say = [](std::string_view line) { std::cerr << line << '\n'; };
  return console;
}

bool stop_was_requested() { return stop_requested; }
bool stop_was_repeated() { return stop_repeated; }

ProgressLine::ProgressLine(bool quiet) : quiet_(quiet), is_terminal_(isatty(STDERR_FILENO) != 0) {
  shows_progress = !quiet;
  set_signal_handler({SIGINT, SIGTERM}, request_stop, SA_RESETHAND | SA_RESTART);
}

ProgressLine::~ProgressLine() {
  if (shown_ && is_terminal_) std::fputs("\r\033[K", stderr);
}

bool ProgressLine::show(const Progress& progress) {
  const auto now = std::chrono::steady_clock::now();
  if (!quiet_ && now >= next_) {
    // A log gets a line now and then; a terminal gets one line, redrawn.
    next_ = now + std::chrono::milliseconds(is_terminal_ ? 50 : 2000);
    std::string line = fmt::format("{} {} of {}", progress.unit, progress.done, progress.total);
    if (progress.best_speed_m_s)
      line += fmt::format(", best score {:.3f} m/s", *progress.best_speed_m_s);
    if (progress.resumed) line += " (resumed)";
    std::fputs((is_terminal_ ? "\r" + line + "\033[K" : line + "\n").c_str(), stderr);
    shown_ = true;
  }
  return !stop_requested;
}

}  // namespace regait::cli
