// Each command takes its keyword arguments as a dict, and returns what --json would print.
#include "caller.hpp"
#include "regait/core/descriptors.hpp"
#include "regait/core/text.hpp"
#include "regait/formats/robot_file.hpp"
#include "regait/tasks/result_files.hpp"
#include "regait/tasks/summary.hpp"

namespace regait::python {
namespace {

void take_robot(const Arguments& given, RobotChoice& robot) {
  given.take("robot", robot.name_or_path);
  given.take("damage", robot.damage);
  given.take("model", robot.model, parse_model);
}

void take_link(const Arguments& given, LinkOptions& link) {
  given.take("driver", link.driver, parse_driver);
  given.take("port", link.port);
  given.take("baud", link.baud);
  given.take("protocol", link.protocol);
}

void take_own(const Arguments& given, GaitOptions& options) {
  take_robot(given, options.robot);
  given.take("start_from", options.from);
  given.take("method", options.method, parse_gait_method);
  given.take("pace", options.pace, parse_pace);
  given.take("motion", options.motions, parse_motions);
  given.take("generations", options.generations);
  given.take("rollouts", options.rollouts);
}

void take_own(const Arguments& given, ScoreOptions& options) {
  take_robot(given, options.robot);
  given.take("gait", options.gait);
}

void take_own(const Arguments& given, ImportOptions& options) {
  given.take("file", options.file);
  given.take("servo", options.servo);
  given.take("forward", options.forward);
  given.take("up", options.up);
  given.take("xacro_folder", options.xacro_folder);
}

void take_own(const Arguments& given, ExportOptions& options) {
  given.take("gait", options.gait);
  given.take("robot", options.robot);
  given.take("damage", options.damage);
  given.take("to", options.to);
  given.take("seconds", options.seconds);
  given.take("motion", options.motion, parse_direction);
  given.take("servos", options.servos);
  given.take("frame_ms", options.frame_ms);
  given.take("max_frames", options.max_frames);
  given.take("out", options.out);
  given.take("force", options.overwrite);
}

void take_own(const Arguments& given, BridgeOptions& options) {
  given.take("board", options.board);
  given.take("out", options.out);
  given.take("force", options.overwrite);
}

void take_own(const Arguments& given, CalibrateOptions& options) {
  take_robot(given, options.robot);
  take_link(given, options.link);
  given.take("joints", options.joints);
}

void take_own(const Arguments& given, PlayOptions& options) {
  take_robot(given, options.robot);
  take_link(given, options.link);
  given.take("gait", options.gait);
  given.take("seconds", options.seconds);
  given.take("yes", options.confirmed);
  std::vector<std::string> motions;
  given.take("motion", motions);
  for (const std::string& name : motions) options.motions.push_back(parse_direction(name));
}

void take_own(const Arguments& given, RecoverOptions& options) {
  take_robot(given, options.robot);
  take_link(given, options.link);
  given.take("gait", options.gait);
  given.take("trials", options.trials);
  given.take("pace", options.pace, parse_pace);
  given.take("seconds", options.seconds);
  given.take("trial_command", options.trial_command);
  given.take("simulate", options.simulate);
  given.take("yes", options.confirmed);
  options.cache = usual_cache_folder();
}

void take_own(const Arguments& given, LearnOptions& options) {
  take_robot(given, options.robot);
  given.take("gait", options.gait);
  given.take("seconds", options.seconds);
  given.take("starts", options.starts);
  given.take("generations", options.generations);
  options.cache = usual_cache_folder();
  given.take("terrain", options.terrain);
  given.take("fault", options.faults);
  given.take("body", options.body);
  given.take("start_from", options.from);
  given.take("method", options.method, parse_learning_method);
  given.take("trials", options.trials);
  given.take("runs", options.runs);
}

void take_own(const Arguments& given, ReproduceOptions& options) {
  given.take("runs", options.runs);
}

std::string summary_json(std::string summary) { return summary; }

std::string learn_on_any(const LearnOptions& options) {
  return is_biped(options) ? summary_json(learn_biped(options))
                           : summary_json(learn_reflexes(options));
}

template <class Options, class Report>
void bind_command(nb::module_& module, const char* name, Report (*task)(const Options&)) {
  module.def(name, [task](const nb::dict& arguments) {
    reserve_standard_descriptors();
    const Arguments given(arguments);
    Caller caller(given);
    Options options;
    take_own(given, options);
    if constexpr (requires { options.seed; }) {
      given.take("seed", options.seed);
      given.take("threads", options.threads);
    }
    if constexpr (requires { options.output; }) {
      given.take("out", options.output.folder);
      given.take("force", options.output.overwrite);
    }
    if constexpr (requires { options.skip_checks; }) given.take("skip_checks", options.skip_checks);
    if constexpr (requires { options.on_progress; }) options.on_progress = caller.progress();
    if constexpr (requires { options.console; }) options.console = caller.console();
    if constexpr (requires { options.must_release; }) options.must_release = caller.must_release();
    return caller.run([&] { return summary_json(task(options)); });
  });
}

}  // namespace

void bind_commands(nb::module_& module) {
  bind_command(module, "gait", evolve_gait);
  bind_command(module, "score", score_gait);
  bind_command(module, "import_robot", import_robot);
  bind_command(module, "export", export_gait);
  bind_command(module, "bridge", export_bridge);
  bind_command(module, "calibrate", calibrate_robot);
  bind_command<PlayOptions, PlayReport>(module, "play", play_gait);
  bind_command(module, "recover", recover_gait);
  bind_command(module, "learn", learn_on_any);
  bind_command(module, "reproduce_hexapod", reproduce_hexapod);
  bind_command(module, "reproduce_biped", reproduce_biped);
  module.def("save_result_files", save_result_files, Unlocked());
  module.def("robot_text", built_in_text);
  module.def("index_of_name", index_of_name);
}

}  // namespace regait::python
