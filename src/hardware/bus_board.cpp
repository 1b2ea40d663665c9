#include "hardware/bus_board.hpp"

#include <fmt/format.h>

#include <thread>

namespace regait {
namespace {

constexpr auto kBusReplyTimeout = std::chrono::milliseconds(100);
constexpr auto kServoSettlingTime = std::chrono::milliseconds(100);
constexpr int kMaxBusAttempts = 3;
constexpr int kMaxBusPosition = 4095;

}  // namespace

bool BusBoard::answers(int id) {
  // In protocol 1 a ping's reply with the voltage bit set equals the ping, so it looks like an
  // echo.
  const Bytes request =
      table_.protocol_version == 1 ? encode_read(id, table_.model) : protocol_.ping(id);
  return exchange(id, request, std::nullopt).has_value();
}

std::optional<ServoReading> BusBoard::inspect(int id) {
  // The model comes first: the other addresses may mean something else, or be absent.
  ServoReading reading{.per_degree = get_steps_per_degree(id, read_register(id, table_.model))};
  reading.low = read_register(id, table_.min_position);
  reading.high = read_register(id, table_.max_position);
  // An SCS servo sends its high byte first, so its limit reads as a huge number.
  if (reading.high <= reading.low || reading.high > kMaxBusPosition || !is_in_position_mode(id)) {
    throw RunError(
        fmt::format("servo {} is not in position mode, or is not of the STS, AX, MX or X series; "
                    "set its mode with its maker's tool",
                    id));
  }
  reading.position = decode_position(read_register(id, table_.present_position));
  // A limp X-series servo counts past one turn, and wraps the count when its torque is enabled. It
  // would then reach the nearest goal by turning almost a full circle.
  if (reading.position < 0 || reading.position > kMaxBusPosition) {
    throw ServoOutOfRange(
        fmt::format("servo {} is at {}, outside its one turn of 0 to {}; turn it by hand toward "
                    "its standing pose, or if it is there, switch its power off and on",
                    id, reading.position, kMaxBusPosition));
  }
  return reading;
}

std::optional<int> BusBoard::read_position(int id) {
  std::this_thread::sleep_for(kServoSettlingTime);
  return decode_position(read_register(id, table_.present_position));
}

Bytes BusBoard::encode_targets(const std::vector<Target>& targets) const {
  std::vector<std::pair<int, Bytes>> data;
  data.reserve(targets.size());
  for (const auto& [id, value] : targets)
    data.emplace_back(id, little_endian(value, table_.goal_position.width));
  return protocol_.sync_write(table_.goal_position.address, data);
}

void BusBoard::release(const std::vector<int>& ids) {
  write_register(ids, table_.torque_enable, 0);
}

int BusBoard::get_status_byte_count(int /*servo_count*/) const {
  const int reply_overhead = table_.protocol_version == 1 ? 6 : 11;
  return static_cast<int>(encode_read(0, table_.status).size()) + reply_overhead +
         table_.status.width;
}

void BusBoard::request_status(int id) { port().write(encode_read(id, table_.status)); }

std::vector<int> BusBoard::poll_status() {
  received_.append_range(port().read(0));
  // Some adapters echo what they send, and in protocol 1 the echo of a read parses as a reply.
  const Bytes echoed_data{static_cast<std::uint8_t>(table_.status.address),
                          static_cast<std::uint8_t>(table_.status.width)};
  std::vector<int> ids;
  while (const std::optional<BusStatus> status = protocol_.take_status(received_, {})) {
    if (status->data == echoed_data) continue;
    require_no_error(*status);
    if (std::ssize(status->data) != table_.status.width) continue;
    if (!has_torque(status->data)) {
      throw RunError(
          fmt::format("servo {} has lost its torque, as after an overload or a dip in its supply; "
                      "check the battery and that leg",
                      status->id));
    }
    ids.push_back(status->id);
  }
  return ids;
}

int BusBoard::read_register(int id, Register source) {
  const std::optional<BusStatus> status = exchange(id, encode_read(id, source), source.width);
  if (!status) {
    throw RunError(
        fmt::format("servo {} does not answer at {} baud; check its power, cable and id, or give "
                    "--damage if its leg is gone",
                    id, port().baud()));
  }
  require_no_error(*status);
  return from_little_endian(status->data);
}

void BusBoard::write_register(const std::vector<int>& ids, Register destination, int value) {
  std::vector<std::pair<int, Bytes>> data;
  data.reserve(ids.size());
  for (const int id : ids) data.emplace_back(id, little_endian(value, destination.width));
  port().write(protocol_.sync_write(destination.address, data));
}

void BusBoard::throw_unsupported_model(int id, int model, std::string_view supported) {
  throw RunError(
      fmt::format("servo {} has model number {}, whose control table is not supported; use servos "
                  "of {}",
                  id, model, supported));
}

Bytes BusBoard::encode_read(int id, Register source) const {
  return protocol_.read(id, source.address, source.width);
}

void BusBoard::require_no_error(const BusStatus& status) const {
  if (status.error == 0) return;
  throw RunError(
      fmt::format("servo {} reports an error ({}); switch off, let it cool, and check the "
                  "battery and that leg",
                  status.id, describe_error(status.error)));
}

std::optional<BusStatus> BusBoard::exchange(int id, const Bytes& request,
                                            std::optional<int> width) {
  for (int attempt = 0; attempt < kMaxBusAttempts; ++attempt) {
    port().read(0);
    received_.clear();
    port().write(request);
    for (const auto end = Clock::now() + kBusReplyTimeout; Clock::now() < end;) {
      received_.append_range(port().read(10));
      while (std::optional<BusStatus> status = protocol_.take_status(received_, request)) {
        if (status->id != id) continue;
        if (!width || std::ssize(status->data) == *width) return status;
        require_no_error(*status);
      }
    }
  }
  return std::nullopt;
}

std::unique_ptr<Board> make_bus_board(SerialPort port, ServoKind kind) {
  if (kind == ServoKind::kFeetech) return make_feetech_board(std::move(port));
  if (kind == ServoKind::kDynamixel1) return make_dynamixel1_board(std::move(port));
  return make_dynamixel2_board(std::move(port));
}

}  // namespace regait
