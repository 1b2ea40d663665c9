#include "regait/servo/player.hpp"

#include <algorithm>

#include "regait_player.h"

namespace regait {

static_assert(REGAIT_FRAME_MS == kFrameMs);

struct Player::State {
  const Program& program;
  std::vector<regait_servo> servos = {};
  std::vector<regait_motion> motions = {};
  regait_gait gait = {};
  regait_player player = {};
};

Player::Player(const Program& program) : state_(std::make_unique<State>(State{program})) {
  const auto narrow = [](int command) { return static_cast<std::int16_t>(command); };
  for (const ProgramServo& servo : program.servos) {
    state_->servos.push_back({static_cast<std::uint8_t>(servo.calibration.channel),
                              narrow(servo.low), narrow(servo.high), narrow(servo.stand),
                              narrow(servo.rest), narrow(servo.slew), narrow(servo.ease),
                              narrow(servo.max_step)});
  }
  const auto view = [](const ProgramSection& section) {
    return regait_section{section.bytes.data(), static_cast<std::uint16_t>(section.frames)};
  };
  for (const auto& [direction, sections] : program.motions)
    state_->motions.push_back(
        {to_string(direction).front(), view(sections[0]), view(sections[1]), view(sections[2])});
  state_->gait = {static_cast<std::uint8_t>(program.servos.size()),
                  static_cast<std::uint8_t>(program.motions.size()),
                  state_->servos.data(),
                  state_->motions.data(),
                  0,
                  nullptr};
  regait_init(&state_->player, &state_->gait);
}

Player::~Player() = default;

void Player::start_from(std::size_t servo, int command) {
  const ProgramServo& limits = state_->program.servos.at(servo);
  if (released())
    state_->player.command[servo] =
        static_cast<std::int16_t>(std::clamp(command, limits.low, limits.high));
}

void Player::walk(Direction direction) {
  if (regait_press(&state_->player, to_string(direction).front()) == 0) stand();
}

void Player::stand() { regait_want(&state_->player, REGAIT_STAND); }
void Player::sit_and_release() { regait_want(&state_->player, REGAIT_OFF); }
void Player::finish_and_release() { regait_finish_motion(&state_->player, REGAIT_OFF); }

std::span<const std::int16_t> Player::step() {
  regait_step(&state_->player);
  return {state_->player.command, state_->player.enabled};
}

bool Player::released() const { return state_->player.phase == REGAIT_RELEASED; }

std::optional<Direction> Player::walking() const {
  const regait_player& player = state_->player;
  if (player.phase != REGAIT_STARTING && player.phase != REGAIT_LOOPING) return std::nullopt;
  return state_->program.motions[player.motion].direction;
}

JointGait as_played(JointGait gait, const Program& program) {
  for (Motion& motion : gait.motions) {
    Player player(program);
    player.walk(motion.direction);
    std::span<const std::int16_t> commands;
    while (!player.walking()) commands = player.step();
    player.finish_and_release();
    for (std::vector<Frame>* section : {&motion.start, &motion.loop, &motion.stop}) {
      for (Frame& frame : *section) {
        for (std::size_t index = 0; index < commands.size(); ++index) {
          const ProgramServo& servo = program.servos[index];
          frame[servo.joint] = servo.calibration.angle_rad_at(commands[index] / servo.units);
        }
        commands = player.step();
      }
    }
  }
  return gait;
}

}  // namespace regait
