#include "regait/servo/packets.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <string>

namespace regait {
namespace {

constexpr int kBroadcast = 0xFE;
constexpr int kStatus = 0x55;

/// Longer than any answer that we ask for.
constexpr std::size_t kMostStatusBytes = 64;

Bytes bytes_of(std::initializer_list<int> values) { return {values.begin(), values.end()}; }

void append(Bytes& bytes, const Bytes& more) { std::ranges::copy(more, std::back_inserter(bytes)); }

Bytes seven_bit_pair(int value) { return bytes_of({value & 0x7F, value >> 7 & 0x7F}); }

Bytes maestro_command(int code, Target target) {
  Bytes bytes = bytes_of({code, target.channel});
  append(bytes, seven_bit_pair(target.value));
  return bytes;
}

/// Polynomial 0x8005, from 0, unreflected.
int crc16(const Bytes& bytes) {
  unsigned crc = 0;
  for (const unsigned byte : bytes) {
    crc ^= byte << 8U;
    for (int bit = 0; bit < 8; ++bit)
      crc = (crc << 1U ^ ((crc & 0x8000U) != 0 ? 0x8005U : 0)) & 0xFFFFU;
  }
  return static_cast<int>(crc);
}

bool ends_like_header(const Bytes& bytes) {
  return bytes.size() >= 3 &&
         std::ranges::equal(std::span(bytes).last(3), bytes_of({0xFF, 0xFF, 0xFD}));
}

Bytes unstuffed(std::span<const std::uint8_t> bytes) {
  Bytes plain;
  for (std::size_t index = 0; index < bytes.size(); ++index) {
    plain.push_back(bytes[index]);
    if (ends_like_header(plain)) ++index;
  }
  return plain;
}

}  // namespace

Bytes little_endian(int value, int width) {
  Bytes bytes(width);
  for (int index = 0; index < std::min(width, 4); ++index)
    bytes[index] = static_cast<std::uint8_t>(value >> (8 * index));
  return bytes;
}

int from_little_endian(std::span<const std::uint8_t> bytes) {
  std::uint32_t value = 0;
  for (std::size_t index = bytes.size(); index > 0; --index) value = value << 8U | bytes[index - 1];
  return static_cast<int>(value);
}

Bytes maestro::set_target(Target target) { return maestro_command(0x84, target); }
Bytes maestro::set_speed(Target limit) { return maestro_command(0x87, limit); }
Bytes maestro::set_acceleration(Target limit) { return maestro_command(0x89, limit); }
Bytes maestro::get_position(int channel) { return bytes_of({0x90, channel}); }
Bytes maestro::get_errors() { return bytes_of({0xA1}); }

Bytes maestro::set_targets(std::vector<Target> targets) {
  std::ranges::sort(targets, {}, &Target::channel);
  Bytes bytes;
  for (std::size_t first = 0, end = 0; first < targets.size(); first = end) {
    for (++end; end < targets.size() && targets[end].channel == targets[end - 1].channel + 1;)
      ++end;
    if (end == first + 1) {
      append(bytes, set_target(targets[first]));
      continue;
    }
    append(bytes, bytes_of({0x9F, static_cast<int>(end - first), targets[first].channel}));
    for (std::size_t index = first; index < end; ++index)
      append(bytes, seven_bit_pair(targets[index].value));
  }
  return bytes;
}

Bytes ssc32::group_move(std::span<const Target> targets, std::optional<int> time_ms) {
  std::string text;
  for (const auto& [channel, value] : targets) text += fmt::format("#{}P{}", channel, value);
  if (time_ms) text += fmt::format("T{}", *time_ms);
  text += '\r';
  return {text.begin(), text.end()};
}

Bytes ssc32::query() { return {'Q', '\r'}; }

Bytes BusProtocol::packet(int id, int instruction, const Bytes& parameters) const {
  if (version_ == 1) {
    Bytes bytes = bytes_of({0xFF, 0xFF, id, static_cast<int>(parameters.size()) + 2, instruction});
    append(bytes, parameters);
    bytes.push_back(static_cast<std::uint8_t>(~std::accumulate(bytes.begin() + 2, bytes.end(), 0)));
    return bytes;
  }
  Bytes body = bytes_of({instruction});
  for (const std::uint8_t byte : parameters) {
    body.push_back(byte);
    if (ends_like_header(body)) body.push_back(0xFD);
  }
  Bytes bytes = bytes_of({0xFF, 0xFF, 0xFD, 0, id});
  append(bytes, little_endian(static_cast<int>(body.size()) + 2, 2));
  append(bytes, body);
  append(bytes, little_endian(crc16(bytes), 2));
  return bytes;
}

/// Protocol 2 gives an address and a width two bytes each.
Bytes BusProtocol::place(int address, int width) const {
  Bytes bytes = little_endian(address, version_);
  append(bytes, little_endian(width, version_));
  return bytes;
}

Bytes BusProtocol::ping(int id) const { return packet(id, 0x01, {}); }
Bytes BusProtocol::read(int id, int address, int width) const {
  return packet(id, 0x02, place(address, width));
}

Bytes BusProtocol::sync_write(int address, const std::vector<std::pair<int, Bytes>>& data) const {
  // Protocol 1 gives the length one byte, so a long list goes as several packets.
  constexpr std::size_t kMostParameterBytes = 248;
  Bytes bytes;
  for (auto next = data.begin(); next != data.end();) {
    const std::size_t width = next->second.size();
    Bytes parameters = place(address, static_cast<int>(width));
    do {
      parameters.push_back(static_cast<std::uint8_t>(next->first));
      append(parameters, next->second);
    } while (++next != data.end() &&
             (version_ == 2 || parameters.size() + 1 + width <= kMostParameterBytes));
    append(bytes, packet(kBroadcast, 0x83, parameters));
  }
  return bytes;
}

std::optional<BusStatus> BusProtocol::take_status(Bytes& received, const Bytes& request) const {
  const std::size_t id_at = version_ == 1 ? 2 : 4;
  const std::size_t body_at = id_at + 1 + version_;
  for (std::size_t first = 0; first + body_at <= received.size(); ++first) {
    const auto rest = std::span(received).subspan(first);
    const std::size_t size = body_at + from_little_endian(rest.subspan(id_at + 1, version_));
    if (size < body_at + 2 * version_ || size > std::min(rest.size(), kMostStatusBytes)) continue;
    const auto whole = rest.first(size);
    const auto parameters = whole.subspan(body_at + 1, size - body_at - 1 - version_);
    const Bytes plain =
        version_ == 1 ? Bytes(parameters.begin(), parameters.end()) : unstuffed(parameters);
    // It is sound if making it again gives the same header, length and check.
    const int id = whole[id_at];
    const int code = version_ == 1 ? whole[body_at] : kStatus;
    if (id >= kBroadcast || !std::ranges::equal(whole, packet(id, code, plain)) ||
        std::ranges::equal(whole, request))
      continue;
    BusStatus status = version_ == 1
                           ? BusStatus{id, code, plain}
                           : BusStatus{id, plain.front(), {plain.begin() + 1, plain.end()}};
    received.erase(received.begin(), received.begin() + static_cast<std::ptrdiff_t>(first + size));
    return status;
  }
  if (received.size() > kMostStatusBytes)
    received.erase(received.begin(), received.end() - kMostStatusBytes);
  return std::nullopt;
}

}  // namespace regait
