#pragma once

#include <memory>
#include <optional>
#include <span>

#include "regait/servo/program.hpp"

namespace regait {

/// Runs the C player that the firmware runs. `program` must outlive it.
class Player {
 public:
  explicit Player(const Program& program);
  Player(const Player&) = delete;
  Player& operator=(const Player&) = delete;
  ~Player();

  /// While released: where a servo really is.
  void start_from(std::size_t servo, int command);

  /// Starts after the current motion's loop and stop. A motion that the program lacks means
  /// stand().
  void walk(Direction direction);

  /// Stop requests: from any frame of a motion, the robot stands still within 0.9 s.
  void stand();
  void sit_and_release();

  /// The planned end of a walk: completes the motion's loop and stop, then sits and releases.
  void finish_and_release();

  /// The next frame's commands, for the first servos. The others are to be limp.
  std::span<const std::int16_t> step();

  [[nodiscard]] bool released() const;

  /// Set during a motion's start and loop.
  [[nodiscard]] std::optional<Direction> walking() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// `gait` with the angles that the player really commands when it runs `program`.
JointGait as_played(JointGait gait, const Program& program);

}  // namespace regait
