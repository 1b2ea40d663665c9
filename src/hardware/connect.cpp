#include "hardware/connect.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "regait/core/text.hpp"

namespace regait {
namespace {

/// In the order of Driver.
std::vector<std::string> driver_names() { return {"maestro", "ssc32", "feetech", "dynamixel"}; }

/// The fastest usual rate, then the one that some are sold with.
std::vector<int> usual_bauds(Driver driver) {
  if (driver == Driver::kDynamixel) return {1'000'000, 57'600};
  return {driver == Driver::kFeetech ? 1'000'000 : 115'200};
}

std::unique_ptr<Board> board_on(SerialPort port, Driver driver, ServoKind kind) {
  if (driver == Driver::kMaestro) return make_maestro_board(std::move(port));
  if (driver == Driver::kSsc32) return make_ssc32_board(std::move(port));
  return make_bus_board(std::move(port), kind);
}

const char* remedy_for(Driver driver) {
  if (driver == Driver::kMaestro)
    return "set its serial mode to USB Dual Port, and give its command port, usually the first "
           "ttyACM";
  if (driver == Driver::kSsc32)
    return "check its logic power, and set it to 115200 baud: an SSC-32U is sold at 9600";
  return "check the servos' power, cables and ids, and give their --baud";
}

}  // namespace

Driver parse_driver(std::string_view name) {
  if (folded(name).starts_with("arduino") || folded(name) == "pca9685")
    throw InputError(
        "for an Arduino, upload the sketch from 'regait bridge', and give --driver ssc32");
  return static_cast<Driver>(index_of_name(replaced(name, "-", ""), driver_names(), "driver"));
}

std::string to_string(Driver driver) { return driver_names()[static_cast<int>(driver)]; }

std::vector<ServoKind> kinds_on(const LinkOptions& link, const Robot& robot) {
  if (link.protocol && link.driver != Driver::kDynamixel)
    throw InputError("--protocol is for --driver dynamixel; leave it out");
  require_within("protocol", link.protocol.value_or(1), 1, 2);
  require_within("baud", link.baud.value_or(kMinBaud), kMinBaud, kMaxBaud);
  if (link.driver != Driver::kDynamixel)
    return {link.driver == Driver::kFeetech ? ServoKind::kFeetech : ServoKind::kPulse};
  std::vector kinds{ServoKind::kDynamixel1, ServoKind::kDynamixel2};
  if (link.protocol) return {kinds[*link.protocol - 1]};
  std::vector<ServoKind> calibrated = kinds;
  std::erase_if(calibrated, [&](ServoKind kind) { return calibration_of(robot, kind) == nullptr; });
  if (robot.servo.name.starts_with('x')) std::ranges::reverse(kinds);
  return calibrated.empty() ? kinds : calibrated;
}

std::unique_ptr<Board> connect(SerialPort port, const LinkOptions& link, const Robot& robot,
                               const std::vector<ServoKind>& kinds,
                               const std::function<int(ServoKind)>& channel_of) {
  const std::optional<int> given = link.baud ? link.baud : robot.board.baud;
  const std::vector<int> bauds = given ? std::vector{*given} : usual_bauds(link.driver);
  for (const int baud : bauds) {
    port.set_baud(baud);
    for (const ServoKind kind : kinds) {
      std::unique_ptr<Board> board = board_on(port, link.driver, kind);
      if (board->answers(channel_of(kind))) return board;
    }
  }
  throw RunError(fmt::format("{}: no {}{} answers at {} baud; {}", link.port,
                             to_string(link.driver),
                             kinds.front() == ServoKind::kPulse
                                 ? ""
                                 : fmt::format(" servo with id {}", channel_of(kinds.front())),
                             fmt::join(bauds, " or "), remedy_for(link.driver)));
}

}  // namespace regait
