#pragma once

#include <chrono>
#include <exception>

#include "bindings.hpp"
#include "regait/core/console.hpp"
#include "regait/core/progress.hpp"

namespace regait::python {

/// The way back to Python from a task that runs without the GIL. An exception there, Ctrl-C
/// included, asks the task to stop, and is raised once the task has saved its work and left any
/// robot safe.
class Caller {
 public:
  explicit Caller(const Arguments& arguments)
      : on_progress_(arguments.get("progress")),
        say_(arguments.get("say")),
        ask_(arguments.get("ask")) {}

  ProgressCallback progress() {
    return [this](const Progress& progress) {
      if (is_due() || progress.done == progress.total) {
        attempt([&] {
          if (!on_progress_.is_none() && !first_error_)
            on_progress_(progress.unit, progress.done, progress.total);
        });
      }
      return !first_error_;
    };
  }

  /// True after a second Ctrl-C, or an exception that has the attribute `releases_at_once`.
  std::function<bool()> must_release() {
    return [this] {
      if (is_due()) attempt([] {});
      return must_release_;
    };
  }

  Console console() {
    return {.say = [this](std::string_view line) { attempt([&] { say_(line); }); },
            .ask =
                [this](std::string_view question) {
                  std::optional<std::string> answer;
                  if (!first_error_) attempt([&] { nb::try_cast(ask_(question), answer); });
                  return answer;
                }};
  }

  template <class Task>
  std::string run(Task task) {
    std::string result;
    try {
      const nb::gil_scoped_release unlocked;
      result = task();
    } catch (const RunError&) {
      if (!first_error_) throw;
    }
    if (first_error_) std::rethrow_exception(first_error_);
    return result;
  }

 private:
  /// Taking the GIL may mean waiting for another thread, so it is done seldom.
  bool is_due() {
    const auto now = std::chrono::steady_clock::now();
    if (now < due_) return false;
    due_ = now + std::chrono::milliseconds(100);
    return true;
  }

  template <class Call>
  void attempt(Call call) {
    const nb::gil_scoped_acquire locked;
    try {
      if (PyErr_CheckSignals() != 0) throw nb::python_error();
      call();
    } catch (const nb::python_error& error) {
      if (error.matches(PyExc_KeyboardInterrupt)) ++interrupts_;
      if (interrupts_ > 1 || nb::hasattr(error.value(), "releases_at_once")) must_release_ = true;
      if (!first_error_) first_error_ = std::current_exception();
    }
  }

  nb::object on_progress_;
  nb::object say_;
  nb::object ask_;
  std::chrono::steady_clock::time_point due_;
  std::exception_ptr first_error_;
  int interrupts_ = 0;
  bool must_release_ = false;
};

}  // namespace regait::python
