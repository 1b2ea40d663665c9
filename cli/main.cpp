#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "options.hpp"
#include "regait/core/descriptors.hpp"
#include "regait/core/version.hpp"

namespace regait::cli {
namespace {

constexpr int kFailed = 1;
constexpr int kBadInput = 2;

void add_gait(CLI::App& app, Display& display) {
  auto options = std::make_shared<GaitOptions>();
  CLI::App* command = add_command(app, "gait", "Evolve a gait for a robot", display);
  add_robot(command, "robot", options->robot.name_or_path);
  add_damage_and_model(command, options->robot);
  command->add_option("--from", options->from, "Carry on from an earlier gait")->type_name("GAIT");
  add_parsed(command, "--method", "best|paper", "The default search, or Parker and Cyliax's",
             [options](const std::string& name) { options->method = parse_gait_method(name); });
  add_parsed(command, "--pace", "safe|fast",
             "safe also holds up on looser, slower servos (default, except for --method paper)",
             [options](const std::string& name) { options->pace = parse_pace(name); });
  add_parsed(command, "--motion", "WAY",
             "forward (default), or in physics backward, left, right or all",
             [options](const std::string& name) { options->motions = parse_motions(name); });
  add_whole<int>(command, "--rollouts", options->rollouts,
                 "Run at most this many simulations in physics");
  add_whole<int>(command, "--generations", options->generations, "How long to search");
  add_run_options(command, *options);
  command->callback([options, &display] { run_with_progress(*options, evolve_gait, display); });
}

void add_score(CLI::App& app, Display& display) {
  auto options = std::make_shared<ScoreOptions>();
  CLI::App* command = add_command(app, "score", "Say how fast a gait walks on a robot", display);
  add_gait_file(command, options->gait);
  add_robot(command, "--robot", options->robot.name_or_path);
  add_damage_and_model(command, options->robot);
  add_seed_and_threads(command, *options);
  add_output(command, options->output, "Also save report.html in this folder");
  command->callback([options, &display] { show(score_gait(*options), display); });
}

void add_sketch_out(CLI::App* command, std::filesystem::path& out, bool& overwrite) {
  command->add_option("--out", out, "The file to write, or a sketch's folder")
      ->type_name("PATH")
      ->required();
  command->add_flag("--force", overwrite, "Replace that file if it exists");
}

void add_export(CLI::App& app, Display& display) {
  auto options = std::make_shared<ExportOptions>();
  CLI::App* command =
      add_command(app, "export", "Write a gait or a policy for a robot's controller", display);
  add_gait_file(command, options->gait)->description("A gait.json, or a policy.json");
  add_robot(command, "--robot", options->robot)->required(false);
  add_damage(command, options->damage);
  command
      ->add_option("--to", options->to, fmt::format("{}", fmt::join(export_format_names(), ", ")))
      ->type_name("FORMAT")
      ->required();
  add_number(command, "--seconds", "S", options->seconds, "How long csv and ros2 walk (default 5)");
  add_parsed(command, "--motion", "WAY",
             "forward, backward, left or right (default: all in firmware, else the first)",
             [options](const std::string& name) { options->motion = parse_direction(name); });
  command
      ->add_option("--servos", options->servos,
                   "For c: pulse, feetech, dynamixel1 or dynamixel2 (default: as calibrated)")
      ->type_name("KIND");
  add_number(command, "--frame-ms", "MS", options->frame_ms,
             "For opencat: how long the robot holds a frame (default 20, or 11 on an ESP32)");
  add_whole<int>(command, "--max-frames", options->max_frames,
                 "For opencat: 55 on a NyBoard (default), 127 on an ESP32");
  add_skip_checks(command, options->skip_checks);
  add_sketch_out(command, options->out, options->overwrite);
  command->callback([options, &display] { show(export_gait(*options), display); });
}

void add_bridge(CLI::App& app, Display& display) {
  auto options = std::make_shared<BridgeOptions>();
  CLI::App* command = add_command(
      app, "bridge", "Write a sketch that lets calibrate and play use an Arduino", display);
  command->add_option("board", options->board, "Servos on its own pins, or on PCA9685 boards")
      ->type_name("arduino|arduino-pca9685")
      ->required();
  add_sketch_out(command, options->out, options->overwrite);
  command->callback([options, &display] { show(export_bridge(*options), display); });
}

void add_calibrate(CLI::App& app, Display& display) {
  auto options = std::make_shared<CalibrateOptions>();
  CLI::App* command =
      add_command(app, "calibrate", "Find each servo's channel, centre, scale and limits", display);
  command->add_option("robot", options->robot.name_or_path, "A robot file, which gains the results")
      ->type_name("ROBOT")
      ->required();
  add_link(command, options->link, true);
  add_damage(command, options->robot.damage);
  command
      ->add_option("--joint", options->joints, "Do this one again (default: each that is not done)")
      ->type_name("NAME")
      ->allow_extra_args(false);
  command->callback([options, &display] {
    options->console = open_console(false, true);
    show(calibrate_robot(*options), display);
  });
}

void add_play(CLI::App& app, Display& display) {
  auto options = std::make_shared<PlayOptions>();
  CLI::App* command = add_command(app, "play", "Walk a real robot over a serial port", display);
  add_gait_file(command, options->gait);
  add_robot(command, "--robot", options->robot.name_or_path);
  add_link(command, options->link, true);
  add_damage(command, options->robot.damage);
  add_number(command, "--seconds", "S", options->seconds, "How long each motion walks (default 5)");
  command
      ->add_option_function<std::vector<std::string>>(
          "--motion",
          [options](const std::vector<std::string>& names) {
            std::ranges::transform(names, std::back_inserter(options->motions), parse_direction);
          },
          "One, or several in turn, as in forward,left (default: the first)")
      ->type_name("WAY")
      ->delimiter(',')
      ->allow_extra_args(false);
  command->add_flag("--yes", options->confirmed, "Move without asking first");
  add_skip_checks(command, options->skip_checks);
  command->callback([options, &display] {
    options->console = open_console(display.quiet && options->confirmed, true);
    options->on_progress = [](const Progress& /*progress*/) { return !stop_was_requested(); };
    options->must_release = stop_was_repeated;
    show(play_gait(*options), display);
  });
}

void add_recover(CLI::App& app, Display& display) {
  auto options = std::make_shared<RecoverOptions>();
  CLI::App* command = add_command(
      app, "recover", "Find what is wrong from a few real walks, and a gait that goes straight",
      display);
  add_robot(command, "robot", options->robot.name_or_path);
  command->add_option("--gait", options->gait, "The gait that it walks with now")
      ->type_name("GAIT")
      ->required();
  add_whole<int>(command, "--trials", options->trials,
                 "Walks in all, with any that are resumed (default 5)");
  add_parsed(command, "--pace", "safe|fast", "As for gait (default safe)",
             [options](const std::string& name) { options->pace = parse_pace(name); });
  add_number(command, "--seconds", "S", options->seconds, "How long each trial walks (default 5)");
  add_damage(command, options->robot.damage);
  command
      ->add_option("--trial-command", options->trial_command,
                   "Plays the CSV file that it is given, and prints {\"forward_m\": 1.2}")
      ->type_name("CMD");
  command
      ->add_option_function<std::vector<std::string>>(
          "--simulate",
          [options](std::vector<std::string> damage) {
            std::erase_if(damage, [](const std::string& each) { return folded(each) == "none"; });
            options->simulate = damage;
          },
          "Demonstrate on a hidden robot with this damage, or none")
      ->type_name("LEG:KIND");
  add_link(command, options->link, false);
  command->add_flag("--yes", options->confirmed, "With --port: walk without asking first");
  add_skip_checks(command, options->skip_checks);
  add_seed_and_threads(command, *options);
  add_output(command, options->output,
             "Folder for the trials and results; an earlier run in it is resumed");
  command->callback([options, &display] {
    options->ranks = display.join();
    const bool asks = options->trial_command.empty() && !options->simulate && !display.is_helper();
    options->console = open_console(display.quiet && !asks, !options->link.port.empty());
    options->cache = usual_cache_folder();
    options->on_progress = [](const Progress& /*progress*/) { return !stop_was_requested(); };
    options->must_release = stop_was_repeated;
    show(recover_gait(*options), display);
  });
}

void add_import(CLI::App& app, Display& display) {
  auto options = std::make_shared<ImportOptions>();
  CLI::App* command =
      add_command(app, "import", "Make a robot from a URDF, xacro or MJCF file", display);
  command->add_option("file", options->file, "The robot's description")
      ->type_name("FILE")
      ->required();
  command
      ->add_option("--servo", options->servo,
                   fmt::format("{}", fmt::join(servo_preset_names(), ", ")))
      ->type_name("NAME");
  command
      ->add_option("--forward", options->forward,
                   "x, -x, y, -y, z or -z in the file (default: guess)")
      ->type_name("AXIS");
  command->add_option("--up", options->up, "The same, for up")->type_name("AXIS");
  add_output(command, options->output);
  command->callback([options, &display] { show(import_robot(*options), display); });
}

void add_learn(CLI::App& app, Display& display) {
  auto options = std::make_shared<LearnOptions>();
  CLI::App* command =
      add_command(app, "learn", "Learn where to take over from a known controller", display);
  add_robot(command, "robot", options->robot.name_or_path)
      ->description("biped, with its linear controller, or a robot with --gait");
  command->add_option("--gait", options->gait, "The gait that is to gain reflexes")
      ->type_name("GAIT");
  add_damage(command, options->robot.damage);
  add_number(command, "--seconds", "S", options->seconds,
             "With --gait: the time allowed for the route");
  add_whole<int>(command, "--starts", options->starts,
                 "With --gait: fresh starts to judge on (default 40)");
  add_whole<int>(command, "--generations", options->generations,
                 "With --gait: how long to search for each alternative (default 40)");
  command
      ->add_option("--terrain", options->terrain,
                   "flat, slope (default), slope=20cm, ramp=5deg, step=20mm, rough=10mm,\nor a CSV "
                   "file with columns x_m,height_m")
      ->type_name("T");
  command
      ->add_option("--fault", options->faults,
                   "offset=0.04 (radians on the free leg's target) or push=6 (newtons)")
      ->type_name("F")
      ->allow_extra_args(false);
  command->add_option("--body", options->body, "Parameters, as 'regait robot biped' prints them")
      ->type_name("FILE");
  CLI::Option* method = add_parsed(
      command, "--method", "NAME", "best (default), or the paper's sarsa, hme, hybrid or two-step",
      [options](const std::string& name) { options->method = parse_learning_method(name); });
  add_whole<int>(command, "--trials", options->trials, "Run this many (default: until solved)");
  add_whole<int>(command, "--runs", options->runs, "Independent runs (default 1)");
  add_run_options(command, *options);
  command
      ->add_option("--from", options->from, "Resume from a learner.json, with its method and seed")
      ->type_name("PATH")
      ->excludes(method)
      ->excludes("--seed");
  command->callback([options, &display] {
    options->cache = usual_cache_folder();
    if (is_biped(*options)) {
      run_with_progress(*options, learn_biped, display);
    } else {
      run_with_progress(*options, learn_reflexes, display);
    }
  });
}

void add_reproduce(CLI::App& app, Display& display) {
  auto options = std::make_shared<ReproduceOptions>();
  CLI::App* command = add_command(app, "reproduce", "Run a paper's experiments again", display);
  const CLI::Option* paper = command->add_option("paper", "Parker and Cyliax's, or Yamada et al.'s")
                                 ->type_name("hexapod|biped")
                                 ->required();
  add_whole<int>(command, "--runs", options->runs, "Independent runs (default 50)");
  add_run_options(command, *options);
  command->callback([options, paper, &display] {
    if (index_of_name(paper->as<std::string>(), {"hexapod", "biped"}, "paper") == 0) {
      run_with_progress(*options, reproduce_hexapod, display);
    } else {
      run_with_progress(*options, reproduce_biped, display);
    }
  });
}

void add_robot_file(CLI::App& app) {
  CLI::App* command =
      app.add_subcommand("robot", "Print a built-in robot's file, to copy and edit");
  add_parsed(command, "name", "NAME", "servobot, quadruped, octopod or biped",
             [](const std::string& name) { fmt::print("{}", built_in_text(name)); })
      ->required();
}

/// CLI11 names what it did not expect; this adds the nearest command or option.
std::string complaint_about(const CLI::App& app, const CLI::ParseError& error) {
  const bool has_command = !app.get_subcommands().empty();
  const CLI::App& command = has_command ? *app.get_subcommands().front() : app;
  std::vector<std::string> names;
  if (has_command) {
    for (const CLI::Option* option : command.get_options()) {
      if (option->nonpositional()) names.push_back(option->get_name());
    }
  } else {
    for (const CLI::App* each : app.get_subcommands({})) names.push_back(each->get_name());
  }
  for (const std::string& extra : command.remaining()) {
    if (has_command && !extra.starts_with('-')) continue;
    return fmt::format("unknown {} {}; {}", has_command ? "option" : "command", in_quotes(extra),
                       suggestion(extra.substr(0, extra.find('=')), names));
  }
  return fmt::format("{}; see 'regait {}--help'", error.what(),
                     has_command ? command.get_name() + " " : "");
}

void parse_and_run(int argc, char** argv, Display& display) {
  CLI::App app("Makes a legged robot walk, and keeps it walking when a leg fails.", "regait");
  app.set_version_flag("--version", "regait " + std::string(version()));
  app.require_subcommand(1);
  app.footer("Start with: regait gait servobot");

  add_gait(app, display);
  add_score(app, display);
  add_import(app, display);
  add_calibrate(app, display);
  add_export(app, display);
  add_play(app, display);
  add_bridge(app, display);
  add_recover(app, display);
  add_learn(app, display);
  add_reproduce(app, display);
  add_robot_file(app);
  try {
    if (argc == 1) throw CLI::CallForHelp();
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
  } catch (const CLI::ParseError& error) {
    throw InputError(complaint_about(app, error));
  }
}

/// A report is printed after its work is saved, so a reader that left early, as `head` does, is no
/// failure.
void run_and_flush(int argc, char** argv, Display& display) {
  try {
    parse_and_run(argc, argv, display);
  } catch (const std::system_error& error) {
    if (error.code() != std::errc::broken_pipe || std::ferror(stdout) == 0) throw;
  }
  if (std::fflush(stdout) != 0 && errno != EPIPE) throw RunError("the output could not be written");
}

int fail(int status, const char* message, const Display& display) {
  if (display.ranks) display.ranks->leave(message);
  // The first rank speaks for all, and gives the exit status.
  if (display.is_helper()) return 0;
  std::fprintf(stderr, "regait: %s\n", message);
  // Looked for here, because the command line may be what could not be parsed.
  if (std::ranges::contains(display.arguments, std::string_view("--json")))
    std::fputs(error_json(message).c_str(), stdout);
  return status;
}

}  // namespace
}  // namespace regait::cli

int main(int argc, char** argv) {
  using namespace regait;
  cli::survive_write_errors();
  cli::Display display{.arguments = std::span(argv, argc)};
  try {
    reserve_standard_descriptors();
    cli::run_and_flush(argc, argv, display);
    return 0;
  } catch (const InputError& error) {
    return cli::fail(cli::kBadInput, error.what(), display);
  } catch (const std::bad_alloc&) {
    return cli::fail(cli::kFailed,
                     "there is not enough memory; try fewer --threads, or a smaller input",
                     display);
  } catch (const std::exception& error) {
    return cli::fail(cli::kFailed, error.what(), display);
  }
}
