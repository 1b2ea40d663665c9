#include <algorithm>
#include <mutex>

#include "bindings.hpp"
#include "regait/biped/plant.hpp"
#include "regait/formats/learner_file.hpp"
#include "regait/tasks/export.hpp"
#include "regait/tasks/learn_biped.hpp"

namespace regait::python {
namespace {

using Rows = std::vector<std::vector<double>>;
using Decided =
    std::pair<bool, Control>;  ///< whether it is the known controller's, and the control

Decided decided(Decision decision) {
  return {decision.action == kKnownController, std::move(decision.control)};
}

Ending ending_of(bool terminated) { return terminated ? Ending::kTerminated : Ending::kTruncated; }

/// Python calls the known controller itself and hands in its control, so that no learning needs
/// the GIL.
class HandedLearner {
 public:
  explicit HandedLearner(const LearnerOptions& options) : learner_(options, handed()) {}

  /// Needs the GIL. Only while it reads `text` does it call `known` and `reset_known`, for steps
  /// that have no `known_control`.
  HandedLearner(std::string_view text, const std::string& source, const nb::callable& known,
                const nb::callable& reset_known)
      : load_controller_(known),
        learner_(parse_learner(text, source, handed(), [&] { reset_known(); })) {
    load_controller_ = {};
  }

  template <class Work>
  auto with(Work work, Control known = {}) {
    const nb::gil_scoped_release unlocked;
    const std::scoped_lock lock(mutex_);
    known_ = std::move(known);
    return work(learner_);
  }

 private:
  Controller handed() {
    return [this](const Observation& observation) {
      return load_controller_ ? nb::cast<Control>(load_controller_(observation)) : known_;
    };
  }

  std::mutex mutex_;
  Control known_;
  nb::handle load_controller_;
  Learner learner_;
};

void learn_from_log(Learner& learner, const Rows& observations, const Rows& known,
                    const Rows& given, const std::vector<double>& rewards, bool terminated) {
  if (given.size() != rewards.size() || observations.size() != rewards.size() + 1 ||
      known.size() != rewards.size())
    throw InputError("give as many actions as rewards, and one observation more: the last");
  Trial trial{{}, observations.back(), ending_of(terminated)};
  for (std::size_t step = 0; step < rewards.size(); ++step) {
    trial.steps.push_back(logged_step(
        learner.options(), {observations[step], kKnownController, known[step], rewards[step]},
        given[step]));
  }
  learner.learn_from(std::move(trial));
}

/// For each trial: its return, its steps, how many were the known controller's, and whether it
/// terminated.
auto history_of(Learner& learner) {
  std::vector<std::tuple<double, std::size_t, std::size_t, bool>> rows;
  for (const Trial& trial : learner.trials()) {
    rows.emplace_back(total_reward(trial), trial.steps.size(),
                      std::ranges::count(trial.steps, kKnownController, &TrialStep::action),
                      trial.ending == Ending::kTerminated);
  }
  return rows;
}

void bind_policy(nb::module_& module) {
  nb::class_<Policy>(module, "Policy")
      .def_static("parse", parse_policy)
      .def_static("load", load_policy)
      .def("text", policy_text)
      .def("c_source", policy_as_c)
      .def_ro("inputs", &Policy::inputs)
      .def_ro("actions", &Policy::actions)
      .def("controls", &Policy::controls)
      .def("control_ranges",
           [](const Policy& policy) {
             std::vector<std::pair<double, double>> ranges;
             for (const auto& [low, high] : policy.control_ranges) ranges.emplace_back(low, high);
             return ranges;
           })
      .def("is_known_only",
           [](const Policy& policy) { return std::holds_alternative<KnownOnly>(policy.table); })
      .def("decide",
           [](const Policy& policy, const Observation& observation, const Control& known) {
             return decided(policy.decide_given(observation, known));
           });
}

void bind_learner(nb::module_& module) {
  nb::class_<HandedLearner>(module, "Learner")
      .def("__init__",
           [](HandedLearner* self, int inputs, const Rows& actions,
              const std::vector<std::pair<double, double>>& ranges, std::uint64_t seed) {
             LearnerOptions options{.inputs = inputs, .actions = actions, .seed = seed};
             for (const auto& [low, high] : ranges) options.control_ranges.push_back({low, high});
             new (self) HandedLearner(options);
           })
      .def(nb::init<std::string_view, const std::string&, const nb::callable&,
                    const nb::callable&>())
      .def("begin",
           [](HandedLearner& self, const Observation& seen, const Control& known) {
             return self.with([&](Learner& it) { return decided(it.begin(seen)); }, known);
           })
      .def("advance",
           [](HandedLearner& self, double reward, const Observation& seen, const Control& known) {
             return self.with([&](Learner& it) { return decided(it.advance(reward, seen)); },
                              known);
           })
      .def("end",
           [](HandedLearner& self, double reward, const Observation& seen, bool terminated) {
             self.with([&](Learner& it) { it.end(reward, seen, ending_of(terminated)); });
           })
      .def("learn_from",
           [](HandedLearner& self, const Rows& seen, const Rows& known, const Rows& given,
              const std::vector<double>& rewards, bool terminated) {
             self.with(
                 [&](Learner& it) { learn_from_log(it, seen, known, given, rewards, terminated); });
           })
      .def("abandon_after",
           [](HandedLearner& self, double reward, const Observation& seen) {
             self.with([&](Learner& it) { it.end(reward, seen, Ending::kAbandoned); });
           })
      .def("abandon", [](HandedLearner& self) { self.with(std::mem_fn(&Learner::abandon)); })
      .def("policy", [](HandedLearner& self) { return self.with(std::mem_fn(&Learner::policy)); })
      .def("trial_policy",
           [](HandedLearner& self) { return self.with(std::mem_fn(&Learner::trial_policy)); })
      .def("known_only",
           [](HandedLearner& self) {
             return self.with([](Learner& it) { return known_only(it.options()); });
           })
      .def("get_next_seed",
           [](HandedLearner& self) {
             return self.with(std::mem_fn(&Learner::get_next_trial_plan)).seed;
           })
      .def("reset_validation",
           [](HandedLearner& self) { self.with(std::mem_fn(&Learner::reset_validation)); })
      .def("history", [](HandedLearner& self) { return self.with(history_of); })
      .def("text", [](HandedLearner& self) { return self.with(learner_text); });
}

void bind_biped(nb::module_& module) {
  nb::class_<BipedPlant>(module, "Biped")
      .def("__init__",
           [](BipedPlant* self, const std::string& terrain, const std::vector<std::string>& faults,
              bool progress) {
             new (self) BipedPlant(biped_model_for({.terrain = terrain, .faults = faults}),
                                   progress ? BipedReward::kFallsAndProgress : BipedReward::kFalls);
           })
      .def(
          "gains_s",
          [](const BipedPlant& plant) {
            return biped_learner_options(plant.model().parameters(), LearningMethod::kBest).actions;
          })
      .def("reset", &BipedPlant::reset)
      .def("step",
           [](BipedPlant& plant, const Control& gain_s) {
             const Feedback next = plant.step(gain_s);
             return std::tuple(next.observation, next.reward, next.ending == Ending::kTerminated,
                               next.ending == Ending::kTruncated);
           })
      .def("distance_m", [](const BipedPlant& plant) { return plant.footprints_m().back(); })
      .def("crossed", &BipedPlant::crossed);
}

}  // namespace

void bind_learning(nb::module_& module) {
  module.attr("MAX_INPUTS") = kMaxInputs;
  module.attr("MAX_CONTROLS") = kMaxControls;
  module.attr("MAX_ACTIONS") = kMaxActions;
  module.attr("MAX_TRIALS") = kMaxTrials;
  module.attr("MAX_MAGNITUDE") = kMaxMagnitude;
  bind_policy(module);
  bind_learner(module);
  bind_biped(module);
}

}  // namespace regait::python
