#pragma once

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <cstdlib>

#include "launcher.hpp"
#include "print.hpp"
#include "regait/core/error.hpp"
#include "regait/core/text.hpp"
#include "terminal.hpp"

/// The options that commands share, and how their results are shown.
namespace regait::cli {

struct Display {
  bool json = false;
  bool quiet = false;
  std::span<char*> arguments = {};
  std::shared_ptr<Ranks> ranks = {};

  /// For a command that shares its work. Only the first rank shows anything.
  Ranks* join() {
    ranks = join_ranks(arguments);
    if (is_helper()) std::tie(json, quiet) = std::pair(false, true);
    return ranks.get();
  }

  [[nodiscard]] bool is_helper() const { return ranks && ranks->index() > 0; }
};

template <class Report>
void show(const Report& report, const Display& display) {
  if (display.json) {
    fmt::print("{}", summary_json(report));
  } else if (!display.quiet) {
    print(report);
  }
}

/// Runs a long task under a progress line, which is gone before the report is shown.
template <class Options, class Task>
void run_with_progress(Options options, Task task, Display& display) {
  options.ranks = display.join();
  const auto report = [&] {
    ProgressLine progress(display.quiet);
    options.on_progress = progress.callback();
    return task(options);
  }();
  show(report, display);
}

inline CLI::App* add_command(CLI::App& app, const char* name, const char* help, Display& display) {
  CLI::App* command = app.add_subcommand(name, help);
  command->add_flag("--json", display.json, "Print one JSON object")->group("Output");
  command->add_flag("--quiet", display.quiet, "Print only errors and JSON")->group("Output");
  return command;
}

/// An option whose value the library reads.
inline CLI::Option* add_parsed(CLI::App* command, const char* name, const char* values,
                               const char* help,
                               const std::function<void(const std::string&)>& read) {
  return command->add_option_function<std::string>(name, read, help)->type_name(values);
}

/// CLI11 would read 010 as octal, and -1 as a huge unsigned number.
template <class Whole, class Target>
void add_whole(CLI::App* command, const char* name, Target& target, const char* help) {
  add_parsed(command, name, "N", help, [name, &target](const std::string& text) {
    Whole value = 0;
    const char* end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, value);
    if (error != std::errc() || stop != end) {
      throw InputError(fmt::format("{} is {}; give a whole number from 0 to {}", name,
                                   in_quotes(text), std::numeric_limits<Whole>::max()));
    }
    target = value;
  });
}

template <class Options>
void add_seed_and_threads(CLI::App* command, Options& options) {
  add_whole<std::uint64_t>(command, "--seed", options.seed,
                           "The same seed gives the same result (default 0)");
  add_whole<int>(command, "--threads", options.threads, "Default: every core");
}

inline void add_output(CLI::App* command, OutputOptions& output,
                       const char* help = "Folder for the results (default: a new one in runs/)") {
  // ./dev sets this, so that advice can be pasted where regait is not installed.
  if (const char* launcher = std::getenv("REGAIT_COMMAND")) output.program = launcher;
  command->add_option("--out", output.folder, help)->type_name("DIR")->group("Output");
  command->add_flag("--force", output.overwrite, "Replace earlier results in that folder")
      ->group("Output");
}

template <class Options>
void add_run_options(CLI::App* command, Options& options) {
  add_seed_and_threads(command, options);
  add_output(command, options.output);
}

inline CLI::Option* add_robot(CLI::App* command, const char* name, std::string& robot) {
  return command->add_option(name, robot, "A robot file, or servobot, quadruped or octopod")
      ->type_name("ROBOT")
      ->required();
}

inline CLI::Option* add_gait_file(CLI::App* command, std::filesystem::path& gait) {
  return command->add_option("gait", gait, "A gait.json")->type_name("GAIT")->required();
}

inline void add_damage(CLI::App* command, std::vector<std::string>& damage) {
  command
      ->add_option("--damage", damage,
                   "LEG is a name or index. KIND is missing, limp, locked, or what is left:\n"
                   "throw=25%, weak=20%, short=60%. Repeat for several legs")
      ->type_name("LEG:KIND")
      ->allow_extra_args(false);
}

inline void add_damage_and_model(CLI::App* command, RobotChoice& robot) {
  add_damage(command, robot.damage);
  add_parsed(command, "--model", "kinematic|physics", "Default: physics for an imported robot",
             [&robot](const std::string& name) { robot.model = parse_model(name); });
}

/// The library checks the range, and so refuses what is not a number.
template <class Target>
void add_number(CLI::App* command, const char* name, const char* value, Target& target,
                const char* help) {
  add_parsed(command, name, value, help, [&target](const std::string& text) {
    target = parse_number(text).value_or(std::numeric_limits<double>::quiet_NaN());
  });
}

inline void add_skip_checks(CLI::App* command, bool& skip_checks) {
  command->add_flag("--skip-checks", skip_checks,
                    "Skip the simulation; limits, speeds and locked legs are still checked");
}

inline void add_link(CLI::App* command, LinkOptions& link, bool required) {
  CLI::Option* driver =
      add_parsed(command, "--driver", "NAME", "maestro, ssc32, feetech or dynamixel",
                 [&link](const std::string& name) { link.driver = parse_driver(name); });
  CLI::Option* port =
      command->add_option("--port", link.port, "The serial port, such as /dev/ttyUSB0")
          ->type_name("PORT");
  driver->required(required)->needs(port);
  port->required(required)->needs(driver);
  add_whole<int>(command, "--baud", link.baud, "Default: the robot file's, or the usual one");
  add_whole<int>(command, "--protocol", link.protocol, "Dynamixel's 1 or 2 (default: find out)");
}

}  // namespace regait::cli
