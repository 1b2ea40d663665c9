#pragma once

#include "hardware/board.hpp"

namespace regait {

/// How each frame's link time is divided between the targets and the status requests.
struct LinkSchedule {
  int min_request_count = 1;  ///< in each frame, to detect a fault in time
  int max_request_count = 1;  ///< in a frame that is sent on time
  Clock::duration targets_time = {};
  Clock::duration request_time = {};  ///< from one request to the next
  double utilization = 0;             ///< of the port's capacity, in the busiest frame
};

/// `targets` is the longest frame. Throws InputError, with the baud rate that would do, unless the
/// port can carry it and enough status requests in every frame.
LinkSchedule plan_link_schedule(Board& board, const std::vector<Target>& targets);

/// Polls a pulse board, or each servo on a bus, without waiting for replies. Every address must
/// report that it has no fault in any 23 frames, so an alarm, lost torque or silence is detected
/// within 0.5 s.
class StatusMonitor {
 public:
  StatusMonitor(Board& board, const LinkSchedule& schedule) : board_(board), schedule_(schedule) {}

  /// Call it when the servo is enabled.
  void add_servo(int channel);

  /// Call it once a frame, straight after the targets. Throws RunError for a fault or a timeout.
  void check_replies();

  /// Call it after check_replies(). It may sleep between requests, which share a half-duplex bus
  /// with their replies.
  void send_requests(Clock::time_point next_frame_time);

 private:
  struct Device {
    int address = 0;
    int request_frame = 0;    ///< of the latest request
    int confirmed_frame = 0;  ///< of the latest request that got a reply
  };

  /// The device whose status is oldest, of those with no request outstanding; null if none.
  Device* select_next_device();

  Board& board_;
  LinkSchedule schedule_;
  std::vector<Device> devices_;
  int frame_ = 0;
};

}  // namespace regait
