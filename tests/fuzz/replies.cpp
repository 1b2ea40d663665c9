// What servo boards send back.
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <numeric>

#include "hardware/board.hpp"
#include "parsers.hpp"

namespace regait::fuzz {
namespace {

constexpr std::size_t kMostBodyBytes = 24;

/// A status packet from servo 1 whose check is right, which chance would seldom give.
Bytes sealed(int version, const Bytes& body) {
  const auto size = static_cast<std::uint8_t>(body.size());
  Bytes bytes = version == 1
                    ? Bytes{0xFF, 0xFF, 1, static_cast<std::uint8_t>(size + 1)}
                    : Bytes{0xFF, 0xFF, 0xFD, 0, 1, static_cast<std::uint8_t>(size + 3), 0, 0x55};
  bytes.append_range(body);
  if (version == 1) {
    bytes.push_back(~std::accumulate(bytes.begin() + 2, bytes.end(), 0));
    return bytes;
  }
  unsigned crc = 0;
  for (const std::uint8_t byte : bytes) {
    crc ^= byte << 8U;
    for (int bit = 0; bit < 8; ++bit)
      crc = (crc << 1U ^ ((crc & 0x8000U) != 0 ? 0x8005U : 0)) & 0xFFFFU;
  }
  bytes.insert(bytes.end(), {static_cast<std::uint8_t>(crc), static_cast<std::uint8_t>(crc >> 8U)});
  return bytes;
}

void play_to_boards(const Bytes& bytes) {
  static const int far_end = posix_openpt(O_RDWR | O_NOCTTY);
  static const SerialPort port(unlockpt(far_end) == 0 ? ptsname(far_end) : "");
  for (const auto& board :
       {make_maestro_board(port), make_ssc32_board(port), make_bus_board(port, ServoKind::kFeetech),
        make_bus_board(port, ServoKind::kDynamixel1),
        make_bus_board(port, ServoKind::kDynamixel2)}) {
    require(write(far_end, bytes.data(), bytes.size()) == std::ssize(bytes));
    try {
      board->poll_status();
    } catch (const RunError&) {
      continue;  // a reply that reports a fault
    }
  }
}

}  // namespace

void replies(const std::string& text) {
  const Bytes noise(text.begin(), text.end());
  const Bytes body(noise.begin(), noise.begin() + std::min(noise.size(), kMostBodyBytes));
  play_to_boards(noise);
  for (const int version : {1, 2}) {
    const BusProtocol protocol(version);
    Bytes received = noise;
    while (const auto status = protocol.take_status(received, protocol.ping(1)))
      require(status->data.size() < noise.size());
    received = sealed(version, body);
    play_to_boards(received);
    const auto status = protocol.take_status(received, {});
    // Protocol 2 refuses a body that holds a header without its stuffing.
    if (!body.empty() && !std::ranges::contains(body, 0xFD))
      require(status && status->error == body[0] &&
              status->data == Bytes(body.begin() + 1, body.end()));
  }
}

}  // namespace regait::fuzz
