#pragma once

#include <chrono>
#include <memory>
#include <string>

#include "regait/core/error.hpp"
#include "regait/servo/packets.hpp"

struct sp_port;

namespace regait {

using Clock = std::chrono::steady_clock;

/// Nothing more can be sent.
class PortLost : public RunError {
 public:
  using RunError::RunError;
};

/// 8 bits, no parity, 1 stop bit, and no flow control. Copies share the open port.
class SerialPort {
 public:
  /// Both throw InputError with the remedy.
  explicit SerialPort(std::string name);
  void set_baud(int baud);

  /// Both throw PortLost.
  void write(const Bytes& bytes);
  /// What has come, waiting up to `wait_ms` for a first byte.
  Bytes read(int wait_ms);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] int baud() const { return baud_; }
  [[nodiscard]] Clock::time_point get_open_time() const { return open_time_; }

 private:
  [[noreturn]] void refuse_to_open(int error) const;
  [[noreturn]] void lose(const std::string& reason) const;
  [[nodiscard]] bool ready(short events, int wait_ms) const;

  std::string name_;
  int baud_ = 0;
  Clock::time_point open_time_;
  sp_port* port_ = nullptr;  ///< none for a pseudo-terminal
  std::shared_ptr<void> closer_;
  int descriptor_ = -1;
};

}  // namespace regait
