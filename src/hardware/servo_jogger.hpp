#pragma once

#include <map>

#include "hardware/board.hpp"

namespace regait {

/// An interval of commands, in the calibration's unit.
struct CommandRange {
  double low = 0;
  double high = 0;
};

/// Moves one servo at a time, slowly and within a range. Servos stay enabled until release_all().
class ServoJogger {
 public:
  explicit ServoJogger(std::unique_ptr<Board> board) : board_(std::move(board)) {}

  /// Enables `channel` at `servo.position`, and selects it with the servo's own limits as its
  /// range. Returns false, with the channel released, if the board does not reply afterwards.
  bool select_servo(int channel, const ServoReading& servo);
  void release_all();

  /// Sets the range to the part of `range` that lies within the servo's own limits.
  void set_range(CommandRange range);

  /// Moves to `goal`, clamped to the range. If the servo stops short of that, its command is moved
  /// back to where it stopped, and the result is false.
  bool move_to(double goal);
  void resend_command();

  /// The last command of `channel`, if it is enabled.
  [[nodiscard]] std::optional<double> find_command(int channel) const;
  [[nodiscard]] double get_command() const { return commands_.at(channel_); }
  [[nodiscard]] int get_channel() const { return channel_; }
  [[nodiscard]] bool has_selection() const { return commands_.contains(channel_); }
  [[nodiscard]] const ServoReading& get_servo() const { return servo_; }
  [[nodiscard]] CommandRange get_range() const { return range_; }
  [[nodiscard]] Board& get_board() const { return *board_; }

 private:
  [[nodiscard]] Target make_target() const;

  std::unique_ptr<Board> board_;
  std::map<int, double> commands_;
  int channel_ = 0;
  double units_ = 1;  ///< of the board, in one unit of the calibration
  ServoReading servo_;
  CommandRange range_;
};

}  // namespace regait
