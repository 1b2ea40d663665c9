#include "hardware/servo_jogger.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <thread>

namespace regait {
namespace {

constexpr double kJogSpeedDegS = 90;

/// A bus servo that ends further than this from its goal is obstructed.
constexpr double kMaxPositionErrorDeg = 4;

}  // namespace

bool ServoJogger::select_servo(int channel, const ServoReading& servo) {
  board_->configure_servo(channel);
  channel_ = channel;
  servo_ = servo;
  range_ = {1.0 * servo.low, 1.0 * servo.high};
  units_ = board_->limits().units(channel);
  commands_[channel] = servo.position;
  board_->enable(make_target(), false);
  if (board_->answers(channel)) return true;
  board_->release({channel});
  commands_.erase(channel);
  return false;
}

void ServoJogger::release_all() {
  if (!commands_.empty())
    board_->release(std::ranges::to<std::vector>(std::views::keys(commands_)));
  commands_.clear();
}

void ServoJogger::set_range(CommandRange range) {
  range_ = {std::clamp<double>(range.low, servo_.low, servo_.high),
            std::clamp<double>(range.high, servo_.low, servo_.high)};
}

bool ServoJogger::move_to(double goal) {
  goal = std::clamp(std::round(goal), range_.low, range_.high);
  const double step = servo_.per_degree * kJogSpeedDegS * kFrameS;
  for (double& command = commands_.at(channel_); command != goal;) {
    command = std::clamp(goal, command - step, command + step);
    resend_command();
    std::this_thread::sleep_for(std::chrono::milliseconds(kFrameMs));
  }
  const double position = board_->read_position(channel_).value_or(make_target().value) / units_;
  const double tolerance =
      board_->kind() == ServoKind::kPulse ? 0 : kMaxPositionErrorDeg * servo_.per_degree;
  if (std::abs(position - goal) <= tolerance || position < servo_.low || position > servo_.high)
    return true;
  commands_[channel_] = position;
  resend_command();
  return false;
}

void ServoJogger::resend_command() { board_->write_targets({make_target()}); }

std::optional<double> ServoJogger::find_command(int channel) const {
  const auto found = commands_.find(channel);
  return found == commands_.end() ? std::nullopt : std::optional(found->second);
}

Target ServoJogger::make_target() const {
  return {channel_, static_cast<int>(std::lround(units_ * get_command()))};
}

}  // namespace regait
