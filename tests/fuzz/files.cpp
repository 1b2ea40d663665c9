// The files that regait saves. What is accepted must be usable, and must save and load unchanged.
#include <cmath>

#include "parsers.hpp"
#include "regait/formats/biped_file.hpp"
#include "regait/formats/gait_file.hpp"
#include "regait/formats/learner_file.hpp"
#include "regait/formats/recovery_file.hpp"
#include "regait/formats/robot_file.hpp"
#include "regait/kinematic/model.hpp"

namespace regait::fuzz {
namespace {

void require_decides(const Policy& policy) {
  const Decision decision =
      policy.decide_given(Observation(policy.inputs, 0.25), Control(policy.controls()));
  require(decision.control.size() == policy.controls());
  for (const double control : decision.control) require(std::isfinite(control));
}

}  // namespace

void robot(const std::string& text) {
  if_accepted([&] { return parse_robot(text, "robot.toml"); },
              [](const Robot& parsed) {
                const ActivationCycle cycle{{}, {{0x96, 3}, {0x69, 3}}};
                require(std::isfinite(KinematicModel(parsed).score_of(cycle)));
              });
  if_accepted([&] { return load_biped(as_file(text)); },
              [](const BipedParameters& parameters) {
                const std::string saved = biped_text(parameters);
                require(biped_text(load_biped(as_file(saved))) == saved);
              });
}

void gait(const std::string& text) {
  if_accepted([&] { return parse_gait(text, "gait.json"); },
              [](const SavedGait& parsed) {
                require(parse_gait(gait_text(parsed), "again") == parsed);
                if (parsed.reflex_policy) require_decides(*parsed.reflex_policy);
              });
}

void logs(const std::string& text) {
  if_accepted([&] { return parse_policy(text, "policy.json"); },
              [](const Policy& policy) {
                require(parse_policy(policy_text(policy), "again") == policy);
                require_decides(policy);
              });
  const Controller known = [](const Observation& /*seen*/) { return Control{0}; };
  if_accepted(
      [&] { return parse_learner(text, "learner.json", known); },
      [&](const Learner& learner) {
        require(parse_learner(learner_text(learner), "again", known).trials() == learner.trials());
      });
  if_accepted([&] { return load_recovery(as_file(text)); },
              [](const RecoveryLog& log) {
                require(load_recovery(as_file(recovery_text(log))) == log);
                require(!trials_csv(log).empty());
              });
}

}  // namespace regait::fuzz
