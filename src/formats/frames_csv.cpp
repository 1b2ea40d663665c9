#include "regait/formats/frames_csv.hpp"

#include <fmt/format.h>

#include <cmath>

#include "formats/csv_table.hpp"

namespace regait {

std::vector<Frame> frames_over(const JointGait& gait, const Motion& motion, double seconds) {
  std::vector<Frame> frames{gait.stand};
  for (int index = 0; index < std::lround(seconds / kFrameS); ++index)
    frames.push_back(motion.at(index));
  return frames;
}

std::string frames_csv(const JointGait& gait, const Motion& motion, double seconds) {
  std::string csv = "time_s";
  for (const std::string& joint : gait.joints) csv.append(",").append(csv_cell(joint));
  int row = 0;
  for (const Frame& frame : frames_over(gait, motion, seconds))
    csv += fmt::format("\n{:.2f},{:.4f}", row++ * kFrameS, fmt::join(frame, ","));
  return csv + "\n";
}

}  // namespace regait
