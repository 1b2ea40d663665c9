#include <algorithm>
#include <thread>

#include "hardware/board.hpp"

namespace regait {
namespace {

/// Lynxmotion's SSC-32U user guide. Moves carry no time, so each frame takes effect at once.
class Ssc32Board final : public Board {
 public:
  using Board::Board;

  [[nodiscard]] ServoKind kind() const override { return ServoKind::kPulse; }
  [[nodiscard]] BoardLimits limits() const override { return {"an SSC-32", 31}; }

  bool answers(int /*channel*/) override {
    std::this_thread::sleep_until(port().get_open_time() + kBootloaderWindow);
    int reply_count = 0;
    for (int failure_count = 0; failure_count < kMaxFailures && reply_count < kRequiredReplies;) {
      const auto timeout = Clock::now() + std::chrono::milliseconds(kReplyTimeoutMs);
      port().read(0);
      port().write(ssc32::query());
      reply_count = is_reply(port().read(kReplyTimeoutMs)) ? reply_count + 1 : 0;
      if (reply_count > 0) continue;
      ++failure_count;
      std::this_thread::sleep_until(timeout);
    }
    return reply_count == kRequiredReplies;
  }

  void enable(Target target, bool /*with_watchdog*/) override { write_targets({target}); }
  [[nodiscard]] Bytes encode_targets(const std::vector<Target>& targets) const override {
    return ssc32::group_move(targets);
  }
  void release(const std::vector<int>& channels) override {
    write_targets(make_release_targets(channels));
  }

  [[nodiscard]] int get_status_byte_count(int /*servo_count*/) const override {
    return static_cast<int>(ssc32::query().size()) + 1;
  }
  void request_status(int /*address*/) override { port().write(ssc32::query()); }
  std::vector<int> poll_status() override {
    if (!is_reply(port().read(0))) return {};
    return {kWholeBoard};
  }

 private:
  /// Opening the port resets an Arduino that runs the bridge, and its stock bootloader then waits
  /// up to 1.5 s for a programmer. One byte in that time keeps a Mega's (stk500boot.c) waiting for
  /// 9 s after the last byte, so nothing is sent until the sketch has started.
  static constexpr auto kBootloaderWindow = std::chrono::milliseconds(2200);
  /// In a row, since a reply is one byte, which noise can equal.
  static constexpr int kRequiredReplies = 4;
  static constexpr int kMaxFailures = 15;
  static constexpr int kReplyTimeoutMs = 200;

  static bool is_reply(const Bytes& bytes) {
    return !bytes.empty() &&
           std::ranges::all_of(bytes, [](std::uint8_t byte) { return byte == '.' || byte == '+'; });
  }
};

}  // namespace

std::unique_ptr<Board> make_ssc32_board(SerialPort port) {
  return std::make_unique<Ssc32Board>(std::move(port));
}

}  // namespace regait
