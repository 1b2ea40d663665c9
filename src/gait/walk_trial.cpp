#include "regait/gait/walk_trial.hpp"

#include <cmath>

namespace regait {

std::vector<std::string> trial_status_names() {
  return {"measured", "fell", "garbled", "skipped", "failed"};
}

Timeline timeline_of(const Motion& motion, const Frame& stand, const Protocol& protocol) {
  if (!protocol.with_stop) return {motion, protocol.seconds, protocol.seconds};
  Motion whole{motion.direction, motion.start, {stand}};
  do {
    whole.start.append_range(motion.loop);
  } while (std::ssize(whole.start) < std::lround(protocol.seconds / kFrameS));
  whole.start.append_range(motion.stop);
  const double duration_s = static_cast<double>(whole.start.size()) * kFrameS;
  return {whole, duration_s, duration_s - static_cast<double>(motion.stop.size()) * kFrameS / 2};
}

}  // namespace regait
