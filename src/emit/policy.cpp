#include "emit/policy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "core/embedded.hpp"
#include "regait/core/error.hpp"
#include "regait/core/random.hpp"
#include "regait/core/text.hpp"
#include "regait/core/version.hpp"

namespace regait {
namespace {

using Rows = std::vector<std::vector<double>>;

constexpr int kTestVectors = 24;
constexpr int kMostTestDraws = 2000;

/// Of the span of the controls: what 32-bit arithmetic may be off by.
constexpr double kTolerance = 1e-3;

std::string table_text(std::string_view name, const Rows& rows) {
  std::string text = fmt::format("static const double regait_{}[] REGAIT_TABLE = {{\n", name);
  for (const std::vector<double>& row : rows)
    text += fmt::format("    {:#},\n", fmt::join(row, ", "));
  return text + "};\n";
}

std::string macro_text(std::string_view name, const auto& value) {
  return fmt::format("#define REGAIT_{} {}\n", name, value);
}

Rows rows_of(const std::vector<InputRange>& ranges) {
  Rows rows;
  for (const auto& [low, high] : ranges) rows.push_back({low, high});
  return rows;
}

std::string network_text(const NetworkTable& table, const Policy& policy) {
  if (table.dither > 0)
    throw InputError("this policy still explores at random; export the one to keep");
  const bool listed = !policy.actions.empty();
  Rows weights;
  for (std::span left(table.weights); !left.empty(); left = left.subspan(weights.back().size())) {
    const auto row = left.first(std::min<std::size_t>(left.size(), 1 + policy.inputs));
    weights.emplace_back(row.begin(), row.end());
  }
  return macro_text("GATES", table.gates) +
         macro_text("WIDTH", listed ? table.codes.front().size() : policy.controls()) +
         table_text("offsets", {table.input_offsets}) + table_text("scales", {table.input_scales}) +
         (listed ? table_text("codes", table.codes)
                 : table_text("ranges", rows_of(policy.control_ranges))) +
         table_text("weights", weights) + "\n" + std::string(embedded("policy_network.h")) +
         macro_text("SELECT", "regait_select");
}

std::string anchors_text(const AnchorTable& table) {
  return macro_text("ANCHORS", table.anchors.size()) + table_text("scales", {table.input_scales}) +
         table_text("anchors", table.anchors) + table_text("advantages", table.advantages) + "\n" +
         std::string(embedded("policy_anchors.h"));
}

std::string selector_text(const Policy& policy) {
  if (const auto* network = std::get_if<NetworkTable>(&policy.table))
    return network_text(*network, policy);
  if (const auto* anchors = std::get_if<AnchorTable>(&policy.table))
    return anchors_text(*anchors) + macro_text("SELECT(seen, control)", "regait_choose(seen)");
  if (std::holds_alternative<TileTable>(policy.table))
    throw InputError("a policy of the paper's methods has no C form; learn one with --method best");
  return macro_text("SELECT(seen, control)", "REGAIT_KNOWN");
}

Observation likely_observation(const Policy& policy, Random& random) {
  Observation observation(policy.inputs);
  for (double& value : observation) value = random.normal();
  if (const auto* network = std::get_if<NetworkTable>(&policy.table)) {
    for (int input = 0; input < policy.inputs; ++input)
      observation[input] =
          network->input_offsets[input] + network->input_scales[input] * observation[input];
  } else if (const auto* table = std::get_if<AnchorTable>(&policy.table)) {
    const std::vector<double>& anchor = random.pick(table->anchors);
    for (int input = 0; input < policy.inputs; ++input)
      observation[input] = table->input_scales[input] * (anchor[input] + observation[input] / 10);
  }
  return observation;
}

double tolerance_of(const Policy& policy) {
  double span = 0;
  for (const auto& [low, high] : policy.control_ranges) span = std::max(span, high - low);
  for (const Control& action : policy.actions) {
    for (const double value : action) span = std::max(span, std::abs(value));
  }
  return kTolerance * span;
}

/// As far as it can, half of them are the known controller's. None is near a change of decision.
Rows test_vectors(const Policy& policy) {
  Random random(0);
  Rows vectors;
  int known_count = 0;
  for (int draw = 0; draw < kMostTestDraws && vectors.size() < kTestVectors; ++draw) {
    Observation observation = likely_observation(policy, random);
    Control known = policy.actions.empty() ? Control() : random.pick(policy.actions);
    for (const auto& [low, high] : policy.control_ranges)
      known.push_back(random.uniform(low, high));
    const Decision decision = policy.decide_given(observation, known);
    const bool is_known = decision.action == kKnownController;
    const bool steady = std::ranges::all_of(std::array{0.9999, 1.0001}, [&](double factor) {
      Observation near = observation;
      for (double& value : near) value *= factor;
      return policy.choose(near, known) == decision.action;
    });
    const int alike = is_known ? known_count : static_cast<int>(vectors.size()) - known_count;
    if (!vectors.empty() && (!steady || 2 * alike >= kTestVectors)) continue;
    known_count += is_known ? 1 : 0;
    observation.append_range(known);
    observation.append_range(decision.control);
    vectors.push_back(observation);
  }
  return vectors;
}

}  // namespace

ReflexSource reflex_source(const ReflexLoops& loops, const AnchorTable& table) {
  constexpr std::size_t kAvrCodeBytes = 7000;
  Rows sensing;
  for (const ReflexLoop& loop : loops)
    sensing.insert(sensing.end(), {loop.usual_cues, loop.steady_weights, loop.changed_weights});
  std::size_t numbers = table.anchors.size() * (table.input_scales.size() + loops.size() - 1);
  for (const std::vector<double>& row : sensing) numbers += row.size();
  return {
      fmt::format("{}\n{}{}{}\n{}\n", embedded("regait_senses.h"),
                  macro_text("INPUTS", "REGAIT_SENSES"), macro_text("ACTIONS", loops.size() - 1),
                  embedded("policy_numbers.h"), embedded("regait_reflexes.h")),
      fmt::format("{}\n{}{}\n{}\n",
                  replaced(embedded("regait_senses.c"), "#include \"regait_senses.h\"\n", ""),
                  table_text("sensing", sensing), anchors_text(table),
                  embedded("regait_reflexes.c")),
      kAvrCodeBytes + sizeof(float) * numbers};
}

std::string policy_c_source(const Policy& policy) {
  const std::string selector = selector_text(policy);
  const Rows vectors = test_vectors(policy);
  return fmt::format(
             R"(/* A hybrid policy, exported by regait {}. C99 or C++, with no heap and no library. Apache-2.0.

   At each step, with REGAIT_INPUTS numbers in `observation`:

       double control[REGAIT_CONTROLS];
       int who = regait_policy(observation, my_controller, control);

   Then apply `control`. `who` is REGAIT_KNOWN where that is your controller's own.
   my_controller(observation, control) is called at every step, so any state in it stays current.
   It is left in charge if a number is not finite.

   regait_policy_test() replays decisions of the library's, and returns how many differ here. */

)",
             version()) +
         macro_text("INPUTS", policy.inputs) + macro_text("CONTROLS", policy.controls()) +
         macro_text("ACTIONS", policy.actions.size()) + "\n" +
         std::string(embedded("policy_numbers.h")) + "\n" +
         (policy.actions.empty() ? "" : table_text("actions", policy.actions)) + selector + "\n" +
         macro_text("VECTORS", vectors.size()) + macro_text("TOLERANCE", tolerance_of(policy)) +
         table_text("vectors", vectors) + "\n" + std::string(embedded("policy_call.h"));
}

}  // namespace regait
