#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace regait {

/// The caller's input is wrong. The message names the place and the remedy.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The input was valid, but the work could not be done.
class RunError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Runs `work`, and puts `source` before any complaint about its input.
template <class Work>
auto naming(const std::string& source, Work work) {
  try {
    return work();
  } catch (const InputError& error) {
    throw InputError(source + ": " + error.what());
  }
}

/// Throws InputError with the value and the range, unless the value is in it. NaN never is.
void require_within(std::string_view what, double value, double low, double high);

}  // namespace regait
