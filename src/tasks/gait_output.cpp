#include "tasks/gait_output.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "regait/core/error.hpp"
#include "regait/formats/files.hpp"
#include "tasks/command_line.hpp"
#include "tasks/pages.hpp"

namespace regait {
namespace {

constexpr const char* kGaitFile = "gait.json";
constexpr const char* kPartialGaitFile = "gait.partial.json";

struct ExistingGait {
  std::string text;
  SavedGait gait;
};

std::optional<ExistingGait> read_existing_gait(const OutputFolder& output) {
  if (output.get_directory().empty()) return std::nullopt;
  try {
    std::string text = read_text_file(output.get_directory() / kGaitFile, kMaxGaitBytes);
    SavedGait gait = parse_gait(text, kGaitFile);
    return ExistingGait{std::move(text), std::move(gait)};
  } catch (const InputError&) {
    return std::nullopt;
  }
}

/// A cycle of activations is a forward motion.
bool has_motion(const SavedGait& gait, Direction direction) {
  return gait.frames ? std::ranges::contains(gait.frames->motions, direction, &Motion::direction)
                     : direction == Direction::kForward;
}

bool lacks_part_of(const SavedGait& gait, const SavedGait& other) {
  return (other.reflex_policy && !gait.reflex_policy) ||
         std::ranges::any_of(parse_motions("all"), [&](Direction direction) {
           return has_motion(other, direction) && !has_motion(gait, direction);
         });
}

std::string find_unused_backup_name(const std::filesystem::path& directory) {
  std::string name = "gait.previous.json";
  std::error_code ignored;
  for (int number = 2; std::filesystem::exists(directory / name, ignored); ++number)
    name = fmt::format("gait.previous-{}.json", number);
  return name;
}

/// A sentence, not a Command, since only the user knows the driver and the port.
std::string describe_hardware_step(const GaitOptions& options, const GaitReport& report) {
  const std::string& robot = options.robot.name_or_path;
  if (report.robot.built_in) {
    return fmt::format("To walk a real one, calibrate a copy from '{} > mine.toml'.",
                       CommandLine(options.output, "robot").word(robot).text());
  }
  const bool is_calibrated = !report.robot.calibrations.empty();
  CommandLine line(options.output, is_calibrated ? "play" : "calibrate");
  is_calibrated ? line.word(report.file).option("--robot", robot)
                : line.word(robot).option("--damage", options.robot.damage);
  return fmt::format("To walk the real robot, {}run: {}", is_calibrated ? "" : "first ",
                     line.option("--driver", "DRIVER").option("--port", "PORT").text());
}

std::vector<Command> suggest_next_steps(const GaitOptions& options, const GaitReport& report) {
  const std::string& robot = options.robot.name_or_path;
  const bool kinematic = report.physics.empty();
  std::vector<Command> next{
      {describe_hardware_step(options, report) + "\nNext, export it for your controller:",
       CommandLine(options.output, "export")
           .word(report.file)
           .option("--robot", robot)
           .option("--damage", options.robot.damage)
           .option("--to", kinematic ? "activations" : "csv")
           .option("--out",
                   report.file.parent_path() / (kinematic ? "activations.txt" : "gait.csv"))
           .text()}};
  if (report.robot.damage.empty()) {
    next.push_back({"Or adapt it to a damaged leg:", CommandLine(options.output, "gait")
                                                         .word(robot)
                                                         .option("--from", report.file)
                                                         .option("--damage", "0:throw=50%")
                                                         .text()});
  }
  return next;
}

}  // namespace

void stage_gait(const GaitOptions& options, OutputFolder& output, GaitReport& report) {
  const std::optional<ExistingGait> existing = read_existing_gait(output);
  const std::string text = gait_text(report.gait);
  if (existing && existing->gait.origin.finished && !report.gait.origin.finished) {
    report.file = output.save(kPartialGaitFile, text);
    report.previous_file = output.get_directory() / kGaitFile;
    return;
  }
  if (existing && lacks_part_of(report.gait, existing->gait))
    report.previous_file =
        output.save(find_unused_backup_name(output.get_directory()), existing->text);
  report.file = output.save(kGaitFile, text);
  if (existing && report.gait.origin.finished) output.remove(kPartialGaitFile);
  report.next = suggest_next_steps(options, report);
  report.page = save_page(gait_page(options, report), output);
}

}  // namespace regait
