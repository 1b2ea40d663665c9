// main SECONDS [TIME TEXT]...: runs the sketch SKETCH, sending each text at its time. Every 20 ms
// it prints the falling-edge count of the 32 PCA9685 channels.
#include <Arduino.h>

#include <cstdio>
#include <cstdlib>
#include <string_view>

#include SKETCH

int main(int count, char** words) {
  // micros() wraps during the run.
  const std::uint64_t start_us = clock_us = (1ULL << 32) - 6'200'000;
  pca9685_power_up();
  setup();
  for (int next = 2, time_ms = 10; time_ms < 1000 * std::atof(words[1]); ++time_ms) {
    clock_us = start_us + 1000ULL * time_ms;
    for (; next + 1 < count && time_ms >= 1000 * std::atof(words[next]); next += 2)
      Serial.input.append_range(std::string_view(words[next + 1]));
    loop();
    if (time_ms % 20 != 19) continue;
    for (int channel = 0; channel < 32; ++channel) {
      const std::uint8_t* off = &pca9685_boards[channel / 16].registers[8 + 4 * (channel % 16)];
      std::printf("%d%c", off[0] + 256 * off[1], channel == 31 ? '\n' : ' ');
    }
  }
}
