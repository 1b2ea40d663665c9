#include "formats/gait_origin_json.hpp"

#include <algorithm>
#include <climits>
#include <numbers>

#include "regait/core/text.hpp"

namespace regait {
namespace {

constexpr std::size_t kMaxFaultCount = 64;
constexpr std::uint64_t kMaxFaultJointIndex = 5;

/// In the order of FaultKind.
std::vector<std::string> get_fault_kind_names() {
  return {"missing", "limp", "locked", "throw", "weak", "short", "slipped", "reversed"};
}

std::vector<std::string> decode_strings(const JsonField& field) {
  std::vector<std::string> strings;
  for (const JsonField& item : field.items(0, SIZE_MAX)) strings.push_back(item.text());
  return strings;
}

Fault decode_fault(const JsonField& field, const std::vector<std::string>& legs) {
  const auto find_index = [&](const std::string& key, const std::vector<std::string>& names) {
    return field[key].checked([&] { return index_of_name(field[key].text(), names, key); });
  };
  Fault fault{.leg = find_index("leg", legs),
              .kind = static_cast<FaultKind>(find_index("kind", get_fault_kind_names())),
              .amount = field["amount"].number()};
  if (field.has("joint"))
    fault.joint = static_cast<int>(field["joint"].whole(0, kMaxFaultJointIndex));
  const bool is_fraction = fault.kind == FaultKind::kWeak || fault.kind == FaultKind::kShort;
  const bool is_signed = fault.kind == FaultKind::kLocked || fault.kind == FaultKind::kSlipped;
  field["amount"].checked([&] {
    require_within("the amount", fault.amount, is_signed ? -std::numbers::pi : 0,
                   is_fraction ? 1 : std::numbers::pi);
  });
  return fault;
}

}  // namespace

Json encode_origin(const GaitOrigin& origin, const std::vector<std::string>& legs) {
  Json json{{"version", origin.version},
            {"robot", origin.robot},
            {"robot_digest", origin.robot_digest},
            {"damage", origin.damage},
            {"method", origin.method},
            {"pace", origin.pace},
            {"from", origin.from},
            {"seed", origin.seed},
            {"generations", origin.generations},
            {"speed_m_s", origin.speed_m_s},
            {"finished", origin.finished},
            {"violations", origin.violations}};
  for (const Fault& fault : origin.faults) {
    json["faults"].push_back({{"leg", legs.at(fault.leg)},
                              {"kind", get_fault_kind_names()[static_cast<int>(fault.kind)]},
                              {"amount", fault.amount}});
    if (fault.joint >= 0) json["faults"].back()["joint"] = fault.joint;
  }
  return json;
}

GaitOrigin decode_origin(const JsonField& field, const std::vector<std::string>& legs) {
  GaitOrigin origin{.version = field["version"].text(),
                    .robot = field["robot"].text(),
                    .damage = decode_strings(field["damage"]),
                    .method = field["method"].text(),
                    .pace = field["pace"].text(),
                    .from = field["from"].text(),
                    .seed = field["seed"].whole(0, UINT64_MAX),
                    .generations = static_cast<int>(field["generations"].whole(0, INT_MAX)),
                    .speed_m_s = field["speed_m_s"].number()};
  if (field.has("robot_digest")) origin.robot_digest = field["robot_digest"].text();
  if (field.has("violations")) origin.violations = decode_strings(field["violations"]);
  if (std::ranges::any_of(origin.violations, has_control_characters))
    field["violations"].refuse("has control characters; remove them");
  if (field.has("finished")) {
    origin.finished = field["finished"].equals(true);
    if (!origin.finished && !field["finished"].equals(false))
      field["finished"].refuse("must be true or false");
  }
  if (field.has("faults")) {
    for (const JsonField& item : field["faults"].items(0, kMaxFaultCount))
      origin.faults.push_back(decode_fault(item, legs));
  }
  return origin;
}

}  // namespace regait
