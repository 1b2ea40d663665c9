#include "regait/formats/gait_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/gait_origin_json.hpp"
#include "formats/joint_gait_json.hpp"
#include "formats/json_field.hpp"
#include "formats/policy_json.hpp"
#include "regait/core/error.hpp"
#include "regait/core/text.hpp"
#include "regait/formats/files.hpp"
#include "regait/search/cyclic_search.hpp"
#include "regait_senses.h"

namespace regait {
namespace {

constexpr std::string_view kKind = "regait gait";

std::string binary(unsigned bits, int width) { return fmt::format("{:0{}b}", bits, width); }

std::uint32_t bits_in(const JsonField& field, int width) {
  const std::string text = field.text();
  if (std::ssize(text) != width || text.find_first_not_of("01") != std::string::npos) {
    field.refuse(fmt::format("is {}; give {} binary digits", in_quotes(text), width));
  }
  return static_cast<std::uint32_t>(std::stoul(text, nullptr, 2));
}

Json steps_json(const std::vector<Step>& steps, int legs) {
  Json list = Json::array();
  for (const Step& step : steps) {
    list.push_back(
        {{"activation", binary(step.activation, activation_bits(legs))}, {"ticks", step.ticks}});
  }
  return list;
}

std::vector<Step> steps_in(const JsonField& field, std::size_t fewest, int legs) {
  std::vector<Step> steps;
  int ticks = 0;
  for (const JsonField& item : field.items(fewest, kMaxSectionTicks)) {
    Step& step = steps.emplace_back();
    step.activation = static_cast<Activation>(bits_in(item["activation"], activation_bits(legs)));
    step.ticks = static_cast<std::uint16_t>(item["ticks"].whole(1, kMaxSectionTicks));
    ticks += step.ticks;
    if (ticks > kMaxSectionTicks) {
      field.refuse(fmt::format("lasts over {} ticks; shorten it", kMaxSectionTicks));
    }
  }
  return steps;
}

Json genome_json(const Genome& genome, int legs) {
  Json activations = Json::array();
  Json moves = Json::array();
  for (const Gene& gene : genome.genes) {
    activations.push_back(binary(gene.activation, activation_bits(legs)));
    moves.push_back(gene.moves);
  }
  return {{"coordinators", binary(genome.coordinators, activation_bits(legs))},
          {"inhibitors", binary(genome.inhibitors, inhibitor_bits(legs))},
          {"activations", activations},
          {"moves", moves}};
}

Genome genome_in(const JsonField& field, int legs) {
  Genome genome;
  genome.coordinators =
      static_cast<std::uint16_t>(bits_in(field["coordinators"], activation_bits(legs)));
  genome.inhibitors = bits_in(field["inhibitors"], inhibitor_bits(legs));
  const std::size_t count = genome.genes.size();
  const std::vector<JsonField> activations = field["activations"].items(count, count);
  const std::vector<JsonField> moves = field["moves"].items(count, count);
  for (std::size_t gene = 0; gene < count; ++gene) {
    genome.genes[gene] = {
        static_cast<Activation>(bits_in(activations[gene], activation_bits(legs))),
        static_cast<std::uint8_t>(moves[gene].whole(0, kMaxMoves))};
  }
  return genome;
}

/// Gives leg i of the robot what leg `gait_leg[i]` of the gait was told.
void reorder(std::vector<Step>& steps, const std::vector<int>& gait_leg) {
  for (Step& step : steps) {
    unsigned bits = 0;
    for (std::size_t leg = 0; leg < gait_leg.size(); ++leg) {
      bits |= ((step.activation >> (2 * gait_leg[leg])) & 3U) << (2 * leg);
    }
    step.activation = static_cast<Activation>(bits);
  }
}

}  // namespace

std::vector<Genome> population_of(const SavedGait& gait) {
  if (!gait.population.empty() || gait.cycle.loop.empty()) return gait.population;
  return {encode(gait.cycle)};
}

std::string gait_text(const SavedGait& gait) {
  const int legs = static_cast<int>(gait.legs.size());
  const bool has_reflexes = gait.frames && !gait.frames->reflexes.empty();
  Json json{{"kind", kKind}, {"format", has_reflexes ? kGaitFormat : 1}, {"legs", gait.legs}};
  if (!gait.cycle.loop.empty()) {
    json.update({{"tick_ms", kTickMs},
                 {"start", steps_json(gait.cycle.start, legs)},
                 {"loop", steps_json(gait.cycle.loop, legs)}});
  }
  json["origin"] = encode_origin(gait.origin, gait.legs);
  if (gait.frames) json["frames"] = joint_gait_json(*gait.frames);
  if (gait.reflex_policy) json["reflex_policy"] = policy_json(*gait.reflex_policy);
  for (const Genome& genome : gait.population) {
    json["population"].push_back(genome_json(genome, legs));
  }
  return json_text(json);
}

SavedGait parse_gait(std::string_view text, const std::string& source) {
  const nlohmann::json json = parse_saved_json(text, source, kKind, kGaitFormat);
  const JsonField file(json, source);
  SavedGait gait;
  for (const JsonField& leg : file["legs"].items(kMinLegs, kMaxLegs))
    gait.legs.push_back(leg.text());
  const int legs = static_cast<int>(gait.legs.size());
  if (file.has("frames")) gait.frames = joint_gait_in(file["frames"]);
  if (!gait.frames || file.has("loop")) {
    if (file["tick_ms"].number() != kTickMs)
      file["tick_ms"].refuse(fmt::format("must be {}", kTickMs));
    gait.cycle.start = steps_in(file["start"], 0, legs);
    gait.cycle.loop = steps_in(file["loop"], 1, legs);
  }
  if (file.has("reflex_policy")) {
    gait.reflex_policy = policy_in(file["reflex_policy"]);
    const std::size_t loops = gait.frames ? gait.frames->reflexes.size() : 0;
    const bool for_anchors = std::holds_alternative<AnchorTable>(gait.reflex_policy->table);
    if (loops == 0 || gait.reflex_policy->inputs != REGAIT_SENSES ||
        (for_anchors && gait.reflex_policy->actions.size() + 1 != loops))
      file["reflex_policy"].refuse("does not fit the frames' reflexes; learn them again");
  }
  if (file.has("origin")) gait.origin = decode_origin(file["origin"], gait.legs);
  if (file.has("population")) {
    for (const JsonField& genome : file["population"].items(0, kPaperPopulation)) {
      gait.population.push_back(genome_in(genome, legs));
    }
  }
  return gait;
}

SavedGait load_gait(const std::filesystem::path& path, const Robot& robot) {
  std::error_code ignored;
  const std::string file = std::filesystem::is_directory(path, ignored) ? path / "gait.json" : path;
  SavedGait gait = parse_gait(read_text_file(file, kMaxGaitBytes), file);
  std::vector<int> gait_leg;
  for (const Leg& leg : robot.legs) {
    const auto found = std::ranges::find(gait.legs, folded(leg.name), folded);
    if (found == gait.legs.end() || gait.legs.size() != robot.legs.size()) {
      std::ranges::transform(gait.legs, gait.legs.begin(), in_quotes);
      throw InputError(fmt::format(
          "{}: is a gait for the legs {}, but {} has {}; give the robot that it was made for, or "
          "make the names agree",
          file, fmt::join(gait.legs, ", "), robot.name, fmt::join(leg_names(robot), ", ")));
    }
    gait_leg.push_back(static_cast<int>(found - gait.legs.begin()));
  }
  gait.legs = leg_names(robot);
  if (!std::ranges::is_sorted(gait_leg)) {
    reorder(gait.cycle.start, gait_leg);
    reorder(gait.cycle.loop, gait_leg);
    for (Fault& fault : gait.origin.faults)
      fault.leg = static_cast<int>(std::ranges::find(gait_leg, fault.leg) - gait_leg.begin());
    gait.population.clear();  // inhibitors depend on the order of the legs
  }
  return gait;
}

std::string activations_text(const ActivationCycle& cycle, int legs) {
  const auto lines = [&](const std::vector<Step>& steps) {
    std::string text;
    for (const Activation activation : expanded(steps)) {
      text += binary(activation, activation_bits(legs)) + "\n";
    }
    return text;
  };
  return lines(cycle.start) + "loop\n" + lines(cycle.loop);
}

}  // namespace regait
