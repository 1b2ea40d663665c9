#include "report/walk.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "regait/gait/damage.hpp"

namespace regait::report {
namespace {

/// A robot's legs, as a page names them.
struct Legs {
  std::vector<std::string> names;
  std::vector<int> damaged;

  [[nodiscard]] bool is_damaged(int leg) const { return std::ranges::contains(damaged, leg); }
  [[nodiscard]] std::string label(int leg) const {
    return names[leg] + (is_damaged(leg) ? " ✕" : "");
  }
};

Plot footfall_plot(const std::string& name, const Legs& legs, const Walk& walk) {
  const Recording& recording = walk.recording;
  Plot plot{name + "-footfalls",
            fmt::format("Feet on the floor: {}", walk.title),
            "time (s)",
            "leg",
            {{"on the floor", Mark::kSpans}},
            Layout::kTime};
  if (!legs.damaged.empty())
    plot.series.push_back({.name = "✕ damaged", .mark = Mark::kSpans, .damaged = true});
  for (int leg = 0; leg < std::ssize(legs.names); ++leg) {
    plot.rows.push_back(legs.label(leg));
    Series& spans = plot.series[legs.is_damaged(leg) ? 1 : 0];
    bool was_down = false;
    // Frame i tells of the time since frame i - 1.
    for (int frame = 1; frame < std::ssize(recording.feet_down); ++frame) {
      const bool down = (recording.feet_down[frame] >> leg & 1U) != 0;
      if (down && !was_down) {
        spans.x.push_back((frame - 1) * recording.frame_s);
        spans.y.push_back(leg);
        spans.high.emplace_back();
      }
      if (down) spans.high.back() = frame * recording.frame_s;
      was_down = down;
    }
  }
  return plot;
}

Plot path_plot(const std::string& name, const std::vector<Walk>& walks) {
  Plot plot{name + "-path", "The path from above",          "forward (m)", "left (m)", {},
            Layout::kMap,   walks.front().recording.frame_s};
  for (const Walk& walk : walks) {
    Series series{walk.title, &walk == &walks.back() ? Mark::kLine : Mark::kDashes};
    for (const Placement& trunk : walk.recording.trunk) {
      series.x.push_back(trunk.position_m[0]);
      series.y.push_back(trunk.position_m[1]);
    }
    plot.series.insert(plot.series.begin(), series);
  }
  return plot;
}

std::vector<double> percents(std::vector<double> shares) {
  for (double& share : shares) share *= 100;
  return shares;
}

Section leg_section(const std::string& name, const Legs& legs, const Recording& recording,
                    int leg) {
  Section section{.heading = fmt::format("Joints of {}", legs.label(leg)), .folded = true};
  const char* quantity = recording.joint_unit == "mm" ? "position" : "angle";
  for (const JointTrace& joint : recording.joints) {
    if (joint.leg != leg || joint.positions.empty()) continue;
    const std::string title = fmt::format("{}: {}", legs.names[leg], joint.name);
    Plot plot{name + "-joints",
              title,
              "time (s)",
              fmt::format("{} ({})", quantity, recording.joint_unit),
              {{.name = quantity, .y = joint.positions}},
              Layout::kTime,
              recording.frame_s};
    if (!joint.targets.empty())
      plot.series.push_back({.name = "command", .mark = Mark::kDashes, .y = joint.targets});
    plot.series.push_back({.name = "limits", .mark = Mark::kLimit, .y = {joint.low, joint.high}});
    section.plots.push_back(plot);
    if (joint.loads.empty()) continue;
    section.plots.push_back({name + "-loads",
                             title,
                             "time (s)",
                             "load (% of stall torque)",
                             {{.name = "load", .y = percents(joint.loads)},
                              {.name = "stall", .mark = Mark::kLimit, .y = {100}}},
                             Layout::kTime,
                             recording.frame_s});
  }
  return section;
}

}  // namespace

std::vector<Section> walk_sections(const std::string& name, const Robot& robot,
                                   const std::vector<Walk>& walks, std::vector<int> damaged) {
  Legs legs{leg_names(robot), std::move(damaged)};
  for (const std::string& text : robot.damage)
    legs.damaged.push_back(parse_damage(text, robot).leg);
  Section walking{"The walk"};
  if (!legs.damaged.empty())
    walking.text = {"Damaged legs are orange, and faint if they are gone."};
  for (const Walk& walk : walks) {
    walking.stages.push_back({walk.title, walk.caption, walk.recording, legs.damaged});
    walking.plots.push_back(footfall_plot(name, legs, walk));
    walking.plots.back().wide = walks.size() == 1;
  }
  walking.plots.push_back(path_plot(name, walks));
  walking.plots.back().wide = true;
  std::vector<Section> sections{walking};
  for (int leg = 0; leg < std::ssize(legs.names); ++leg) {
    Section section = leg_section(name, legs, walks.back().recording, leg);
    if (!section.plots.empty()) sections.push_back(std::move(section));
  }
  return sections;
}

}  // namespace regait::report
