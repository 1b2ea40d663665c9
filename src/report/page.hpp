#pragma once

#include <optional>
#include <string>
#include <vector>

#include "regait/core/command.hpp"
#include "regait/gait/recording.hpp"
#include "regait/terrain/terrain.hpp"

/// What a report page says. All of its text is shown as text.
namespace regait::report {

enum class Mark {
  kLine,
  kDashes,
  kDots,
  kLimit,   ///< a level line at each y, across the plot
  kBars,    ///< one for each of the plot's rows, as long as its x
  kSpans,   ///< in row y, from x to high
  kPoints,  ///< dots with no line between them
};

struct Series {
  std::string name;
  Mark mark = Mark::kLine;
  std::vector<double> x = {};  ///< empty: i x the plot's x_step
  std::vector<double> y = {};
  std::vector<double> low = {};  ///< a band about y, or whiskers on a bar
  std::vector<double> high = {};
  bool damaged = false;  ///< drawn in the colour of damage
};

enum class Layout {
  kPlain,
  kLogX,
  kTime,  ///< x is the animation's clock
  kMap,   ///< equal scales, and a point for each frame of the animation
};

struct Plot {
  std::string data;  ///< the stem of its CSV file, which several plots may share
  std::string title;
  std::string x_label = {};
  std::string y_label;
  std::vector<Series> series = {};
  Layout layout = Layout::kPlain;
  double x_step = 0;
  std::vector<std::string> rows = {};  ///< names in place of numbers along y
  bool wide = false;
};

/// One robot in 3D.
struct Stage {
  std::string title;
  std::string caption;
  Recording recording;
  std::vector<int> damaged_legs = {};
  std::vector<TerrainPoint> floor = {};
  std::vector<bool> learner_acts = {};  ///< in each frame
};

struct Section {
  std::string heading;
  std::vector<std::string> text = {};
  std::vector<Stage> stages = {};  ///< side by side, on one clock
  std::vector<Plot> plots = {};
  std::vector<std::vector<std::string>> table = {};  ///< its first row is the header
  std::string tab = {};                              ///< shown only while this one is chosen
  bool folded = false;
};

struct Page {
  std::string title;
  std::string answer = {};
  std::vector<std::string> warnings = {};
  std::vector<Command> next = {};
  std::vector<Section> sections = {};
  std::string origin = {};  ///< the version and seed
  std::string command = {};
};

/// One file that needs no other. `data_folder` is named under each plot.
std::string html_of(const Page& page, const std::string& data_folder);

/// A name and its text, for each CSV file of the page's plots.
std::vector<std::pair<std::string, std::string>> csv_files_of(const Page& page);

}  // namespace regait::report
