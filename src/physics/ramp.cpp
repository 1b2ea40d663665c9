#include "physics/ramp.hpp"

#include <algorithm>

#include "body/kinematics.hpp"
#include "physics/frames.hpp"
#include "regait/core/error.hpp"

namespace regait {
namespace {

constexpr int kFramesATick = kTickMs / kFrameMs;

/// A leg that drifts reaches its end stop, and repeats from then on.
constexpr int kMostSettlingTicks = 300;

/// A slower drift is skipped, so that the start stays short.
constexpr std::size_t kMaxSettlingFrames = 2000 / kFrameMs;

/// The frames that precede the loop's first, with their amplitude about `pose` rising from zero.
std::vector<Frame> fade_into_loop(const Frame& pose, const std::vector<Frame>& loop) {
  std::vector<Frame> frames;
  frames.reserve(kMaxSettlingFrames);
  for (std::size_t index = 0; index < kMaxSettlingFrames; ++index) {
    frames.push_back(
        blend_frames(pose, loop[(index + kMaxSettlingFrames * (loop.size() - 1)) % loop.size()],
                     smooth_step((static_cast<double>(index) + 1) / kMaxSettlingFrames)));
  }
  return frames;
}

struct FootPlace {
  double back_mm = 0;  ///< from full forward
  double up_mm = 0;

  bool operator==(const FootPlace&) const = default;
};

FootPlace after_a_frame(FootPlace place, const Leg& leg, int index, Activation activation) {
  place.back_mm +=
      kFrameS * ((activation & back_bit(index)) != 0 ? leg.back_rate_mm_s : -leg.forward_rate_mm_s);
  place.up_mm +=
      kFrameS * ((activation & up_bit(index)) != 0 ? leg.up_rate_mm_s : -leg.down_rate_mm_s);
  return {std::clamp(place.back_mm, 0.0, leg.throw_mm),
          std::clamp(place.up_mm, 0.0, leg.up_height_mm - leg.down_height_mm)};
}

class Ramper {
 public:
  Ramper(const Robot& robot, const Body& body) : robot_(robot), body_(body), stand_(body.stand()) {
    for (std::size_t leg = 0; leg < body.limbs.size(); ++leg) {
      places_.push_back({robot.legs[leg].throw_mm / 2, 0});
      angles_.push_back(body.limbs[leg].stand());
      feet_m_.push_back(standing_foot(body.limbs[leg]));
    }
  }

  [[nodiscard]] const std::vector<FootPlace>& places() const { return places_; }

  void play(const std::vector<Activation>& ticks, std::vector<Frame>& frames) {
    for (std::size_t index = 0; index < ticks.size() * kFramesATick; ++index) {
      Frame& frame = frames.emplace_back(stand_);
      std::size_t first_joint = 0;
      for (int leg = 0; leg < std::ssize(places_); first_joint += body_.limbs[leg++].links.size()) {
        if (!body_.limbs[leg].works()) continue;
        const FootPlace place = places_[leg] =
            after_a_frame(places_[leg], robot_.legs[leg], leg, ticks[index / kFramesATick]);
        const Vec3 offset_mm(robot_.legs[leg].throw_mm / 2 - place.back_mm, 0, place.up_mm);
        reach_for(body_.limbs[leg], feet_m_[leg] + offset_mm / 1000, Vec3::UnitX(), 2,
                  angles_[leg]);
        put(angles_[leg], first_joint, frame);
      }
    }
  }

 private:
  const Robot& robot_;
  const Body& body_;
  Frame stand_;
  std::vector<FootPlace> places_;
  std::vector<Angles> angles_;
  std::vector<Vec3> feet_m_;
};

}  // namespace

Motion ramped(const ActivationCycle& cycle, const Robot& robot, const Body& body) {
  require_within("the number of activations in the gait's start or loop",
                 std::max(ticks_in(cycle.start), ticks_in(cycle.loop)), 0, kMaxRampedTicks);
  const std::vector<Activation> loop =
      cycle.loop.empty() ? std::vector<Activation>{0} : expanded(cycle.loop);
  Ramper ramper(robot, body);
  Motion motion{.start = {body.stand()}};
  ramper.play(expanded(cycle.start), motion.start);
  std::vector<Frame> settling;
  for (std::size_t ticks = 0;; ticks += loop.size()) {
    const std::vector<FootPlace> before = ramper.places();
    ramper.play(loop, motion.loop);
    if (ramper.places() == before || ticks > kMostSettlingTicks) break;
    std::ranges::move(motion.loop, std::back_inserter(settling));
    motion.loop.clear();
  }
  motion.start.append_range(settling.size() <= kMaxSettlingFrames
                                ? settling
                                : fade_into_loop(motion.start.back(), motion.loop));
  add_stop(body.stand(), static_cast<std::size_t>(1 / kFrameS), motion);
  limit_speed(body.joints(), 1, motion);
  return motion;
}

}  // namespace regait
