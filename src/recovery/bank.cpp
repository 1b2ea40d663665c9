#include "recovery/bank.hpp"

#include <bit>

#include "physics/scene.hpp"
#include "physics/stride_space.hpp"

namespace regait {
namespace {

constexpr int kBankRollouts = 19'000;

/// One lost leg is likelier than two, and its stride is the seed for two.
int shares_for(LegSet lost) { return std::popcount(lost) == 1 ? 2 : 1; }

LegSet image_of(LegSet legs, const std::vector<std::size_t>& twins) {
  unsigned image = 0;
  for (int leg = 0; leg < std::ssize(twins); ++leg)
    image |= contains(legs, leg) ? 1U << twins[leg] : 0;
  return static_cast<LegSet>(image);
}

/// Fewest legs first, and only one of two that mirror each other.
std::vector<LegSet> sets_to_search(const Body& body, const std::vector<std::size_t>& twins) {
  unsigned working = 0;
  for (std::size_t leg = 0; leg < body.limbs.size(); ++leg)
    working |= body.limbs[leg].works() ? 1U << leg : 0;
  std::vector<LegSet> sets;
  for (int count = 0; count <= std::clamp(std::popcount(working) - 3, 0, 2); ++count) {
    for (unsigned legs = 0; legs <= working; ++legs) {
      const auto lost = static_cast<LegSet>(legs);
      if (std::popcount(legs) == count && (legs & ~working) == 0 &&
          (twins.empty() || image_of(lost, twins) >= lost))
        sets.push_back(lost);
    }
  }
  return sets;
}

}  // namespace

std::optional<StrideBank> prepare_bank(const Lab& lab, const ProgressCallback& on_progress) {
  const std::vector<std::size_t> twins = twins_of(lab.body);
  const std::vector<LegSet> sets = sets_to_search(lab.body, twins);
  int shares = 0;
  for (const LegSet lost : sets) shares += shares_for(lost);
  const int share = std::min(1500, lab.afford(kBankRollouts) / shares);
  StrideBank bank;
  int done = 0;
  for (const LegSet lost : sets) {
    Body body = lab.body;
    for (int leg = 0; leg < std::ssize(body.limbs); ++leg) {
      if (!contains(lost, leg)) continue;
      body.limbs[leg].state = LimbState::kMissing;
      body.limbs[leg].impaired = true;
    }
    find_overlaps(body);
    MotionRequest request{.pace = lab.pace, .rollouts = share * shares_for(lost)};
    for (const auto& [fewer, stride] : bank) {
      if ((fewer & ~lost) == 0) request.strides.push_back(stride);
    }
    request.go_on = [&](int rollouts, double /*speed_m_s*/) {
      return keep_going(on_progress, {"preparing: rollout", done + rollouts, share * shares});
    };
    const FoundMotion found = search_motion(body, Simulators(body), request, lab.crew);
    if (found.interrupted) return std::nullopt;
    done += request.rollouts;
    lab.rollouts += found.rollouts;
    if (!twins.empty()) bank[image_of(lost, twins)] = mirrored(found.motion.stride, twins);
    bank[lost] = found.motion.stride;
  }
  return bank;
}

}  // namespace regait
