// The overloads of ArduinoCore-megaavr's Wire, which has no setWireTimeout, on two PCA9685 boards.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../pca9685_model.h"

class HostWire {
 public:
  void begin() {}
  void setClock(std::uint32_t) {}
  void beginTransmission(std::uint8_t address) {
    board_ = pca9685_find(address);
    byte_index_ = 0;
  }
  void write(std::uint8_t byte) {
    if (board_ != nullptr) pca9685_write(board_, byte_index_++, byte);
  }
  void write(const std::uint8_t* bytes, std::size_t count) {
    for (std::size_t index = 0; index < count; ++index) write(bytes[index]);
  }
  std::uint8_t endTransmission() const { return board_ != nullptr ? 0 : 2; }
  std::size_t requestFrom(std::uint8_t address, std::size_t count) {
    board_ = pca9685_find(address);
    return board_ != nullptr ? count : 0;
  }
  std::size_t requestFrom(int address, int count) {
    return requestFrom(static_cast<std::uint8_t>(address), static_cast<std::size_t>(count));
  }
  int read() { return pca9685_read(board_); }

 private:
  pca9685* board_ = nullptr;
  int byte_index_ = 0;
};

inline HostWire Wire;
