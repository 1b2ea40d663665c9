#pragma once

#include "physics/simulator.hpp"
#include "regait/tasks/recover.hpp"

/// The three ways in which `recover` has a trial run.
namespace regait {

struct TrialRequest {
  const SavedGait& gait;  ///< with the one motion to try, which has passed the pre-flight check
  int number = 0;
  std::filesystem::path csv_file;
  std::filesystem::path gait_file;
  double max_m = 0;       ///< further than the robot can go in it
  double expected_m = 0;  ///< how far the robot as described goes, in simulation
};

struct TrialAnswer {
  enum class Wish { kGoOn, kUndo, kQuit };

  TrialStatus status = TrialStatus::kFailed;
  Reading reading = {};
  std::string complaint = {};  ///< why it was garbled or failed
  Wish wish = Wish::kGoOn;     ///< if it is any other, there was no trial
  bool is_last = false;        ///< the user quit after giving the distance
};

TrialAnswer ask_at_prompt(const TrialRequest& request, const Robot& robot,
                          const RecoverOptions& options);

TrialAnswer run_command(const TrialRequest& request, const std::string& command,
                        const Console& console);

/// An as-built robot with damage, of which recovery sees only noisy readings.
class HiddenRobot {
 public:
  HiddenRobot(const Robot& damaged, std::vector<Fault> faults, std::uint64_t seed);

  [[nodiscard]] Outcome truth(const Motion& motion, double seconds) const;
  [[nodiscard]] TrialAnswer measure(const TrialRequest& request, double seconds) const;

 private:
  Simulator simulator_;
  std::uint64_t seed_;
  Variation build_;
};

}  // namespace regait
