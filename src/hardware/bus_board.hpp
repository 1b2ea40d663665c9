#pragma once

#include "hardware/board.hpp"

namespace regait {

/// A span of a servo's control table.
struct Register {
  int address = 0;
  int width = 1;
};

/// The registers that every supported series has, at its own addresses.
struct ControlTable {
  int protocol_version = 1;
  Register model;
  Register min_position;
  Register max_position;
  Register torque_enable;
  Register goal_position;
  Register present_position;
  Register status;  ///< read while walking; it starts at `torque_enable`
};

/// Servos on a half-duplex bus. A subclass has what is particular to one series.
class BusBoard : public Board {
 public:
  BusBoard(SerialPort port, const ControlTable& table)
      : Board(std::move(port)), table_(table), protocol_(table.protocol_version) {}

  [[nodiscard]] BoardLimits limits() const final { return {"the bus"}; }

  bool answers(int id) final;
  std::optional<ServoReading> inspect(int id) final;
  std::optional<int> read_position(int id) final;

  [[nodiscard]] Bytes encode_targets(const std::vector<Target>& targets) const final;
  void release(const std::vector<int>& ids) override;

  [[nodiscard]] int get_status_byte_count(int servo_count) const final;
  void request_status(int id) final;
  std::vector<int> poll_status() final;

 protected:
  /// Throws RunError if the servo does not reply, or reports an error.
  int read_register(int id, Register source);
  /// A sync write, to which no servo replies.
  void write_register(const std::vector<int>& ids, Register destination, int value);

  [[noreturn]] static void throw_unsupported_model(int id, int model, std::string_view supported);

 private:
  /// Position steps in one degree. Throws RunError if `model` has another control table.
  [[nodiscard]] virtual double get_steps_per_degree(int id, int model) const = 0;
  /// Called only if the position limits are in order.
  virtual bool is_in_position_mode(int id) = 0;
  /// The error field of a status packet, in words.
  [[nodiscard]] virtual std::string describe_error(int error) const = 0;
  [[nodiscard]] virtual int decode_position(int raw) const { return raw; }
  /// `status` holds the bytes of ControlTable::status.
  [[nodiscard]] virtual bool has_torque(const Bytes& status) const { return status.front() != 0; }

  [[nodiscard]] Bytes encode_read(int id, Register source) const;
  void require_no_error(const BusStatus& status) const;
  /// The reply with `width` bytes of data, if `width` is set. It retries after a timeout.
  std::optional<BusStatus> exchange(int id, const Bytes& request, std::optional<int> width);

  ControlTable table_;
  BusProtocol protocol_;
  Bytes received_;
};

std::unique_ptr<Board> make_feetech_board(SerialPort port);
std::unique_ptr<Board> make_dynamixel1_board(SerialPort port);
std::unique_ptr<Board> make_dynamixel2_board(SerialPort port);

}  // namespace regait
