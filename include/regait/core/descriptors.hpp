#pragma once

namespace regait {

/// Opens /dev/null on each of descriptors 0 to 2 that is closed. Otherwise the next file or serial
/// port to be opened would take that number, and receive the program's messages.
void reserve_standard_descriptors();

}  // namespace regait
