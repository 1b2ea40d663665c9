#include "tasks/trial_runners.hpp"

#include <fmt/format.h>
#include <sys/wait.h>

#include <algorithm>
#include <cstdio>
#include <ranges>

#include "physics/scene.hpp"
#include "regait/core/text.hpp"
#include "regait/formats/readings.hpp"
#include "tasks/command_line.hpp"

namespace regait {
namespace {

using Wish = TrialAnswer::Wish;

constexpr std::size_t kMostOutputBytes = std::size_t{1} << 20U;

// A length without a unit is taken as metres only if it could hardly be meant as centimetres.
constexpr double kMaxUnitlessForwardM = 1.99;
constexpr double kMaxUnitlessForwardFactor = 3;  // times the simulated distance
constexpr double kMaxUnitlessDriftM = 0.99;
constexpr double kMaxUnitlessExcessDriftM = 0.25;  // over the distance forward

/// Throws the TrialAnswer if `word` ends the trial without a reading.
void throw_if_keyword(const std::string& word) {
  if (word == "quit" || word == "q") throw TrialAnswer{.wish = Wish::kQuit};
  if (word == "undo") throw TrialAnswer{.wish = Wish::kUndo};
  if (word == "skip") throw TrialAnswer{TrialStatus::kSkipped};
}

/// Asks until the answer can be read. Throws the TrialAnswer if it is a word that ends the trial.
std::optional<double> ask_number(const Console& console, const char* question, bool required,
                                 const std::function<double(std::string_view)>& read) {
  for (;;) {
    const std::optional<std::string> line = console.ask(question);
    const std::string word = lower_case(trimmed(line.value_or("quit")));
    if (!required && (word.empty() || word == "skip")) return std::nullopt;
    throw_if_keyword(word);
    if (word == "fell") throw TrialAnswer{TrialStatus::kFell};
    try {
      return read(*line);
    } catch (const InputError& error) {
      console.say(fmt::format("  {}", error.what()));
    }
  }
}

/// Returns on Enter. Throws the TrialAnswer for a keyword.
void wait_for_start(const Console& console) {
  const char* question =
      "Put the robot on its mark, and press Enter to walk. (or: skip, undo, quit)";
  for (;;) {
    const std::string word = lower_case(trimmed(console.ask(question).value_or("quit")));
    if (word.empty()) return;
    throw_if_keyword(word);
    console.say(
        "  the robot has not walked this trial yet; press Enter alone to walk, or type undo to "
        "correct the last trial");
  }
}

/// Returns whether the robot walked the whole trial.
bool play_over_serial(const TrialRequest& request, const Robot& robot,
                      const RecoverOptions& options) {
  const PlayReport played = play_gait(request.gait, robot,
                                      {.gait = {},
                                       .robot = options.robot,
                                       .link = options.link,
                                       .seconds = options.seconds,
                                       .confirmed = true,
                                       .console = options.console,
                                       .on_progress = options.on_progress,
                                       .must_release = options.must_release,
                                       // It has just been simulated.
                                       .skip_checks = true});
  return !played.interrupted;
}

TrialAnswer ask_for_readings(const TrialRequest& request, const Console& console) {
  TrialAnswer answer{TrialStatus::kMeasured};
  Reading& reading = answer.reading;
  reading.forward_m = *ask_number(
      console, "How far forward did it go? (or: fell, skip, undo, quit)", true,
      [&](std::string_view text) {
        return parse_forward_m(
            text, request.max_m,
            std::max(kMaxUnitlessForwardM, kMaxUnitlessForwardFactor * request.expected_m));
      });
  const double max_unitless_drift_m =
      std::min(kMaxUnitlessDriftM, std::abs(reading.forward_m) + kMaxUnitlessExcessDriftM);
  try {
    reading.left_m = ask_number(console, "How far to the left or right? (Enter if not measured)",
                                false, [&](std::string_view text) {
                                  return parse_left_m(text, request.max_m, max_unitless_drift_m);
                                });
    reading.turn_deg =
        ask_number(console, "How many degrees did it turn, left or right? (Enter if not measured)",
                   false, parse_turn_deg);
  } catch (const TrialAnswer& other) {
    // Here, 'undo' takes back what has been typed of this trial.
    if (other.wish == Wish::kUndo) return ask_for_readings(request, console);
    if (other.status == TrialStatus::kFell) throw;
    answer.is_last = true;
  }
  return answer;
}

}  // namespace

TrialAnswer ask_at_prompt(const TrialRequest& request, const Robot& robot,
                          const RecoverOptions& options) {
  const Console& console = options.console;
  try {
    if (options.link.port.empty()) {
      CommandLine play(options.output, "play");
      play.word(request.gait_file)
          .option("--robot", options.robot.name_or_path)
          .option("--damage", options.robot.damage)
          .option("--seconds", fmt::format("{:g}", options.seconds));
      console.say(fmt::format(
          "Mark where the robot starts. Play all of {}, or run:\n  {}{} --driver DRIVER --port "
          "PORT",
          request.csv_file.string(), play.text(), options.skip_checks ? " --skip-checks" : ""));
    } else {
      if (!options.confirmed) wait_for_start(console);
      if (!play_over_serial(request, robot, options)) return {.wish = Wish::kQuit};
    }
    return ask_for_readings(request, console);
  } catch (const TrialAnswer& answer) {
    return answer;
  } catch (const RunError& error) {
    return {.complaint = error.what()};
  }
}

TrialAnswer run_command(const TrialRequest& request, const std::string& command,
                        const Console& console) {
  const std::string line = fmt::format(
      "{} {}", trimmed(command), shell_word(std::filesystem::absolute(request.csv_file).string()));
  // NOLINTNEXTLINE(bugprone-command-processor): the user's command is meant for a shell
  std::FILE* pipe = popen(line.c_str(), "r");
  if (pipe == nullptr) return {.complaint = "the trial command could not be started"};
  std::string output;
  while (std::feof(pipe) == 0 && (std::ferror(pipe) == 0 || errno == EINTR)) {
    std::clearerr(pipe);
    std::array<char, 4096> block{};
    output.append(block.data(), std::fread(block.data(), 1, block.size(), pipe));
    // The reading comes last, after any chatter.
    if (output.size() > 2 * kMostOutputBytes) output.erase(0, kMostOutputBytes);
  }
  const int status = pclose(pipe);
  if (status != 0) {
    return {.complaint = WIFEXITED(status) ? fmt::format("the trial command ended with status {}",
                                                         WEXITSTATUS(status))
                                           : "the trial command was killed"};
  }
  try {
    std::vector<std::string> unused_keys;
    const std::optional<Reading> reading = parse_trial_output(output, request.max_m, &unused_keys);
    if (!unused_keys.empty()) {
      console.say(fmt::format("  Only forward_m, left_m, turn_deg and fell are read, and not {}.",
                              fmt::join(unused_keys | std::views::transform(in_quotes), ", ")));
    }
    return {reading ? TrialStatus::kMeasured : TrialStatus::kFell, reading.value_or(Reading())};
  } catch (const InputError& error) {
    return {TrialStatus::kGarbled,
            {},
            fmt::format("the trial command gave no reading: {}", error.what())};
  }
}

HiddenRobot::HiddenRobot(const Robot& damaged, std::vector<Fault> faults, std::uint64_t seed)
    : simulator_(body_for(damaged), Fidelity::kFine), seed_(seed) {
  Random random(seed, Stream::kHiddenRobot);
  build_ = variations(1, random).front();
  const Body body = body_for(damaged);
  std::erase_if(faults, [&](const Fault& fault) { return !body.limbs[fault.leg].works(); });
  build_.faults = std::move(faults);
}

Outcome HiddenRobot::truth(const Motion& motion, double seconds) const {
  return simulator_.run(motion, build_, seconds);
}

TrialAnswer HiddenRobot::measure(const TrialRequest& request, double seconds) const {
  const Outcome outcome = truth(request.gait.frames->motions.front(), seconds);
  if (outcome.failed) return {TrialStatus::kFell};
  Random random(seed_, Stream::kHiddenRobot, request.number);
  Reading reading{outcome.forward_m * (1 + 0.05 * random.normal())};
  reading.left_m = outcome.left_m + 0.03 * random.normal();
  reading.turn_deg = outcome.turn_rad / kDegreeRad + 5 * random.normal();
  return {TrialStatus::kMeasured, reading};
}

}  // namespace regait
