#include "regait/core/descriptors.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "regait/core/error.hpp"

namespace regait {

void reserve_standard_descriptors() {
  for (const int standard : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(standard, F_GETFD) >= 0) continue;
    // open() returns the lowest free descriptor, unless another thread has just taken that one.
    const int opened = open("/dev/null", O_RDWR);
    if (opened < 0) throw RunError("a standard stream is closed, and /dev/null cannot be opened");
    if (opened > STDERR_FILENO) close(opened);
  }
}

}  // namespace regait
