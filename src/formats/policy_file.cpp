#include <algorithm>
#include <climits>
#include <map>

#include "formats/policy_json.hpp"
#include "hybrid/network.hpp"
#include "regait/formats/files.hpp"
#include "regait/formats/learner_file.hpp"

namespace regait {
namespace {

constexpr std::string_view kPolicyKind = "regait policy";

std::vector<double> scales_in(const JsonField& field, std::size_t inputs) {
  std::vector<double> scales = field.numbers(inputs, inputs, kLearnerLimit);
  if (std::ranges::min(scales) <= 0) field.refuse("must be above 0");
  return scales;
}

Json table_json(const NetworkTable& table) {
  return {{"type", "network"},
          {"input_offsets", table.input_offsets},
          {"input_scales", table.input_scales},
          {"codes", table.codes},
          {"gates", table.gates},
          {"weights", table.weights},
          {"dither", table.dither}};
}

NetworkTable network_table_in(const JsonField& field, const Policy& policy) {
  NetworkTable table;
  table.input_offsets = field["input_offsets"].numbers(policy.inputs, policy.inputs, kLearnerLimit);
  table.input_scales = scales_in(field["input_scales"], policy.inputs);
  const std::size_t actions = policy.actions.size();
  const std::size_t width =
      actions == 0 ? policy.controls()
                   : field["codes"].items(actions, actions).front().items(1, kMaxControls).size();
  table.codes = field["codes"].rows(actions, actions, width, kLearnerLimit);
  table.gates = static_cast<int>(field["gates"].whole(0, kMaxGates));
  const std::size_t weights =
      NetworkShape{policy.inputs, table.gates, static_cast<int>(width)}.size();
  table.weights = field["weights"].numbers(weights, weights, kLearnerLimit);
  table.dither = field["dither"].number();
  return table;
}

Json table_json(const KnownOnly& /*table*/) { return {{"type", "known_only"}}; }

Json table_json(const AnchorTable& table) {
  return {{"type", "anchors"},
          {"input_scales", table.input_scales},
          {"anchors", table.anchors},
          {"advantages", table.advantages}};
}

Json table_json(const TileTable& table) {
  Json tiles = Json::array();
  for (const auto& [tile, weights] : std::map(table.tiles.begin(), table.tiles.end())) {
    tiles.push_back({{"tile", tile}, {"weights", weights}});
  }
  return {{"type", "tiles"},
          {"ranges", ranges_json(table.ranges)},
          {"untouched", table.untouched},
          {"tiles", tiles}};
}

AnchorTable anchor_table_in(const JsonField& field, std::size_t inputs, std::size_t actions) {
  AnchorTable table;
  table.input_scales = scales_in(field["input_scales"], inputs);
  table.anchors = field["anchors"].rows(1, INT_MAX, inputs, kLearnerLimit);
  table.advantages =
      field["advantages"].rows(table.anchors.size(), table.anchors.size(), actions, kLearnerLimit);
  return table;
}

TileTable tile_table_in(const JsonField& field, std::size_t inputs, std::size_t actions) {
  TileTable table;
  table.ranges = ranges_in(field["ranges"], inputs, inputs);
  table.untouched = field["untouched"].numbers(actions + 2, actions + 2, kLearnerLimit);
  for (const JsonField& tile : field["tiles"].items(0, INT_MAX)) {
    table.tiles[tile["tile"].whole(0, UINT64_MAX)] =
        tile["weights"].numbers(actions + 2, actions + 2, kLearnerLimit);
  }
  return table;
}

}  // namespace

std::vector<Control> actions_in(const JsonField& field) {
  const std::size_t controls = field.items(1, kMaxActions).front().items(1, kMaxControls).size();
  return field.rows(1, kMaxActions, controls, kLearnerLimit);
}

Json ranges_json(const std::vector<InputRange>& ranges) {
  Json list = Json::array();
  for (const InputRange& range : ranges) list.push_back({range.low, range.high});
  return list;
}

std::vector<InputRange> ranges_in(const JsonField& field, std::size_t fewest, std::size_t most) {
  std::vector<InputRange> ranges;
  for (const std::vector<double>& pair : field.rows(fewest, most, 2, kLearnerLimit)) {
    if (!(pair[0] < pair[1])) field.refuse("must each have the lower bound first");
    ranges.push_back({pair[0], pair[1]});
  }
  return ranges;
}

Json policy_json(const Policy& policy) {
  Json json{{"kind", kPolicyKind}, {"format", kPolicyFormat}, {"inputs", policy.inputs}};
  add_controls(json, policy);
  json["table"] = std::visit([](const auto& held) { return table_json(held); }, policy.table);
  return json;
}

std::string policy_text(const Policy& policy) { return compact_json_text(policy_json(policy)); }

bool holds_policy(const std::filesystem::path& path) {
  return !says_it_is("regait gait", read_text_file(path, kMaxLearnerBytes), path);
}

Policy load_policy(const std::filesystem::path& path) {
  return parse_policy(read_text_file(path, kMaxLearnerBytes), path);
}

Policy parse_policy(std::string_view text, const std::string& source) {
  const nlohmann::json json = parse_saved_json(text, source, kPolicyKind, kPolicyFormat);
  return policy_in(JsonField(json, source));
}

Policy policy_in(const JsonField& file) {
  Policy policy;
  read_controls(file, policy);
  const JsonField table = file["table"];
  if (table["type"].is("network")) {
    policy.table = network_table_in(table, policy);
  } else if (policy.actions.empty() && !table["type"].is("known_only")) {
    table["type"].refuse("must be network or known_only where there are control_ranges");
  } else if (table["type"].is("anchors")) {
    policy.table = anchor_table_in(table, policy.inputs, policy.actions.size());
  } else if (table["type"].is("tiles")) {
    policy.table = tile_table_in(table, policy.inputs, policy.actions.size());
  } else if (!table["type"].is("known_only")) {
    table["type"].refuse("must be network, anchors, tiles or known_only");
  }
  return policy;
}

}  // namespace regait
