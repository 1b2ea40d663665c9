// Calls one task from C++ for scale.py, with the options of a JSON object, and prints its seconds.
#include <fmt/core.h>

#include <chrono>
#include <iostream>
#include <map>
#include <nlohmann/json.hpp>

#include "regait/tasks/calibrate.hpp"
#include "regait/tasks/export.hpp"
#include "regait/tasks/import.hpp"
#include "regait/tasks/learn_reflexes.hpp"
#include "regait/tasks/recover.hpp"
#include "regait/tasks/reproduce_biped.hpp"
#include "regait/tasks/reproduce_hexapod.hpp"

namespace regait {
namespace {

using Given = nlohmann::json;

std::string text_of(const Given& given, const char* key) { return given.value(key, ""); }

std::optional<int> count_of(const Given& given, const char* key) {
  return given.contains(key) ? std::optional(given[key].get<int>()) : std::nullopt;
}

OutputOptions output_of(const Given& given) { return {text_of(given, "out"), true}; }

LinkOptions link_of(const Given& given) { return {Driver::kMaestro, text_of(given, "port")}; }

void learn(const Given& given) {
  const LearnOptions options{.terrain = given.value("terrain", "slope"),
                             .from = text_of(given, "start_from"),
                             .trials = count_of(given, "trials"),
                             .runs = given.value("runs", 1),
                             .output = output_of(given),
                             .robot = {text_of(given, "env")},
                             .gait = text_of(given, "gait"),
                             .starts = count_of(given, "starts"),
                             .generations = count_of(given, "generations"),
                             .cache = usual_cache_folder()};
  if (is_biped(options)) {
    learn_biped(options);
  } else {
    learn_reflexes(options);
  }
}

void recover(const Given& given) {
  RecoverOptions options;
  options.robot.name_or_path = given["robot"];
  options.gait = text_of(given, "gait");
  options.trials = given["trials"];
  options.simulate.emplace({text_of(given, "simulate")});
  options.output = output_of(given);
  options.cache = usual_cache_folder();
  recover_gait(options);
}

void reproduce(const Given& given) {
  const ReproduceOptions options{.runs = given["runs"], .output = output_of(given)};
  if (given["paper"] == "biped") {
    reproduce_biped(options);
  } else {
    reproduce_hexapod(options);
  }
}

void call(const std::string& command, const Given& given) {
  const RobotChoice robot{text_of(given, "robot")};
  const std::string gait = text_of(given, "gait");
  const std::string out = text_of(given, "out");
  const double seconds = given.value("seconds", 5.0);
  const Console typist{.ask = [](std::string_view /*question*/) {
    std::string line;
    return std::getline(std::cin, line) ? std::optional(line) : std::nullopt;
  }};
  const std::map<std::string, std::function<void()>> tasks{
      {"gait",
       [&] {
         evolve_gait({.robot = robot,
                      .generations = count_of(given, "generations"),
                      .rollouts = count_of(given, "rollouts"),
                      .output = output_of(given)});
       }},
      {"score", [&] { score_gait({.gait = gait, .robot = robot}); }},
      {"import",
       [&] { import_robot({.file = text_of(given, "file"), .output = output_of(given)}); }},
      {"export",
       [&] { export_gait({gait, robot.name_or_path, text_of(given, "to"), out, true, seconds}); }},
      {"bridge", [&] { export_bridge({text_of(given, "board"), out, true}); }},
      {"calibrate",
       [&] { calibrate_robot({.robot = robot, .link = link_of(given), .console = typist}); }},
      {"play",
       [&] {
         play_gait({.gait = gait,
                    .robot = robot,
                    .link = link_of(given),
                    .seconds = seconds,
                    .confirmed = true});
       }},
      {"recover", [&] { recover(given); }},
      {"learn", [&] { learn(given); }},
      {"reproduce", [&] { reproduce(given); }}};
  tasks.at(command)();
}

}  // namespace
}  // namespace regait

int main(int /*argc*/, char** argv) {
  const auto began = std::chrono::steady_clock::now();
  regait::call(argv[1], nlohmann::json::parse(argv[2]));
  fmt::print("call_s {}\n",
             std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count());
}
