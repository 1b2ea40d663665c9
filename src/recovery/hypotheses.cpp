#include "recovery/hypotheses.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "body/from_robot.hpp"

namespace regait {
namespace {

/// The chance that this many legs are damaged.
constexpr std::array kCountShares{0.2, 0.47, 0.3, 0.03};

constexpr int kSlipDeg = 20;

}  // namespace

Faults replace_leg_fault(Faults faults, const Fault& fault) {
  std::erase_if(faults, [&](const Fault& other) { return other.leg == fault.leg; });
  faults.insert(std::ranges::upper_bound(faults, fault.leg, {}, &Fault::leg), fault);
  return faults;
}

LegSet legs_of(const Faults& faults) {
  unsigned legs = 0;
  for (const Fault& fault : faults) legs |= 1U << fault.leg;
  return static_cast<LegSet>(legs);
}

Hypotheses::Hypotheses(const Body& body, const Robot& robot) {
  for (int leg = 0; leg < std::ssize(body.limbs); ++leg) {
    const Limb& limb = body.limbs[leg];
    if (!limb.works()) continue;
    ++legs_;
    const auto add = [&](const Fault& fault, double share, bool common, const std::string& words,
                         const std::string& kind) {
      entries_.push_back({fault, share, common, fmt::format("{} {}", limb.name, words),
                          kind.empty() ? "" : fmt::format("{}:{}", limb.name, kind)});
    };
    add({leg, FaultKind::kMissing}, 0.16, true, "is missing", "missing");
    add({leg, FaultKind::kLimp}, 0.16, true, "is limp", "limp");
    add({leg, FaultKind::kLocked}, 0.16, true, "is locked", "locked");
    for (const int left : {10, 20, 35, 55})
      add({leg, FaultKind::kWeak, -1, left / 100.0}, 0.03, left == 20,
          fmt::format("has about {}% of its strength", left), fmt::format("weak={}%", left));
    for (const int left : {45, 60, 75, 88})
      add({leg, FaultKind::kShort, -1, left / 100.0}, 0.03, left == 60,
          fmt::format("has about {}% of its last link", left), fmt::format("short={}%", left));
    for (const int left : {10, 25, 50}) {
      const auto [joint, half_rad] = swing_of(limb, robot.legs[leg].throw_mm / 1000 * left / 100);
      add({leg, FaultKind::kThrow, joint, half_rad}, 0.03, left == 25,
          fmt::format("has about {}% of its throw", left), fmt::format("throw={}%", left));
    }
    const auto joints = static_cast<int>(limb.links.size());
    for (int joint = 0; joint < joints; ++joint) {
      const std::string& name = limb.links[joint].joint.name;
      add({leg, FaultKind::kLimp, joint}, 0.08 / joints, false,
          fmt::format("has a dead servo at {}", name), "");
      add({leg, FaultKind::kLocked, joint}, 0.04 / joints, false,
          fmt::format("is jammed at {}", name), "");
      add({leg, FaultKind::kReversed, joint}, 0.02 / joints, false,
          fmt::format("turns the wrong way at {}", name), "");
      for (const int slip_deg : {-kSlipDeg, kSlipDeg}) {
        const Joint& source = limb.links[joint].joint;
        if (const double angle_rad = source.stand_rad + slip_deg * kDegreeRad;
            angle_rad > source.low_rad && angle_rad < source.high_rad) {
          add({leg, FaultKind::kLocked, joint, slip_deg * kDegreeRad}, 0.01 / joints, false,
              fmt::format("is jammed at {}, about {} degrees from standing", name, slip_deg), "");
        }
        add({leg, FaultKind::kSlipped, joint, slip_deg * kDegreeRad}, 0.015 / joints, false,
            fmt::format("has slipped by about {} degrees at {}", slip_deg, name), "");
      }
    }
  }
}

std::vector<Faults> Hypotheses::first() const {
  std::vector<Faults> all{{}};
  for (const Entry& one : entries_) {
    all.push_back({one.fault});
    for (const Entry& other : entries_) {
      if (one.common && other.common && one.fault.leg < other.fault.leg)
        all.push_back({one.fault, other.fault});
    }
  }
  return all;
}

std::vector<Faults> Hypotheses::neighbours(const Faults& faults) const {
  std::vector<Faults> near;
  for (const Entry& entry : entries_) {
    const Faults changed = replace_leg_fault(faults, entry.fault);
    // At least three legs must be left to stand on.
    if (changed.size() < kCountShares.size() && std::ssize(changed) <= std::max(2, legs_ - 3))
      near.push_back(changed);
  }
  for (const Fault& fault : faults) std::erase(near.emplace_back(faults), fault);
  return near;
}

const Hypotheses::Entry& Hypotheses::entry_of(const Fault& fault) const {
  return *std::ranges::find(entries_, fault, &Entry::fault);
}

double Hypotheses::log_prior(const Faults& faults) const {
  double chance = kCountShares[faults.size()];
  // Each set of this many legs is as likely as any other.
  for (int index = 0; index < std::ssize(faults); ++index)
    chance *= entry_of(faults[index]).share * (index + 1) / (legs_ - index);
  return std::log(chance);
}

std::string Hypotheses::words(const Faults& faults) const {
  std::vector<std::string> parts;
  for (const Fault& fault : faults) parts.push_back(entry_of(fault).words);
  return parts.empty() ? "no leg is damaged" : fmt::format("{}", fmt::join(parts, ", and "));
}

std::vector<std::string> Hypotheses::damage(const Faults& faults) const {
  std::vector<std::string> texts;
  for (const Fault& fault : faults) {
    if (!entry_of(fault).damage.empty()) texts.push_back(entry_of(fault).damage);
  }
  return texts;
}

}  // namespace regait
