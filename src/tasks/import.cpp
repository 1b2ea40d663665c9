#include "regait/tasks/import.hpp"

#include <fmt/core.h>

#include "import/previous_import.hpp"
#include "import/source_file.hpp"
#include "import/steps.hpp"
#include "physics/scene.hpp"
#include "physics/simulator.hpp"
#include "regait/core/text.hpp"
#include "regait/formats/files.hpp"
#include "regait/formats/robot_file.hpp"
#include "regait/gait/balance.hpp"
#include "tasks/command_line.hpp"

namespace regait {
namespace {

std::optional<Vec3> axis_named(const std::string& name, const char* what) {
  if (name.empty()) return std::nullopt;
  const int index = index_of_name(name.starts_with('+') ? name.substr(1) : name,
                                  {"x", "y", "z", "-x", "-y", "-z"}, what);
  return (index < 3 ? 1 : -1) * Vec3::Unit(index % 3);
}

std::string robot_name(const LinkTree& tree, const std::filesystem::path& file) {
  const std::string_view name = trimmed(tree.name);
  const bool usable = !name.empty() && name != "MuJoCo Model" && name.size() <= kMaxNameBytes &&
                      !has_control_characters(name);
  return usable ? std::string(name) : file.stem().string();
}

/// Holds the standing pose for a while in MuJoCo.
void require_stands(const Body& body) {
  const Outcome outcome =
      Simulator(body, Fidelity::kFine).run({.loop = {body.stand()}}, Variation(), 1.5);
  if (!outcome.failed && outcome.conduct.dragging < 0.5 && outcome.tilt_rad < 20 * kDegreeRad)
    return;
  throw InputError(
      fmt::format("at {:.2f} kg it sinks or tips over when it should stand; check its masses, or "
                  "give a stronger --servo",
                  body.mass().kg));
}

Body standing_body(LinkTree tree, const ImportOptions& options, const ServoSheet& servo,
                   Notes& notes) {
  const std::optional<Vec3> forward = axis_named(options.forward, "axis for --forward");
  const std::optional<Vec3> up = axis_named(options.up, "axis for --up");
  return naming(options.file.string(), [&] {
    repair_links(tree, notes);
    Body body = find_legs(tree, notes);
    body.name = robot_name(tree, options.file);
    orient(body, forward, up, notes);
    choose_motors(body, servo, notes);
    find_stance(body, tree.posed, notes);
    name_legs(body);
    find_overlaps(body);
    for (const auto& [one, other] : body.overlaps) {
      notes.repair("let links pass through each other that already touch when standing",
                   "mend their shapes in scene.xml", fmt::format("{} and {}", one, other));
    }
    require_stands(body);
    require_standing(measured(body));
    return body;
  });
}

std::vector<std::string> make_remarks(const ImportOptions& options, const Notes& notes) {
  std::vector<std::string> remarks{
      fmt::format("Imported from {}.", options.file.filename().string())};
  for (const auto& [title, list] :
       {std::pair("Repaired", notes.repairs), {"Guessed", notes.guesses}}) {
    for (const ImportNote& note : list)
      remarks.push_back(
          fmt::format("{}: {}. To override, {}.", title, note.what, note.override_by));
  }
  return remarks;
}

/// Into the first of backup-1, backup-2, ... that does not exist.
void save_backup(const PreviousImport& previous, OutputFolder& output, Notes& notes) {
  std::string name = "backup-1";
  std::error_code ignored;
  for (int number = 2; std::filesystem::exists(
           std::filesystem::symlink_status(output.get_directory() / name, ignored));
       ++number)
    name = fmt::format("backup-{}", number);
  output.save(name + "/robot.toml", previous.robot_text);
  if (!previous.scene_text.empty()) output.save(name + "/scene.xml", previous.scene_text);
  notes.repair(fmt::format("moved the earlier robot.toml and scene.xml to {}{}",
                           (output.get_directory() / name).string(),
                           previous.robot ? "" : ", and kept nothing from them: " + previous.error),
               "copy any other edits back from there");
}

}  // namespace

ImportReport import_robot(const ImportOptions& options) {
  const ServoSheet servo = options.servo.empty() ? ServoSheet() : servo_preset(options.servo);
  Notes notes;
  const LinkTree tree = read_source(options.file, options.xacro_folder, notes);
  if (!options.output.folder.empty())
    require_distinct(options.output.folder / "scene.xml", options.file);
  OutputFolder folder(options.output, robot_name(tree, options.file), {"robot.toml", "scene.xml"},
                      {.inputs = fmt::format("{}|{}|{}|{}", options.file.string(), options.servo,
                                             options.forward, options.up)});
  const std::optional<PreviousImport> previous = load_edited_import(folder.get_directory());
  const Body body = standing_body(tree, options, choose_servo(servo, previous, notes), notes);
  notes.repair(
      "gave it a free base, a floor and a position actuator for each leg joint, and merged fixed "
      "links",
      "edit scene.xml");

  ImportReport report{measured(body), body.mass().kg, body.standing_height_m(), {}, {}, {}};
  report.robot.scene = "scene.xml";
  const std::string scene = scene_text(body);
  const std::vector<std::string> remarks = make_remarks(options, notes);
  const std::string text = previous && previous->robot
                               ? carry_over(*previous->robot, report.robot, body, remarks, notes)
                               : add_checksum(robot_text(report.robot, remarks), scene);
  if (previous && (previous->robot_text != text || previous->scene_text != scene))
    save_backup(*previous, folder, notes);
  report.repairs = notes.repairs;
  report.guesses = notes.guesses;
  report.robot.scene = folder.save("scene.xml", scene);
  report.file = folder.save("robot.toml", text);
  folder.commit();
  report.next = {
      {"Next:",
       CommandLine(options.output, "gait").word(report.file).option("--motion", "all").text()}};
  return report;
}

}  // namespace regait
