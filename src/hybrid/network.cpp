#include "hybrid/network.hpp"

#include <algorithm>
#include <bit>

#include "regait/core/random.hpp"

namespace regait {
namespace {

/// Noise that follows from the observation, so that a policy which explores still decides alike.
Random noise_at(const Observation& observation, double dither) {
  auto key = std::bit_cast<std::uint64_t>(dither);
  for (const double value : observation)
    key = std::rotl(key, 17) ^ std::bit_cast<std::uint64_t>(value);
  return Random(key, Stream::kLearner);
}

}  // namespace

int nearest_action(const std::vector<Control>& actions, const Control& control) {
  Code<double> copy{};
  std::ranges::copy(control, copy.begin());
  return static_cast<int>(snap(actions, copy.data()));
}

Code<double> code_within(const std::vector<InputRange>& ranges, const Control& control) {
  Code<double> code{};
  for (std::size_t part = 0; part < ranges.size(); ++part) {
    const auto [low, high] = ranges[part];
    code[part] = std::clamp(2 * (control[part] - low) / (high - low) - 1, -1.0, 1.0);
  }
  return code;
}

Decision network_decision(const NetworkTable& table, const Policy& policy,
                          const Observation& observation, const Control& known_control) {
  const bool listed = !policy.actions.empty();
  const NetworkShape shape{
      policy.inputs, table.gates,
      static_cast<int>(listed ? table.codes.front().size() : policy.control_ranges.size())};
  std::array<double, kMaxInputs> inputs{};
  for (int input = 0; input < policy.inputs; ++input)
    inputs[input] = (observation[input] - table.input_offsets[input]) / table.input_scales[input];
  const int known_action = listed ? nearest_action(policy.actions, known_control) : 0;
  Code<double> known = code_within(policy.control_ranges, known_control);
  if (listed) std::ranges::copy(table.codes[known_action], known.begin());

  Code<double> wish{};
  bool acts =
      run_network(shape, table.weights.data(), inputs.data(), known.data(), wish.data()) > 0;
  if (Random random = noise_at(observation, table.dither);
      table.dither > 0 && random.chance(table.dither)) {
    for (double& part : wish) part = random.uniform(-1, 1);
    acts = true;
  }
  if (!acts) return {kKnownController, known_control};
  if (listed) {
    const int action = static_cast<int>(snap(table.codes, wish.data()));
    if (action == known_action) return {kKnownController, known_control};
    return {action, policy.actions[action]};
  }
  Decision decision{kOwnControl, known_control};
  for (int part = 0; part < shape.width; ++part) {
    const auto [low, high] = policy.control_ranges[part];
    decision.control[part] = smaller(low + (wish[part] + 1) / 2 * (high - low), high);
  }
  return decision;
}

}  // namespace regait
