#include "hardware/session.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <thread>

#include "hardware/motion_sequence.hpp"
#include "hardware/status_monitor.hpp"
#include "regait/core/text.hpp"

namespace regait {
namespace {

constexpr auto kFrameTime = std::chrono::milliseconds(kFrameMs);

/// A limp joint may sag this far past its limit, and is then drawn back to it when enabled.
constexpr double kMaxSagDeg = 20;

LinkSchedule plan_program_schedule(Board& board, const Program& program) {
  std::vector<Target> longest;
  longest.reserve(program.servos.size());
  for (const ProgramServo& servo : program.servos)
    longest.push_back({servo.calibration.channel, servo.highest_used});
  return plan_link_schedule(board, longest);
}

class Session {
 public:
  Session(Board& board, const Program& program, const SessionPlan& plan)
      : board_(board),
        program_(program),
        plan_(plan),
        sequence_(program, plan.motions, plan.seconds, plan.positions),
        monitor_(board, plan_program_schedule(board, program)) {}

  SessionResult run() {
    Clock::time_point due = Clock::now();
    do {
      due += kFrameTime;
      send(sequence_.step());
      // The ending goes on whatever goes wrong, unless the port itself is gone.
      try {
        if (!failure_) supervise(due);
      } catch (const PortLost&) {
        throw;
      } catch (const std::exception& error) {
        failure_ = std::current_exception();
        const std::string_view message = error.what();
        stop(message.substr(0, message.find_first_of(";\n")));
      } catch (...) {
        failure_ = std::current_exception();
        stop("the progress callback failed");
      }
      std::this_thread::sleep_until(due);
      const auto late = Clock::now() - due;
      result_.late_frames += late > kFrameTime / 2 ? 1 : 0;
      // After a long stall, catching up would throw the legs through the missed frames.
      if (late > 2 * kFrameTime) due += late;
    } while (!sequence_.is_finished() && !must_release());
    board_.release(enabled_);
    if (failure_) std::rethrow_exception(failure_);
    result_.frames = sequence_.get_frame_count();
    result_.walked_s =
        kFrameS * std::ranges::fold_left(sequence_.get_walked_frames(), 0, std::plus());
    return result_;
  }

 private:
  bool must_release() {
    const bool now = plan_.must_release && plan_.must_release();
    result_.interrupted = result_.interrupted || now;
    return now;
  }

  void send(std::span<const std::int16_t> commands) {
    std::vector<Target> targets;
    targets.reserve(commands.size());
    for (std::size_t servo = 0; servo < commands.size(); ++servo)
      targets.push_back({program_.servos[servo].calibration.channel, commands[servo]});
    if (targets.size() > enabled_.size()) {
      enabled_.push_back(targets.back().channel);
      board_.enable(targets.back(), true);
      monitor_.add_servo(enabled_.back());
    } else if (!targets.empty()) {
      board_.write_targets(targets);
    }
  }

  void supervise(Clock::time_point next_frame_time) {
    monitor_.check_replies();
    monitor_.send_requests(next_frame_time);
    if (!result_.interrupted && !keep_going(plan_.on_progress, sequence_.get_progress())) {
      result_.interrupted = true;
      stop("a stop was requested");
    }
  }

  void stop(std::string_view cause) {
    sequence_.request_stop();
    try {
      plan_.console.say(
          fmt::format("Stopping: {}. The robot will stand still, sit and go limp.", cause));
    } catch (...) {
      if (!failure_) failure_ = std::current_exception();
    }
  }

  Board& board_;
  const Program& program_;
  const SessionPlan& plan_;
  MotionSequence sequence_;
  StatusMonitor monitor_;
  std::vector<int> enabled_;
  std::exception_ptr failure_;
  SessionResult result_;
};

}  // namespace

double require_bandwidth(Board& board, const Program& program) {
  return plan_program_schedule(board, program).utilization;
}

std::vector<int> inspect_servos(Board& board, const Program& program) {
  std::vector<int> positions;
  for (const ProgramServo& servo : program.servos) {
    const JointCalibration& joint = servo.calibration;
    const std::optional<ServoReading> reading = board.inspect(joint.channel);
    if (!reading) continue;
    const std::string name = fmt::format("servo {} ({})", joint.channel, in_quotes(joint.joint));
    if (servo.lowest_used < reading->low || servo.highest_used > reading->high) {
      throw RunError(
          fmt::format("{} keeps itself between {} and {}, but the gait needs {} to {}; widen its "
                      "limits, or calibrate it again",
                      name, reading->low, reading->high, servo.lowest_used, servo.highest_used));
    }
    const double sag_deg =
        std::max(1.0 * servo.low - reading->position, 1.0 * reading->position - servo.high) /
        reading->per_degree;
    if (sag_deg > kMaxSagDeg) {
      throw RunError(
          fmt::format("{} lies {:.0f} degrees outside its limits; turn it by hand toward its "
                      "standing pose, or calibrate it again",
                      name, sag_deg));
    }
    positions.push_back(reading->position);
  }
  return positions;
}

SessionDuration compute_session_duration(const Program& program, const SessionPlan& plan) {
  MotionSequence sequence(program, plan.motions, plan.seconds, plan.positions);
  while (!sequence.is_finished()) sequence.step();
  SessionDuration duration{.total_s = kFrameS * sequence.get_frame_count()};
  for (const int frame_count : sequence.get_walked_frames())
    duration.motions_s.push_back(kFrameS * frame_count);
  return duration;
}

SessionResult run_session(Board& board, const Program& program, const SessionPlan& plan) {
  for (const ProgramServo& servo : program.servos) board.configure_servo(servo.calibration.channel);
  return Session(board, program, plan).run();
}

}  // namespace regait
