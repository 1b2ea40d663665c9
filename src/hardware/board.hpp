#pragma once

#include <memory>

#include "hardware/serial_port.hpp"
#include "regait/servo/program.hpp"

namespace regait {

/// What a servo on a bus says of itself.
struct ServoReading {
  int position = 0;
  int low = 0;  ///< the limits that it enforces itself
  int high = 0;
  double per_degree = 0;
};

/// A bus servo's position is outside one turn. Turning it by hand corrects that.
class ServoOutOfRange : public RunError {
 public:
  using RunError::RunError;
};

/// Servos behind one port. A call that reaches the port may throw PortLost.
class Board {
 public:
  /// The address in a status request to a pulse board, which replies for all of its channels.
  static constexpr int kWholeBoard = -1;

  explicit Board(SerialPort port) : port_(std::move(port)) {}
  virtual ~Board() = default;

  [[nodiscard]] virtual ServoKind kind() const = 0;
  [[nodiscard]] virtual BoardLimits limits() const = 0;
  /// What becomes of the servos if the link is lost, in a sentence.
  [[nodiscard]] virtual std::string fail_safe() const;

  /// Whether the board, or the bus servo with id `channel`, replies. It moves nothing.
  virtual bool answers(int channel) = 0;
  /// Nothing for a pulse servo. Throws RunError if a bus servo is absent or cannot take positions.
  virtual std::optional<ServoReading> inspect(int /*channel*/) { return std::nullopt; }
  /// Clears the settings that would keep an inspected servo from following its targets. It moves
  /// nothing. Throws RunError if the servo keeps them.
  virtual void configure_servo(int /*channel*/) {}
  /// After a settling time, the pulse width being sent or a bus servo's position; nothing if the
  /// board cannot report it. Throws RunError if the servo reports an error.
  virtual std::optional<int> read_position(int /*channel*/) { return std::nullopt; }

  virtual void enable(Target target, bool with_watchdog) = 0;
  [[nodiscard]] virtual Bytes encode_targets(const std::vector<Target>& targets) const = 0;
  virtual void write_targets(const std::vector<Target>& targets) {
    port_.write(encode_targets(targets));
  }
  virtual void release(const std::vector<int>& channels) = 0;

  /// The most bytes of link time that one status request and its reply take.
  [[nodiscard]] virtual int get_status_byte_count(int servo_count) const = 0;
  /// Sends a status request to a bus servo's id, or to kWholeBoard, and does not wait.
  virtual void request_status(int address) = 0;
  /// The addresses that have replied without a fault since the last call. It never waits, and
  /// throws RunError for a reply that reports a fault.
  virtual std::vector<int> poll_status() = 0;

  SerialPort& port() { return port_; }

 private:
  SerialPort port_;
};

/// The names of the bits that are set, from bit 0 up.
std::string names_of_bits(int bits, std::span<const char* const> names);

/// Targets of 0, which stop a pulse board's pulses on `channels`.
std::vector<Target> make_release_targets(const std::vector<int>& channels);

std::unique_ptr<Board> make_maestro_board(SerialPort port);
std::unique_ptr<Board> make_ssc32_board(SerialPort port);
/// `kind` is kFeetech, kDynamixel1 or kDynamixel2.
std::unique_ptr<Board> make_bus_board(SerialPort port, ServoKind kind);

}  // namespace regait
