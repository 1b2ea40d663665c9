#include "hardware/status_monitor.hpp"

#include <fcntl.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

namespace regait {
namespace {

/// A bus with the packet sizes of protocol 1, whose replies arrive before the next frame.
class FakeBus final : public Board {
 public:
  using Board::Board;

  std::vector<int> requested_ids;
  int silent_id = 0;

  [[nodiscard]] ServoKind kind() const override { return ServoKind::kDynamixel1; }
  [[nodiscard]] BoardLimits limits() const override { return {}; }
  bool answers(int /*id*/) override { return true; }
  void enable(Target /*target*/, bool /*with_watchdog*/) override {}
  void release(const std::vector<int>& /*ids*/) override {}
  [[nodiscard]] Bytes encode_targets(const std::vector<Target>& targets) const override {
    return Bytes(8 + 3 * targets.size());
  }
  [[nodiscard]] int get_status_byte_count(int /*servo_count*/) const override { return 26; }
  void request_status(int id) override { requested_ids.push_back(id); }
  std::vector<int> poll_status() override {
    std::erase(requested_ids, silent_id);
    return std::exchange(requested_ids, {});
  }
};

class StatusMonitorTest : public testing::Test {
 protected:
  void SetUp() override { ASSERT_EQ(unlockpt(master_), 0); }
  void TearDown() override { close(master_); }

  [[nodiscard]] FakeBus make_bus(int baud) const {
    FakeBus bus{SerialPort(ptsname(master_))};
    bus.port().set_baud(baud);
    return bus;
  }

 private:
  int master_ = posix_openpt(O_RDWR | O_NOCTTY);
};

/// Every frame is late, so it has only the schedule's minimum of requests. Returns how many frames
/// ran before a timeout, or `frame_count`.
int run_late_frames(StatusMonitor& monitor, int frame_count) {
  for (int frame = 0; frame < frame_count; ++frame) {
    try {
      monitor.check_replies();
    } catch (const RunError&) {
      return frame;
    }
    monitor.send_requests({});
  }
  return frame_count;
}

TEST_F(StatusMonitorTest, detects_silence_within_half_a_second_for_every_servo_count) {
  for (int servo_count = 1; servo_count <= 48; ++servo_count) {
    for (int silent_id = 1; silent_id <= servo_count; ++silent_id) {
      FakeBus bus = make_bus(1'000'000);
      LinkSchedule schedule = plan_link_schedule(bus, std::vector<Target>(servo_count));
      schedule.targets_time = schedule.request_time = {};
      StatusMonitor monitor(bus, schedule);
      for (int id = 1; id <= servo_count; ++id) monitor.add_servo(id);
      ASSERT_EQ(run_late_frames(monitor, 100), 100) << servo_count << " healthy servos";
      bus.silent_id = silent_id;
      ASSERT_LT(run_late_frames(monitor, 100), 24) << silent_id << " of " << servo_count;
    }
  }
}

TEST_F(StatusMonitorTest, accepts_only_links_that_poll_every_servo_within_half_a_second) {
  for (const int baud : {9600, 57'600, 115'200, 1'000'000}) {
    for (int servo_count = 1; servo_count <= 48; ++servo_count) {
      FakeBus bus = make_bus(baud);
      try {
        const LinkSchedule schedule = plan_link_schedule(bus, std::vector<Target>(servo_count));
        EXPECT_LT(servo_count, 24 * schedule.min_request_count);
        EXPECT_LT((8 + 3 * servo_count + 26 * schedule.max_request_count) * 10.0 / baud, 0.02);
        EXPECT_LT(schedule.targets_time + schedule.max_request_count * schedule.request_time,
                  std::chrono::milliseconds(22));
      } catch (const InputError&) {
        EXPECT_TRUE(baud == 9600 || (baud <= 115'200 && servo_count > 18))
            << servo_count << " servos at " << baud;
      }
    }
  }
}

}  // namespace
}  // namespace regait
