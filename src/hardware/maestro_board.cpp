#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <thread>

#include "hardware/board.hpp"

namespace regait {
namespace {

constexpr double kMaestroUnitsPerUs = 4;

/// The error register has 9 bits. The shortest pulse that is commanded, 500 us, is 2000 units.
constexpr int kMaestroMaxErrorWord = 0x1FF;

/// What is known of the pulse widths that one channel passes unclipped. A Maestro clips silently,
/// to limits that its serial commands cannot read, so they show only in the position.
struct PulseHistory {
  /// The position lags the target by up to one servo period, so any of these is a valid reading.
  std::array<int, 4> recent_targets = {};
  int min_verified = 0;
  int max_verified = -1;

  void add_target(int target) {
    std::ranges::rotate(recent_targets, recent_targets.end() - 1);
    recent_targets.front() = target;
  }

  void add_verified(int position) {
    min_verified = max_verified < 0 ? position : std::min(min_verified, position);
    max_verified = std::max(max_verified, position);
  }

  [[nodiscard]] int find_furthest_target(int position) const {
    return std::ranges::max(recent_targets, {}, [&](int target) {
      return target == 0 ? 0 : std::abs(target - position);
    });
  }

  [[nodiscard]] bool needs_read_back() const {
    return std::ranges::any_of(std::span(recent_targets).first(2), [&](int target) {
      return target != 0 && (target < min_verified || target > max_verified);
    });
  }
};

int get_word_at(const Bytes& bytes, std::size_t offset) {
  return from_little_endian(std::span(bytes).subspan(offset, 2));
}

/// Whether `word` is an error register with no bit set. Throws RunError if it is one with any.
bool check_error_word(int word) {
  if (word == 0 || word > kMaestroMaxErrorWord) return word == 0;
  constexpr std::array kNames{"signal",       "overrun",           "buffer full",
                              "CRC",          "protocol",          "timeout",
                              "script stack", "script call stack", "script program counter"};
  throw RunError(
      fmt::format("the Maestro reports an error ({}); check its cable, and its serial settings "
                  "in the Maestro Control Center",
                  names_of_bits(word, kNames)));
}

/// The same for one or more status replies, which have no framing and start with the error word.
bool check_error_words(const Bytes& replies) {
  if (replies.size() % 2 != 0) {
    // A stray byte lies before, inside or after the first word.
    return std::ranges::count(std::span(replies).first(3), 0) >= 2 ||
           check_error_word(get_word_at(replies, 1)) || check_error_word(get_word_at(replies, 0));
  }
  bool is_clear = false;
  for (std::size_t offset = 0; offset < replies.size(); offset += 2)
    is_clear = check_error_word(get_word_at(replies, offset)) || is_clear;
  return is_clear;
}

/// Pololu's Maestro user's guide, sections 4.e and 5.
class MaestroBoard final : public Board {
 public:
  using Board::Board;

  [[nodiscard]] ServoKind kind() const override { return ServoKind::kPulse; }
  [[nodiscard]] BoardLimits limits() const override {
    return {"a Maestro", 23, [](int /*channel*/) { return kMaestroUnitsPerUs; }};
  }
  [[nodiscard]] std::string fail_safe() const override {
    return "If the link is lost, the servos go limp only if you have set a serial timeout in the "
           "Maestro Control Center.";
  }

  bool answers(int /*channel*/) override {
    for (int attempt = 1; attempt <= kMaxAttempts; ++attempt) {
      // The addressed form of "get errors" lets a UART find the baud rate, and clears old errors.
      port().write({0xAA, 0x0C, 0x21});
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
      // Noise does not give one empty error register and then two, with nothing more.
      const Bytes first = query(maestro::get_errors(), 2);
      if (first.size() != 2) continue;
      Bytes request = maestro::get_errors();
      request.append_range(maestro::get_errors());
      const Bytes second = query(request, 4);
      if (first == Bytes(2) && second == Bytes(4)) return true;
      if (attempt == kMaxAttempts && second.size() == 4 &&
          std::max({first[1], second[1], second[3]}) <= kMaestroMaxErrorWord >> 8)
        check_error_word(get_word_at(first, 0) | get_word_at(second, 0) | get_word_at(second, 2));
    }
    return false;
  }

  std::optional<int> read_position(int channel) override {
    std::this_thread::sleep_for(std::chrono::milliseconds(2 * kFrameMs));
    for (int attempt = 0; attempt < kMaxAttempts; ++attempt) {
      const Bytes reply = query(maestro::get_position(channel), 2);
      if (reply.size() == 2) return get_word_at(reply, 0);
    }
    return std::nullopt;
  }

  void enable(Target target, bool /*with_watchdog*/) override {
    port().write(maestro::set_speed({target.channel, 0}));
    port().write(maestro::set_acceleration({target.channel, 0}));
    write_targets({target});
  }
  [[nodiscard]] Bytes encode_targets(const std::vector<Target>& targets) const override {
    return maestro::set_targets(targets);
  }
  void write_targets(const std::vector<Target>& targets) override {
    for (const auto& [channel, value] : targets) histories_[channel].add_target(value);
    Board::write_targets(targets);
  }
  void release(const std::vector<int>& channels) override {
    write_targets(make_release_targets(channels));
  }

  /// The errors, and each channel's position. Replies have a line of their own, and are as long.
  [[nodiscard]] int get_status_byte_count(int servo_count) const override {
    return 2 + 2 * servo_count;
  }

  void request_status(int /*address*/) override {
    Bytes request = maestro::get_errors();
    read_backs_.clear();
    for (const auto& [channel, history] : histories_) {
      // A position can be attributed to its channel only if no earlier reply is outstanding.
      if (!is_synchronized_ || !history.needs_read_back()) continue;
      read_backs_.emplace_back(channel, history);
      request.append_range(maestro::get_position(channel));
    }
    is_synchronized_ = false;
    port().write(request);
  }

  std::vector<int> poll_status() override {
    received_.append_range(port().read(0));
    const std::size_t expected_size = 2 + 2 * read_backs_.size();
    if (received_.size() < expected_size) return {};
    const Bytes reply = std::exchange(received_, {});
    const bool is_clear = check_error_words(reply);
    is_synchronized_ = is_clear && reply.size() == expected_size;
    if (is_synchronized_) check_positions(reply);
    read_backs_.clear();
    if (!is_clear) return {};
    return {kWholeBoard};
  }

 private:
  static constexpr int kMaxAttempts = 3;
  static constexpr int kReplyTimeoutMs = 300;
  static constexpr int kTrailingBytesTimeoutMs = 10;

  /// Returns all that arrives: fewer bytes than `reply_size` after a timeout, or more with noise.
  Bytes query(const Bytes& request, std::size_t reply_size) {
    port().read(0);
    port().write(request);
    Bytes reply;
    for (const auto end = Clock::now() + std::chrono::milliseconds(kReplyTimeoutMs);
         reply.size() < reply_size && Clock::now() < end;)
      reply.append_range(port().read(kTrailingBytesTimeoutMs));
    reply.append_range(port().read(kTrailingBytesTimeoutMs));
    return reply;
  }

  void check_positions(const Bytes& reply) {
    for (std::size_t index = 0; index < read_backs_.size(); ++index) {
      const auto& [channel, history] = read_backs_[index];
      const int position = get_word_at(reply, 2 + 2 * index);
      // 0 is a channel whose pulses have yet to start, or the error word of a late reply.
      if (position == 0) return;
      if (!std::ranges::contains(history.recent_targets, position)) {
        throw RunError(fmt::format(
            "the Maestro clips channel {} at {:g} us, but the gait needs {:g} us; widen the "
            "channel's Min and Max, which are sold as 992 to 2000 us, in the Maestro Control "
            "Center, or calibrate the joint within them and make the gait again",
            channel, position / kMaestroUnitsPerUs,
            history.find_furthest_target(position) / kMaestroUnitsPerUs));
      }
      histories_[channel].add_verified(position);
    }
  }

  std::map<int, PulseHistory> histories_;
  /// The channels in the outstanding request, as they were when it was sent.
  std::vector<std::pair<int, PulseHistory>> read_backs_;
  bool is_synchronized_ = true;
  Bytes received_;
};

}  // namespace

std::unique_ptr<Board> make_maestro_board(SerialPort port) {
  return std::make_unique<MaestroBoard>(std::move(port));
}

}  // namespace regait
