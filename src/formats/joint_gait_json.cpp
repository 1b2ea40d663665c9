#include "formats/joint_gait_json.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "regait_senses.h"

namespace regait {
namespace {

constexpr std::size_t kMaxJoints = 48;
constexpr std::size_t kMaxFrames = 50'000;
constexpr NumberLimit kAngleLimit{1000, "is absurdly large; angles are in radians"};

constexpr NumberLimit kWeightLimit{1e9, "is absurdly large"};

/// The first has no frames of its own: it is the forward loop.
ReflexLoops reflexes_in(const JsonField& field, const JointGait& gait) {
  ReflexLoops loops;
  const Motion forward = field.checked([&] { return motion_of(gait, Direction::kForward); });
  if (forward.loop.size() <= REGAIT_LEAD_FRAMES)
    field.refuse("need a longer forward loop; learn them again");
  for (const JsonField& item : field.items(2, 65)) {
    loops.push_back(
        {item["name"].text(),
         loops.empty() ? forward.loop
                       : item["frames"].rows(REGAIT_LEAD_FRAMES + 1, kMaxFrames, gait.joints.size(),
                                             kAngleLimit),
         item["usual_cues"].numbers(REGAIT_CUES, REGAIT_CUES, kWeightLimit),
         item["steady_weights"].numbers(REGAIT_WEIGHTS, REGAIT_WEIGHTS, kWeightLimit),
         item["changed_weights"].numbers(REGAIT_WEIGHTS, REGAIT_WEIGHTS, kWeightLimit)});
  }
  return loops;
}

}  // namespace

Json joint_gait_json(const JointGait& gait) {
  Json json{{"frame_ms", kFrameMs}, {"joints", gait.joints}, {"stand", gait.stand}};
  for (const Motion& motion : gait.motions) {
    json["motions"].push_back({{"direction", to_string(motion.direction)},
                               {"start", motion.start},
                               {"loop", motion.loop},
                               {"stop", motion.stop},
                               {"stride", motion.stride}});
  }
  for (const ReflexLoop& loop : gait.reflexes) {
    json["reflexes"].push_back({{"name", loop.name},
                                {"usual_cues", loop.usual_cues},
                                {"steady_weights", loop.steady_weights},
                                {"changed_weights", loop.changed_weights}});
    if (&loop != gait.reflexes.data()) json["reflexes"].back()["frames"] = loop.frames;
  }
  return json;
}

JointGait joint_gait_in(const JsonField& field) {
  if (field["frame_ms"].number() != kFrameMs)
    field["frame_ms"].refuse(fmt::format("must be {}", kFrameMs));
  JointGait gait;
  for (const JsonField& joint : field["joints"].items(1, kMaxJoints))
    gait.joints.push_back(joint.text());
  const std::size_t joints = gait.joints.size();
  gait.stand = field["stand"].numbers(joints, joints, kAngleLimit);
  for (const JsonField& item : field["motions"].items(1, 4)) {
    const Direction direction =
        item["direction"].checked([&] { return parse_direction(item["direction"].text()); });
    if (std::ranges::contains(gait.motions, direction, &Motion::direction))
      item["direction"].refuse("comes twice; keep one");
    gait.motions.push_back({direction, item["start"].rows(0, kMaxFrames, joints, kAngleLimit),
                            item["loop"].rows(1, kMaxFrames, joints, kAngleLimit),
                            item["stop"].rows(0, kMaxFrames, joints, kAngleLimit),
                            item.has("stride") ? item["stride"].numbers(0, 1000, kAngleLimit)
                                               : std::vector<double>()});
  }
  if (field.has("reflexes")) gait.reflexes = reflexes_in(field["reflexes"], gait);
  return gait;
}

}  // namespace regait
