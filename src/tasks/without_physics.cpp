// Stands in for the tasks that need physics, in a build without MuJoCo.
#ifndef REGAIT_WITH_PHYSICS

#include "regait/core/error.hpp"
#include "regait/tasks/import.hpp"
#include "regait/tasks/learn_reflexes.hpp"
#include "regait/tasks/recover.hpp"
#include "tasks/in_physics.hpp"
#include "tasks/preflight.hpp"

namespace regait {
namespace {

[[noreturn]] void refuse() {
  throw InputError(
      "this regait was built without MuJoCo; build it with ./dev, or with "
      "-DREGAIT_WITH_PHYSICS=ON");
}

}  // namespace

void evolve_in_physics(const GaitOptions&, Pace, const std::optional<SavedGait>&, Crew&,
                       GaitReport&) {
  refuse();
}
std::vector<MotionScore> score_in_physics(const SavedGait&, const Robot&, std::uint64_t, int, int) {
  refuse();
}
std::vector<std::string> find_cycle_violations(const SavedGait&, const Robot&, Crew&) { return {}; }
CheckedGait run_preflight(const SavedGait&, const Robot&, const PreflightOptions&) { refuse(); }
std::vector<MotionScore> simulate_checked_gait(const CheckedGait&, const JointGait&) { refuse(); }
std::string identity_in_physics(const Robot&) { refuse(); }
Rig rig_for(const Robot&) { refuse(); }
RecoverReport recover_gait(const RecoverOptions&) { refuse(); }
ReflexReport learn_reflexes(const LearnOptions&) { refuse(); }
ImportReport import_robot(const ImportOptions&) { refuse(); }

}  // namespace regait

#endif
