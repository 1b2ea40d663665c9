#include <fmt/format.h>

#include "hardware/bus_board.hpp"

namespace regait {
namespace {

/// The STS series: FTServo_Arduino's SMS_STS.h, and for register 85, LeRobot's control table.
class FeetechBoard final : public BusBoard {
 public:
  explicit FeetechBoard(SerialPort port) : BusBoard(std::move(port), kTable) {}

  [[nodiscard]] ServoKind kind() const override { return ServoKind::kFeetech; }

  /// An acceleration of 0 stands for the maximum acceleration, which is sold as 7.7 rad/s2: a
  /// fortieth of what a gait needs. The limit is off only if the maximum was 0 when the
  /// acceleration was written (Rhoban's BAM, "STS3215 acceleration profile").
  void configure_servo(int id) override {
    if (read_register(id, kMaxAcceleration) != 0) write_register({id}, kMaxAcceleration, 0);
    if (const int max_acceleration = read_register(id, kMaxAcceleration); max_acceleration != 0) {
      throw RunError(fmt::format(
          "servo {} keeps its maximum acceleration (register {}) at {}, so it cannot follow a "
          "gait; set that register to 0 with its maker's tool, or update its firmware",
          id, kMaxAcceleration.address, max_acceleration));
    }
  }

  void enable(Target target, bool /*with_watchdog*/) override {
    write_register({target.channel}, kAcceleration, 0);
    write_register({target.channel}, kGoalSpeed, 0);  // no limit
    write_targets({target});
    write_register({target.channel}, kTable.torque_enable, 1);
  }

 private:
  static constexpr ControlTable kTable{.protocol_version = 1,
                                       .model = {3, 2},
                                       .min_position = {9, 2},
                                       .max_position = {11, 2},
                                       .torque_enable = {40, 1},
                                       .goal_position = {42, 2},
                                       .present_position = {56, 2},
                                       .status = {40, 1}};
  static constexpr Register kMode{33, 1};
  static constexpr Register kAcceleration{41, 1};
  static constexpr Register kGoalSpeed{46, 2};
  static constexpr Register kMaxAcceleration{85, 1};

  /// The model's low byte is its family, as the maker's FD tool lists them: 5 is SCS, 6 the brushed
  /// SM, 8 the brushless SM and 9 STS. Family 10 has the HLS series, whose table has a goal torque,
  /// among HTS and brushless STS servos. Later families are unknown.
  [[nodiscard]] double get_steps_per_degree(int id, int model) const override {
    const int family = model & 0xFF;
    const int variant = model >> 8;
    const bool is_hls = family == 10 && variant >= 10 && variant != 25 && variant != 26;
    if (family == 5 || family == 6 || is_hls || family > 10)
      throw_unsupported_model(id, model, "the STS series, not SCS or HLS");
    return 4096 / 360.0;
  }

  bool is_in_position_mode(int id) override { return read_register(id, kMode) == 0; }

  [[nodiscard]] std::string describe_error(int error) const override {
    constexpr std::array kNames{"voltage", "angle sensor", "overheating",
                                "current", "angle",        "overload"};
    return names_of_bits(error, kNames);
  }

  /// Sign and magnitude.
  [[nodiscard]] int decode_position(int raw) const override {
    constexpr int kSignBit = 0x8000;
    return (raw & kSignBit) != 0 ? -(raw & ~kSignBit) : raw;
  }
};

}  // namespace

std::unique_ptr<Board> make_feetech_board(SerialPort port) {
  return std::make_unique<FeetechBoard>(std::move(port));
}

}  // namespace regait
