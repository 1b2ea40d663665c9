// Evolves a gait, damages a leg, and evolves the gait again.
#include <iostream>
#include <regait/formats/robot_file.hpp>
#include <regait/gait/damage.hpp>
#include <regait/kinematic/model.hpp>
#include <regait/search/annealing.hpp>

int main() {
  using namespace regait;
  const Robot robot = load_robot("servobot");
  const SearchResult healthy = anneal_gait(robot, *kinematic_objective(robot, Pace::kSafe), {});

  const Robot limping = damaged(robot, parse_damage("left_middle:missing", robot));
  const SearchResult adapted =
      anneal_gait(limping, *kinematic_objective(limping, Pace::kSafe), {.known = {healthy.cycle}});

  const KinematicModel model(limping);
  const double before_m_s = model.score_of(healthy.cycle) / kTrialS;
  const double after_m_s = model.score_of(adapted.cycle) / kTrialS;
  std::cout << "before " << before_m_s << " m/s, after " << after_m_s << " m/s\n";
  return after_m_s > before_m_s ? 0 : 1;
}
