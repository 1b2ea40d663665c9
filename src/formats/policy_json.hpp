#pragma once

#include "formats/json_field.hpp"
#include "regait/hybrid/learner.hpp"

/// What policy, trials and gait files share.
namespace regait {

inline constexpr std::size_t kMaxLearnerBytes = std::size_t{1} << 30U;
inline constexpr NumberLimit kLearnerLimit{kMaxMagnitude * kMaxMagnitude, "is absurdly large"};

Json policy_json(const Policy& policy);
Policy policy_in(const JsonField& file);

std::vector<Control> actions_in(const JsonField& field);
Json ranges_json(const std::vector<InputRange>& ranges);
std::vector<InputRange> ranges_in(const JsonField& field, std::size_t fewest, std::size_t most);

/// A policy and a learner both have either actions or control ranges.
void add_controls(Json& json, const auto& owner) {
  if (owner.actions.empty()) {
    json["control_ranges"] = ranges_json(owner.control_ranges);
  } else {
    json["actions"] = owner.actions;
  }
}

void read_controls(const JsonField& file, auto& owner) {
  owner.inputs = static_cast<int>(file["inputs"].whole(1, kMaxInputs));
  if (file.has("control_ranges")) {
    owner.control_ranges = ranges_in(file["control_ranges"], 1, kMaxControls);
  } else {
    owner.actions = actions_in(file["actions"]);
  }
}

}  // namespace regait
