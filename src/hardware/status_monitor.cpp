#include "hardware/status_monitor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <thread>

namespace regait {
namespace {

constexpr int kStatusTimeoutFrames = 23;

/// A request is repeated after this long. A USB adapter may hold a reply back for 16 ms.
constexpr int kStatusRetryFrames = 3;

/// Frames in which every servo is polled once. The maximum leaves time for one retry.
constexpr int kPreferredScanFrames = 6;
constexpr int kMaxScanFrames = kStatusTimeoutFrames - kStatusRetryFrames - 2;

/// Between a reply and the next request: a servo's return delay of up to 0.5 ms, and USB's jitter.
constexpr double kBusTurnaroundS = 0.002;

constexpr int kBitsPerByte = 10;
constexpr double kMaxLinkUtilization = 0.95;

Clock::duration to_duration(double time_s) {
  return std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(time_s));
}

}  // namespace

LinkSchedule plan_link_schedule(Board& board, const std::vector<Target>& targets) {
  const int servo_count = static_cast<int>(targets.size());
  const int device_count = board.kind() == ServoKind::kPulse ? 1 : servo_count;
  const int target_bytes = static_cast<int>(board.encode_targets(targets).size());
  const int status_bytes = board.get_status_byte_count(servo_count);
  const int baud = board.port().baud();
  const double byte_s = 1.0 * kBitsPerByte / baud;
  const auto count_requests = [&](int scan_frames) {
    return (device_count + scan_frames - 1) / scan_frames;
  };
  const auto count_bytes = [&](int request_count) {
    return target_bytes + request_count * status_bytes;
  };
  const auto compute_min_baud = [&](int request_count) {
    return count_bytes(request_count) * kBitsPerByte /
           (kMaxLinkUtilization * kFrameS - (request_count - 1) * kBusTurnaroundS);
  };
  const int min_count = count_requests(kMaxScanFrames);
  if (compute_min_baud(min_count) > baud) {
    throw InputError(
        fmt::format("{}: a frame is {} bytes, which take {:.0f} ms at {} baud, but one is due "
                    "every {} ms; set the board and --baud to at least {:.0f}",
                    board.port().name(), count_bytes(min_count),
                    1000 * (count_bytes(min_count) * byte_s + (min_count - 1) * kBusTurnaroundS),
                    baud, kFrameMs, compute_min_baud(min_count)));
  }
  int max_count = count_requests(kPreferredScanFrames);
  while (compute_min_baud(max_count) > baud) --max_count;
  return {min_count, max_count, to_duration(target_bytes * byte_s),
          to_duration(status_bytes * byte_s + kBusTurnaroundS),
          count_bytes(max_count) * byte_s / kFrameS};
}

void StatusMonitor::add_servo(int channel) {
  const int address = board_.kind() == ServoKind::kPulse ? Board::kWholeBoard : channel;
  if (!std::ranges::contains(devices_, address, &Device::address))
    devices_.push_back({address, frame_, frame_});
}

void StatusMonitor::check_replies() {
  ++frame_;
  const std::vector<int> replied = board_.poll_status();
  for (Device& device : devices_) {
    if (std::ranges::contains(replied, device.address))
      device.confirmed_frame = device.request_frame;
    if (frame_ - device.confirmed_frame < kStatusTimeoutFrames) continue;
    throw RunError(fmt::format(
        "{}: {} stopped answering, so the robot was told to sit; check the cables and the power",
        board_.port().name(),
        device.address == Board::kWholeBoard ? "the board"
                                             : fmt::format("servo {}", device.address)));
  }
}

void StatusMonitor::send_requests(Clock::time_point next_frame_time) {
  // The first request queues behind the targets. Each later one waits until the bus is idle.
  Clock::time_point idle_time;
  for (int index = 0; index < schedule_.max_request_count; ++index) {
    Device* device = select_next_device();
    const bool fits = std::max(idle_time, Clock::now()) + schedule_.request_time <=
                      next_frame_time + to_duration(kBusTurnaroundS);
    if (device == nullptr || (index >= schedule_.min_request_count && !fits)) return;
    std::this_thread::sleep_until(idle_time);
    board_.request_status(device->address);
    device->request_frame = frame_;
    idle_time = Clock::now() + schedule_.request_time;
    if (index == 0) idle_time += schedule_.targets_time;
  }
}

StatusMonitor::Device* StatusMonitor::select_next_device() {
  Device* oldest = nullptr;
  for (Device& device : devices_) {
    const bool is_outstanding = device.request_frame > device.confirmed_frame &&
                                frame_ - device.request_frame < kStatusRetryFrames;
    if (!is_outstanding && (oldest == nullptr || device.confirmed_frame < oldest->confirmed_frame))
      oldest = &device;
  }
  return oldest;
}

}  // namespace regait
