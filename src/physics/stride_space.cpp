#include "physics/stride_space.hpp"

#include <algorithm>

#include "body/kinematics.hpp"

namespace regait {
namespace {

/// A wave runs forward along each side, `lag` of a cycle from leg to leg; the sides are half a
/// cycle apart. A lag of one half is the tripod or the trot.
std::vector<LegTiming> wave(const Body& body, double lag, double duty) {
  std::vector<LegTiming> timings;
  for (const Limb& limb : body.limbs) {
    const Vec3 foot_m = standing_foot(limb);
    const auto behind = std::ranges::count_if(body.limbs, [&](const Limb& other) {
      const Vec3 other_m = standing_foot(other);
      return (other_m.y() < 0) == (foot_m.y() < 0) && other_m.x() < foot_m.x();
    });
    timings.push_back({lag * static_cast<double>(behind) + (foot_m.y() < 0 ? 0 : 0.5), duty});
  }
  return timings;
}

/// Alternate legs around the ring of those that work.
std::vector<LegTiming> ring(const Body& body, int groups) {
  const auto bearing = [](const Limb& limb) {
    return std::atan2(standing_foot(limb).y(), standing_foot(limb).x());
  };
  std::vector<LegTiming> timings;
  for (const Limb& limb : body.limbs) {
    const auto place = std::ranges::count_if(body.limbs, [&](const Limb& other) {
      return other.works() && bearing(other) < bearing(limb);
    });
    timings.push_back({static_cast<double>(place % groups) / groups, 1 - 1.0 / groups});
  }
  return timings;
}

}  // namespace

std::vector<std::size_t> twins_of(const Body& body) {
  std::vector<std::size_t> twins;
  for (const Limb& limb : body.limbs) {
    const Vec3 image_m = standing_foot(limb).cwiseProduct(Vec3(1, -1, 1));
    const auto twin = std::ranges::find_if(body.limbs, [&](const Limb& other) {
      return (standing_foot(other) - image_m).norm() < 0.08 * body.leg_length_m();
    });
    if (limb.impaired || twin == body.limbs.end()) return {};
    twins.push_back(twin - body.limbs.begin());
  }
  return twins;
}

Stride mirrored(const Stride& stride, const std::vector<std::size_t>& twins) {
  Stride image = stride;
  for (const WholeNumber number : {kSwaySine, kSwayCosine, kSteer, kStartSteer})
    image[number] = -stride[number];
  for (std::size_t leg = 0; leg < twins.size(); ++leg) {
    for (int number = 0; number < kLegNumbers; ++number)
      image[leg_number(twins[leg], number)] = stride[leg_number(leg, number)];
  }
  return image;
}

Stride tucked(Stride stride, LegSet legs) {
  for (int leg = 0; leg_number(leg, 0) < stride.size(); ++leg) {
    if (!contains(legs, leg)) continue;
    stride[leg_number(leg, kLegUp)] = 30;
    stride[leg_number(leg, kLegStroke)] = -15;
    stride[leg_number(leg, kLegLift)] = -10;
  }
  return stride;
}

std::vector<Stride> make_gentler_strides(const Stride& stride) {
  std::vector<Stride> strides;
  for (const auto& [stroke, duty, height] :
       {std::array{0.0, 0.0, 0.0}, {-1, 2, 0}, {-2, 1, 2}, {-3, 3, 0}}) {
    for (const auto& [rate, lift] :
         {std::array{0.0, 0.0}, {0, 1}, {-2, 0.5}, {-2, 2}, {-5, 1}, {-5, 3}}) {
      Stride& gentler = strides.emplace_back(stride);
      gentler[kRate] = std::min(stride[kRate], kMaxCadenceRate) + rate;
      gentler[kStroke] += stroke;
      gentler[kDuty] += duty;
      gentler[kHeight] += height;
      gentler[kLift] += lift;
    }
  }
  return strides;
}

std::vector<Stride> probe_strides(const Body& body) {
  std::vector<Stride> probes;
  for (const std::vector<LegTiming>& pattern :
       {wave(body, 0.5, 0.5), wave(body, 1.0 / 3, 0.62), wave(body, -1.0 / 3, 0.62),
        wave(body, 0.25, 0.72), ring(body, 3)}) {
    for (const auto& [rate, stroke, lift, height] :
         {std::array{-3.0, 1.0, 1.0, 0.0}, {-2, 2.5, -1, -2}}) {
      Stride& probe = probes.emplace_back(timed_stride(pattern));
      probe[kRate] = rate;
      probe[kStroke] = stroke;
      probe[kLift] = lift;
      probe[kHeight] = height;
    }
  }
  return probes;
}

std::vector<Stride> seed_strides(const Body& body, std::span<const ActivationCycle> cycles) {
  std::vector<std::vector<LegTiming>> patterns{wave(body, 0.5, 0.5)};
  for (const ActivationCycle& cycle : cycles)
    patterns.push_back(timings_of(cycle, body.limbs.size()));
  patterns.insert(patterns.end(), {wave(body, 1.0 / 3, 0.62), wave(body, 0.25, 0.72), ring(body, 2),
                                   ring(body, 3)});
  std::vector<Stride> seeds;
  // The likeliest come first, for a small budget.
  for (const auto& [rate, stroke, lift] :
       {std::array{1.0, 0.0, 0.0}, {1, -3, -2}, {1, 2, 0}, {-3, 0, 0}, {-3, -3, -1}, {-9, -1, 0}}) {
    for (const std::vector<LegTiming>& pattern : patterns) {
      Stride& seed = seeds.emplace_back(timed_stride(pattern));
      seed[kRate] = rate;
      seed[kStroke] = stroke;
      seed[kLift] = lift;
    }
  }
  // Low and wide, with a firm push: the way that sprawled legs go fast.
  for (const double stroke : {1.5, 3.0}) {
    Stride seed = timed_stride(patterns.front());
    for (const auto& [number, value] : {std::pair(kRate, 1.5),
                                        {kStroke, stroke},
                                        {kHeight, -3.0},
                                        {kSpread, 3.0},
                                        {kLead, -1.5},
                                        {kPress, 3.0},
                                        {kStartTime, -2.0}})
      seed[number] = value;
    seeds.insert(seeds.begin() + 1, seed);
  }
  return seeds;
}

StrideSpace::StrideSpace(const Body& body, Stride origin) : origin_(std::move(origin)) {
  for (std::size_t number = 0; number < kWholeNumbers; ++number) moves_.push_back({number});
  const std::vector<std::size_t> twins = twins_of(body);
  std::vector<std::size_t> leaders;
  leaders.reserve(body.limbs.size());
  for (std::size_t leg = 0; leg < body.limbs.size(); ++leg)
    leaders.push_back(twins.empty() ? leg : std::min(leg, twins[leg]));
  for (std::size_t leader = 0; leader < leaders.size(); ++leader) {
    for (int number = 0;
         number < kLegNumbers && leaders[leader] == leader && body.limbs[leader].works();
         ++number) {
      moves_.emplace_back();
      for (std::size_t leg = 0; leg < leaders.size(); ++leg) {
        if (leaders[leg] == leader) moves_.back().push_back(leg_number(leg, number));
      }
    }
  }
}

Stride StrideSpace::at(const std::vector<double>& point) const {
  Stride stride = origin_;
  for (std::size_t coordinate = 0; coordinate < moves_.size(); ++coordinate) {
    for (const std::size_t number : moves_[coordinate]) stride[number] += point[coordinate];
  }
  return stride;
}

}  // namespace regait
