#pragma once

#include "regait/core/progress.hpp"
#include "regait/servo/player.hpp"

namespace regait {

/// Takes a Player through its motions in turn, and then to sitting and releasing.
class MotionSequence {
 public:
  /// Each motion lasts `seconds`, and on to the end of its start and of a loop. `positions` are
  /// where bus servos are; empty for pulse servos. `program` must outlive the sequence.
  MotionSequence(const Program& program, std::vector<Direction> motions, double seconds,
                 const std::vector<int>& positions);

  /// The next frame's commands, for the servos that are enabled.
  std::span<const std::int16_t> step();

  /// Abandons the remaining motions. The player's stop request takes effect from any frame.
  void request_stop();

  [[nodiscard]] bool is_finished() const { return frame_count_ > 0 && player_.released(); }
  [[nodiscard]] int get_frame_count() const { return frame_count_; }
  /// For each motion, the frames of its start and its loops so far.
  [[nodiscard]] const std::vector<int>& get_walked_frames() const { return walked_frames_; }
  /// Toward `seconds` of every motion.
  [[nodiscard]] Progress get_progress() const;

 private:
  Player player_;
  std::vector<Direction> motions_;
  int frames_per_motion_;
  std::vector<int> walked_frames_;
  std::size_t requested_index_ = 0;
  std::size_t playing_index_ = 0;  ///< lags requested_index_ while a motion completes its loop
  int frame_count_ = 0;
};

}  // namespace regait
