#include <fmt/format.h>

#include "hardware/bus_board.hpp"

namespace regait {
namespace {

/// The X series, and MX servos with protocol 2 firmware, from the ROBOTIS e-Manual.
class Dynamixel2Board final : public BusBoard {
 public:
  explicit Dynamixel2Board(SerialPort port) : BusBoard(std::move(port), kTable) {}

  [[nodiscard]] ServoKind kind() const override { return ServoKind::kDynamixel2; }
  [[nodiscard]] std::string fail_safe() const override {
    return "If the link is lost, each servo's watchdog halts it within half a second, and it holds "
           "there with its torque on, so keep the power switch in reach.";
  }

  void enable(Target target, bool with_watchdog) override {
    const int id = target.channel;
    // A watchdog that has tripped makes the goal read-only, until it is cleared.
    write_register({id}, kWatchdog, 0);
    write_register({id}, kProfile, 0);  // no limit
    write_targets({target});
    write_register({id}, kTable.torque_enable, 1);
    if (with_watchdog) write_register({id}, kWatchdog, kWatchdogTimeoutMs / kWatchdogUnitMs);
  }

  void release(const std::vector<int>& ids) override {
    BusBoard::release(ids);
    write_register(ids, kWatchdog, 0);
  }

 private:
  static constexpr ControlTable kTable{.protocol_version = 2,
                                       .model = {0, 2},
                                       .min_position = {52, 4},
                                       .max_position = {48, 4},
                                       .torque_enable = {64, 1},
                                       .goal_position = {116, 4},
                                       .present_position = {132, 4},
                                       .status = {64, 1}};
  static constexpr Register kOperatingMode{11, 1};
  static constexpr Register kWatchdog{98, 1};
  static constexpr Register kProfile{108, 8};  ///< acceleration and velocity
  static constexpr int kWatchdogTimeoutMs = 500;
  static constexpr int kWatchdogUnitMs = 20;

  [[nodiscard]] double get_steps_per_degree(int id, int model) const override {
    constexpr int kXl320Model = 350;
    constexpr int kFirstIndustrialModel = 2000;  // the P, Y and PRO series
    if (model == kXl320Model || model >= kFirstIndustrialModel)
      throw_unsupported_model(id, model, "the X series other than the XL-320, or the MX series");
    return 4096 / 360.0;
  }

  bool is_in_position_mode(int id) override {
    constexpr int kPositionMode = 3;
    return read_register(id, kOperatingMode) == kPositionMode;
  }

  [[nodiscard]] std::string describe_error(int error) const override {
    constexpr int kAlertBit = 0x80;
    return (error & kAlertBit) != 0 ? "a hardware alert" : fmt::format("number {}", error);
  }
};

}  // namespace

std::unique_ptr<Board> make_dynamixel2_board(SerialPort port) {
  return std::make_unique<Dynamixel2Board>(std::move(port));
}

}  // namespace regait
