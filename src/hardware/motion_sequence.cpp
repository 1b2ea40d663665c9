#include "hardware/motion_sequence.hpp"

#include <algorithm>
#include <cmath>

namespace regait {

MotionSequence::MotionSequence(const Program& program, std::vector<Direction> motions,
                               double seconds, const std::vector<int>& positions)
    : player_(program),
      motions_(std::move(motions)),
      frames_per_motion_(static_cast<int>(std::lround(seconds / kFrameS))),
      walked_frames_(motions_.size()) {
  for (std::size_t servo = 0; servo < positions.size(); ++servo)
    player_.start_from(servo, positions[servo]);
  player_.walk(motions_.front());
}

std::span<const std::int16_t> MotionSequence::step() {
  const std::span<const std::int16_t> commands = player_.step();
  ++frame_count_;
  if (!player_.walking()) return commands;
  if (requested_index_ < motions_.size() && player_.walking() == motions_[requested_index_])
    playing_index_ = requested_index_;
  if (++walked_frames_[playing_index_] >= frames_per_motion_ &&
      playing_index_ == requested_index_) {
    if (++requested_index_ < motions_.size()) {
      player_.walk(motions_[requested_index_]);
    } else {
      player_.finish_and_release();
    }
  }
  return commands;
}

void MotionSequence::request_stop() {
  requested_index_ = motions_.size();
  player_.sit_and_release();
}

Progress MotionSequence::get_progress() const {
  Progress progress{"frame", 0, static_cast<int>(motions_.size()) * frames_per_motion_};
  for (const int frame_count : walked_frames_)
    progress.done += std::min(frame_count, frames_per_motion_);
  return progress;
}

}  // namespace regait
