// As much of the Arduino API as the PCA9685 sketches use, on a simulated clock.
#pragma once

#include <cctype>
#include <cstdint>
#include <deque>

#define F(text) text

inline std::uint64_t clock_us;

inline std::uint32_t micros() { return static_cast<std::uint32_t>(clock_us); }
inline void delay(unsigned duration_ms) { clock_us += 1000 * duration_ms; }
inline std::uint8_t lowByte(std::uint16_t word) { return word % 256; }
inline std::uint8_t highByte(std::uint16_t word) { return word / 256; }

struct HostSerial {
  std::deque<unsigned char> input;

  void begin(long) {}
  int available() const { return static_cast<int>(input.size()); }
  int availableForWrite() const { return 63; }
  int read() {
    if (input.empty()) return -1;
    const int byte = input.front();
    input.pop_front();
    return byte;
  }
  void print(auto) {}
  void println(auto...) {}
};

inline HostSerial Serial;
