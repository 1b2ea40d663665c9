#include "hardware/guide.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <future>

#include "hardware/servo_jogger.hpp"
#include "hardware/status_monitor.hpp"
#include "regait/core/text.hpp"

namespace regait {
namespace {

constexpr double kNudgeDeg = 1;

/// So that a typing error cannot drive a leg into the body.
constexpr double kMaxJogDeg = 45;

constexpr double kDirectionTestDeg = 10;

/// With less travel than this on one side of a pose, a direction test there would not be visible.
constexpr double kMinDirectionTestTravelDeg = 2;

/// A pose is set by eye, so a direction test uses only this fraction of the travel beside it.
constexpr double kDirectionTestTravelFraction = 0.75;

/// The least scale of a usual pulse servo: 2000 us in 270 degrees, rounded down.
constexpr double kMinPulseUsPerDegree = 7;

constexpr double kMaxScaleTestDeg = 45;

/// A scale test through less than this is imprecise, so it is made toward the longer travel.
constexpr double kMinScaleTestDeg = 20;

/// The angles from a pose to the joint's end stops.
struct JointTravel {
  double down_deg = 0;
  double up_deg = 0;

  JointTravel(const RigJoint& joint, double angle_rad)
      : down_deg(std::max(0.0, angle_rad - joint.low_stop_rad) / kDegreeRad),
        up_deg(std::max(0.0, joint.high_stop_rad - angle_rad) / kDegreeRad) {}

  [[nodiscard]] double get_shorter_deg() const { return std::min(down_deg, up_deg); }
  [[nodiscard]] double get_longer_deg() const { return std::max(down_deg, up_deg); }

  /// The commands within the end stops, for a pose at `command`. `sign` is that of per_degree, or 0
  /// if it is not known.
  [[nodiscard]] CommandRange to_commands(double command, double scale, int sign) const {
    const double below_deg = sign == 0 ? get_shorter_deg() : sign > 0 ? down_deg : up_deg;
    const double above_deg = sign == 0 ? get_shorter_deg() : sign > 0 ? up_deg : down_deg;
    return {std::ceil(command - scale * below_deg), std::floor(command + scale * above_deg)};
  }
};

/// A round angle that fits in `travel_deg`, even on a servo whose scale is 15 % above the usual.
double choose_scale_test_deg(double travel_deg) {
  const double max_deg = std::clamp(travel_deg / 1.15, 1.0, kMaxScaleTestDeg);
  return max_deg < 10 ? std::floor(max_deg) : 5 * std::floor(max_deg / 5);
}

/// Thrown by a question, to leave the joint.
enum class Leave { kSkip, kAgain, kQuit };

double rounded(double value, double scale) { return std::round(value * scale) / scale; }

class Guide {
 public:
  Guide(const GuidePlan& plan, const Console& console) : plan_(plan), console_(console) {}
  Guide(const Guide&) = delete;
  Guide& operator=(const Guide&) = delete;

  ~Guide() {
    try {
      if (jogger_) jogger_->release_all();
    } catch (const PortLost&) {
      console_.say("The servos could not be released; switch their power off.");
    }
  }

  std::vector<JointCalibration> run() {
    console_.say(
        "Put the robot on a stand, with its legs free. To jog a servo, type + or - (or +++), a "
        "change such as +25, or a\n"
        "command such as 1480; an empty line accepts. At any question: 'again', 'skip' or 'quit'. "
        "Each joint is saved as it is done.");
    std::vector<JointCalibration> saved;
    for (std::size_t index = 0; index < plan_.joints.size(); ++index) {
      const RigJoint& joint = plan_.joints[index];
      console_.say(fmt::format("\n{} of {}: joint {} of leg {}", index + 1, plan_.joints.size(),
                               in_quotes(joint.name), in_quotes(joint.leg)));
      try {
        const JointCalibration found = calibrate(joint);
        plan_.save(kind(), saved.emplace_back(found));
        console_.say("Saved.");
        move_to(
            std::clamp(found.command_at(joint.landmarks.front().angle_rad), found.min, found.max));
      } catch (const Leave leave) {
        if (leave == Leave::kQuit) break;
        if (leave == Leave::kAgain) --index;
      }
    }
    return saved;
  }

 private:
  [[nodiscard]] ServoKind kind() const {
    return jogger_ ? jogger_->get_board().kind() : plan_.likely_kind;
  }

  /// A Maestro with a serial timeout would go limp while the person thinks.
  std::optional<std::string> ask_while_holding(const std::string& question) {
    if (!jogger_ || !jogger_->has_selection() || kind() != ServoKind::kPulse)
      return console_.ask(question);
    std::future<void> holding;
    std::promise<void> answered;
    holding = std::async(std::launch::async, [this, done = answered.get_future()] {
      while (done.wait_for(std::chrono::milliseconds(100)) == std::future_status::timeout)
        jogger_->resend_command();
    });
    std::optional<std::string> answer = console_.ask(question);
    answered.set_value();
    holding.get();
    return answer;
  }

  std::string ask(const std::string& question) {
    std::string answer = lower_case(trimmed(ask_while_holding(question).value_or("quit")));
    if (answer == "quit" || answer == "q") throw Leave::kQuit;
    if (answer == "skip") throw Leave::kSkip;
    if (answer == "again") throw Leave::kAgain;
    return answer;
  }

  [[noreturn]] void start_again(std::string_view reason) {
    console_.say(fmt::format("{}.", reason));
    throw Leave::kAgain;
  }

  int ask_channel(const RigJoint& joint) {
    const ServoKindFacts& facts = facts_of(kind());
    const Calibration known = plan_.known(kind());
    int usual = kind() == ServoKind::kPulse ? 0 : 1;
    while (std::ranges::contains(known.joints, usual, &JointCalibration::channel)) ++usual;
    if (const JointCalibration* before = known.find(joint.name)) usual = before->channel;
    const std::string answer = ask(
        fmt::format("Its {}{} [{}]:", facts.channel_key,
                    kind() == ServoKind::kPulse ? " (the servo will jump into place)" : "", usual));
    const double channel = answer.empty() ? usual : parse_number(answer).value_or(-1);
    if (channel != std::floor(channel) || channel < 0 || channel > facts.last_channel)
      start_again(fmt::format("Give a whole number up to {}", facts.last_channel));
    const auto owner = std::ranges::find(known.joints, channel, &JointCalibration::channel);
    if (owner != known.joints.end() && owner->joint != joint.name)
      start_again(fmt::format("That is {}; if it is wrong, take its line out of the robot file",
                              in_quotes(owner->joint)));
    return static_cast<int>(channel);
  }

  /// A pulse servo that has not been driven yet jumps there.
  [[nodiscard]] double first_pulse(const RigJoint& joint, int channel) const {
    if (const std::optional<double> command = jogger_->find_command(channel)) return *command;
    const Calibration known = plan_.known(kind());
    const JointCalibration* before = known.find(joint.name);
    if (before == nullptr) return facts_of(kind()).usual_centre;
    return std::clamp(std::round(before->command_at(joint.stand_rad)), before->min, before->max);
  }

  /// Calibrating works at any baud rate, but the user should learn now if walking will not.
  void report_slow_link(Board& board) const {
    std::vector<Target> targets;
    targets.reserve(plan_.servo_count);
    for (int channel = 0; channel < plan_.servo_count; ++channel)
      targets.push_back({channel, static_cast<int>(facts_of(board.kind()).usual_centre)});
    try {
      plan_link_schedule(board, targets);
    } catch (const InputError& error) {
      console_.say(fmt::format("'regait play' will refuse {} servos on this link. {}.",
                               plan_.servo_count, error.what()));
    }
  }

  void select_servo(const RigJoint& joint) {
    const int channel = ask_channel(joint);
    try {
      if (!jogger_) {
        jogger_ = std::make_unique<ServoJogger>(plan_.connect(channel));
        report_slow_link(jogger_->get_board());
      }
    } catch (const RunError& error) {
      if (kind() == ServoKind::kPulse) throw;
      start_again(error.what());
    }
    Board& board = jogger_->get_board();
    const ServoKindFacts& facts = facts_of(kind());
    const BoardLimits limits = board.limits();
    if (channel > limits.last_channel)
      start_again(fmt::format("The last channel of {} is {}", limits.name, limits.last_channel));
    if (kind() != ServoKind::kPulse && !board.answers(channel))
      start_again("It does not answer; check its id, cable and power");
    ServoReading servo{static_cast<int>(first_pulse(joint, channel)),
                       static_cast<int>(facts.lowest), static_cast<int>(facts.highest),
                       facts.usual_per_degree};
    try {
      servo = board.inspect(channel).value_or(servo);
    } catch (const ServoOutOfRange& error) {
      start_again(error.what());
    }
    if (servo.position < servo.low || servo.position > servo.high)
      start_again("It lies outside its own limits; turn it by hand toward its middle");
    if (!jogger_->select_servo(channel, servo))
      start_again("The board has no such channel, or has stopped answering");
  }

  void move_to(double goal) {
    if (jogger_->move_to(goal)) return;
    console_.say(fmt::format("It gets no further than {:g}: {}.", jogger_->get_command(),
                             kind() == ServoKind::kPulse
                                 ? "that is the board's own limit, which its maker's tool can widen"
                                 : "something is in its way"));
  }

  double jog(const std::string& instruction) {
    console_.say(instruction);
    const ServoReading& servo = jogger_->get_servo();
    for (;;) {
      const double command = jogger_->get_command();
      const std::string answer = ask(fmt::format("  at {:g} {}:", command, facts_of(kind()).unit));
      if (answer.empty()) return command;
      std::optional<double> change = parse_number(answer);
      if (change && answer.find_first_of("+-") != 0) *change -= command;
      if (answer.find_first_not_of("+-") == std::string::npos)
        change = static_cast<double>(2 * std::ranges::count(answer, '+') - std::ssize(answer)) *
                 kNudgeDeg * servo.per_degree;
      if (!change || std::abs(*change) > kMaxJogDeg * servo.per_degree) {
        console_.say(fmt::format("  Type +, -, a change or a command, up to {:.0f} from here.",
                                 std::floor(kMaxJogDeg * servo.per_degree)));
        continue;
      }
      const double goal = std::round(command + *change);
      const auto [low, high] = jogger_->get_range();
      move_to(goal);
      if (const double end = std::clamp(goal, low, high); end != goal) {
        console_.say(fmt::format("  {:g} is the end of the {} range.", end,
                                 end == servo.low || end == servo.high ? "servo's" : "joint's"));
      }
    }
  }

  bool ask_yes(const std::string& question) {
    for (;;) {
      const std::string answer = ask(question + " [y/n]");
      if (answer == "y" || answer == "yes") return true;
      if (answer == "n" || answer == "no") return false;
    }
  }

  /// The size of per_degree, or for a pulse servo, a value that it is not below.
  [[nodiscard]] double get_min_scale() const {
    return kind() == ServoKind::kPulse ? kMinPulseUsPerDegree : jogger_->get_servo().per_degree;
  }

  /// Returns the sign of per_degree. The joint can turn `travel_deg` each way from where it is.
  int test_direction(const RigJoint& joint, double travel_deg, double scale) {
    const double origin = jogger_->get_command();
    const double test_deg = std::min(kDirectionTestDeg, kDirectionTestTravelFraction * travel_deg);
    const int test_sign = origin + test_deg * scale > jogger_->get_servo().high ? -1 : 1;
    // A short test starts on the other side, which doubles what there is to see.
    if (test_deg < kDirectionTestDeg) move_to(origin - test_sign * test_deg * scale);
    ask("Watch the leg, and press Enter.");
    move_to(origin + test_sign * test_deg * scale);
    return ask_yes(fmt::format("Did {}?", joint.movement)) ? test_sign : -test_sign;
  }

  /// The scale of the last joint that was calibrated, if this one has the same type of servo.
  std::optional<double> ask_for_known_scale() {
    const Calibration known = plan_.known(kind());
    if (known.joints.empty() || !ask_yes(fmt::format("Is it the same type of servo as {}?",
                                                     in_quotes(known.joints.back().joint))))
      return std::nullopt;
    return std::abs(known.joints.back().per_degree);
  }

  double ask_angle_deg(double default_deg) {
    for (;;) {
      const std::string answer =
          ask(fmt::format("How many degrees has it turned? [{:.0f}]", default_deg));
      const double angle_deg = answer.empty() ? default_deg : parse_number(answer).value_or(0);
      if (angle_deg > 0) return angle_deg;
    }
  }

  /// Repeats `measure` until it returns a plausible per_degree.
  double repeat_until_plausible(const RigJoint& joint, const std::function<double()>& measure) {
    const ServoKindFacts& facts = facts_of(kind());
    for (;;) {
      const double per_degree = measure();
      try {
        validate({joint.name, jogger_->get_channel(), facts.usual_centre, per_degree, facts.lowest,
                  facts.highest},
                 kind(), {});
        return per_degree;
      } catch (const InputError& error) {
        console_.say(fmt::format("That cannot be right: {}.", error.what()));
      }
    }
  }

  /// The size of a pulse servo's per_degree. `sign` is 0 if the direction is not known.
  double measure_scale(const RigJoint& joint, const JointTravel& travel, double mark, int sign) {
    const double usual_scale = facts_of(kind()).usual_per_degree;
    const double test_deg =
        choose_scale_test_deg(sign == 0 ? travel.get_shorter_deg() : travel.get_longer_deg());
    const char* direction = sign == 0                                         ? "either way"
                            : (travel.up_deg > travel.down_deg) == (sign > 0) ? "with +"
                                                                              : "with -";
    jogger_->set_range(travel.to_commands(mark, usual_scale, sign));
    return repeat_until_plausible(joint, [&] {
      const double command = jog(
          fmt::format("Jog until it has turned {:g} degrees from there, {}.", test_deg, direction));
      const double change = std::abs(command - mark);
      // At the end of the range, the joint may have passed test_deg, or not have reached it.
      const auto [low, high] = jogger_->get_range();
      const bool is_at_end = change > 0 && (command <= low || command >= high);
      return change / (is_at_end ? ask_angle_deg(change / usual_scale) : test_deg);
    });
  }

  /// The command at the first landmark, and per_degree.
  struct Reference {
    double mark = 0;
    double per_degree = 0;
  };

  /// A robot measured by ruler has two landmarks, and its end stops are not known.
  Reference measure_between_landmarks(const RigJoint& joint) {
    const Landmark& first = joint.landmarks.front();
    const Landmark& last = joint.landmarks.back();
    const double mark = jog("Jog until " + first.words + ".");
    return {mark, repeat_until_plausible(joint, [&] {
              return (jog("Jog until " + last.words + ".") - mark) * kDegreeRad /
                     (last.angle_rad - first.angle_rad);
            })};
  }

  /// Once the landmark is found, every move stays within the joint's end stops.
  Reference measure_at_landmark(const RigJoint& joint) {
    const Landmark& landmark = joint.landmarks.front();
    const JointTravel travel(joint, landmark.angle_rad);
    const double shorter_deg = travel.get_shorter_deg();
    int sign = 0;
    if (shorter_deg < kMinDirectionTestTravelDeg) {
      jog("Jog until the joint is near the middle of its travel.");
      sign = test_direction(joint, travel.get_longer_deg() / 4, get_min_scale());
    }
    const double mark = jog("Jog until " + landmark.words + ".");
    std::optional<double> scale = jogger_->get_servo().per_degree;
    if (kind() == ServoKind::kPulse) scale = ask_for_known_scale();
    if (!scale) {
      if (sign == 0 &&
          choose_scale_test_deg(shorter_deg) <
              std::min(kMinScaleTestDeg, choose_scale_test_deg(travel.get_longer_deg()))) {
        sign = test_direction(joint, shorter_deg, get_min_scale());
        move_to(mark);
      }
      scale = measure_scale(joint, travel, mark, sign);
      move_to(mark);
    }
    jogger_->set_range(travel.to_commands(mark, *scale, sign));
    if (sign == 0) sign = test_direction(joint, shorter_deg, *scale);
    jogger_->set_range(travel.to_commands(mark, *scale, sign));
    return {mark, sign * *scale};
  }

  /// The limit on the side of `sign`. It asks again if the limit would exclude the standing pose,
  /// or is not past `other_limit`.
  double find_limit(int sign, double gait_limit, double stand, std::optional<double> other_limit) {
    const auto [low, high] = jogger_->get_range();
    const double useful = sign > 0 ? std::ceil(gait_limit) + 1 : std::floor(gait_limit) - 1;
    for (;;) {
      const double limit = jog(fmt::format(
          "Jog with {} as far as it can safely go. A gait has no use for more than {:.0f}.",
          sign > 0 ? '+' : '-', std::clamp(useful, low, high)));
      if (sign * (limit - stand) < 0) {
        console_.say(fmt::format(
            "That cannot be right: the joint stands at {:g}, so this limit must be at {} that. If "
            "it cannot get there, type 'again'.",
            stand, sign > 0 ? "least" : "most"));
      } else if (other_limit && sign * (limit - *other_limit) < 1) {
        console_.say(fmt::format("That cannot be right: the other limit is {:g} too.", limit));
      } else {
        return limit;
      }
    }
  }

  JointCalibration calibrate(const RigJoint& joint) {
    select_servo(joint);
    const Landmark& landmark = joint.landmarks.front();
    const auto [mark, per_degree] = joint.landmarks.back().angle_rad != landmark.angle_rad
                                        ? measure_between_landmarks(joint)
                                        : measure_at_landmark(joint);
    const ServoReading& servo = jogger_->get_servo();
    JointCalibration found{joint.name,      jogger_->get_channel(), 0, rounded(per_degree, 1000),
                           1.0 * servo.low, 1.0 * servo.high};
    found.centre = rounded(mark - found.command_at(landmark.angle_rad), 10);
    const double stand = rounded(found.command_at(joint.stand_rad), 10);
    try {
      validate(found, kind(), {});
      require_within("its command when standing", stand, found.min, found.max);
    } catch (const InputError& error) {
      start_again(fmt::format("That cannot be right: {}", error.what()));
    }
    // Rounding must not put a standing pose that lies on an end stop outside the range.
    const auto [low, high] = jogger_->get_range();
    jogger_->set_range({std::min(low, std::floor(stand)), std::max(high, std::ceil(stand))});
    const auto [lowest, highest] =
        std::minmax({found.command_at(joint.low_rad), found.command_at(joint.high_rad)});
    found.max = find_limit(1, highest, stand, std::nullopt);
    move_to(mark);
    found.min = find_limit(-1, lowest, stand, found.max);
    return found;
  }

  const GuidePlan& plan_;
  const Console& console_;
  std::unique_ptr<ServoJogger> jogger_;  ///< null until the board is connected
};

}  // namespace

std::vector<JointCalibration> guide_calibration(const GuidePlan& plan, const Console& console) {
  return Guide(plan, console).run();
}

}  // namespace regait
