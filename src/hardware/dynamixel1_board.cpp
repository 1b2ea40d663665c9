#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "hardware/bus_board.hpp"

namespace regait {
namespace {

/// The AX, DX, RX, EX and MX series, from the ROBOTIS e-Manual.
class Dynamixel1Board final : public BusBoard {
 public:
  explicit Dynamixel1Board(SerialPort port) : BusBoard(std::move(port), kTable) {}

  [[nodiscard]] ServoKind kind() const override { return ServoKind::kDynamixel1; }

  /// An alarm shutdown sets the torque limit to 0, where it stays after the fault has cleared. It
  /// is restored to its power-up value, but only in enable(), once the goal is safe.
  void configure_servo(int id) override {
    if (read_register(id, kTorqueLimit) != 0) return;
    const int max_torque = read_register(id, kMaxTorque);
    if (max_torque == 0) {
      throw RunError(fmt::format(
          "servo {} has a torque limit of 0, as its Max Torque (register {}) is 0; raise that with "
          "its maker's tool",
          id, kMaxTorque.address));
    }
    torque_limits_to_restore_[id] = max_torque;
  }

  void enable(Target target, bool /*with_watchdog*/) override {
    const int id = target.channel;
    write_targets({target});
    write_register({id}, kMovingSpeed, 0);  // no limit
    if (const auto torque_limit = torque_limits_to_restore_.extract(id))
      write_register({id}, kTorqueLimit, torque_limit.mapped());
    write_register({id}, kTable.torque_enable, 1);
  }

 private:
  static constexpr ControlTable kTable{.protocol_version = 1,
                                       .model = {0, 2},
                                       .min_position = {6, 2},
                                       .max_position = {8, 2},
                                       .torque_enable = {24, 1},
                                       .goal_position = {30, 2},
                                       .present_position = {36, 2},
                                       .status = {24, 12}};
  static constexpr Register kMaxTorque{14, 2};
  static constexpr Register kMovingSpeed{32, 2};
  static constexpr Register kTorqueLimit{34, 2};

  [[nodiscard]] double get_steps_per_degree(int id, int model) const override {
    constexpr std::array kAxDxRxModels{12, 18, 300, 113, 116, 117, 10, 24, 28, 64};
    constexpr std::array kMxModels{29, 310, 320, 360};
    constexpr std::array kExModels{106, 107};
    if (std::ranges::contains(kAxDxRxModels, model)) return 1023 / 300.0;
    if (std::ranges::contains(kMxModels, model)) return 4096 / 360.0;
    if (std::ranges::contains(kExModels, model)) return 4096 / 251.0;
    throw_unsupported_model(
        id, model, "the AX, DX, RX, EX or MX series, or set an X-series servo to protocol 2");
  }

  /// The wheel and multi-turn modes are selected by equal position limits.
  bool is_in_position_mode(int /*id*/) override { return true; }

  [[nodiscard]] std::string describe_error(int error) const override {
    constexpr std::array kNames{"voltage",  "angle limit", "overheating", "range",
                                "checksum", "overload",    "instruction"};
    return names_of_bits(error, kNames);
  }

  [[nodiscard]] bool has_torque(const Bytes& status) const override {
    const auto torque_limit =
        std::span(status).subspan(kTorqueLimit.address - kTable.status.address, kTorqueLimit.width);
    return status.front() != 0 && from_little_endian(torque_limit) != 0;
  }

  std::map<int, int> torque_limits_to_restore_;
};

}  // namespace

std::unique_ptr<Board> make_dynamixel1_board(SerialPort port) {
  return std::make_unique<Dynamixel1Board>(std::move(port));
}

}  // namespace regait
