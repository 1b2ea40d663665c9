#pragma once

#include <algorithm>
#include <bit>
#include <optional>
#include <utility>

#include "physics/recorder.hpp"
#include "physics/simulator.hpp"

namespace regait {

/// One play of a motion, and the tallies that become its outcome.
class Simulator::Rollout {
 public:
  Rollout(const Simulator& simulator, const Motion& motion, const Variation& variation,
          Workspace& workspace, Recording* recording)
      : simulator_(simulator),
        motion_(motion),
        model_(*workspace.model),
        data_(*workspace.data),
        stand_(simulator.body_.stand()),
        delay_frames_(variation.delay * simulator.body_.servo.delay_ms / kFrameMs),
        slack_rad_(variation.slack *
                   (simulator.body_.servo.dead_band_deg + simulator.body_.servo.play_deg) / 2 *
                   kDegreeRad),
        frame_loads_(stand_.size()),
        peak_heights_m_(simulator.body_.limbs.size()),
        lifted_m_(peak_heights_m_.size()),
        horns_(stand_.size()) {
    outcome_.rms_loads.resize(stand_.size());
    outcome_.peak_loads.resize(stand_.size());
    unsigned working = 0;
    for (std::size_t limb = 0; limb < peak_heights_m_.size(); ++limb) {
      working |= simulator.body_.limbs[limb].works() ? 1U << limb : 0;
      judged_ |= simulator.body_.limbs[limb].impaired ? 0 : 1U << limb;
      limp_ |= simulator.body_.limbs[limb].state == LimbState::kLimp ? 1U << limb : 0;
    }
    for (const Fault& fault : variation.faults) note(fault);
    if (judged_ == 0) judged_ = working;
    if (recording != nullptr)
      recorder_.emplace(simulator.body_, model_, *recording)
          .add_frame(data_, stand_, frame_loads_, 0);
  }

  Outcome play(double duration_s, const Promising& promising) {
    const int frames = static_cast<int>(std::lround(duration_s / kFrameS));
    for (int frame = 0; frame < frames && play_frame(); ++frame) {
      if (frame == frames / 3 && promising && !promising(outcome_)) break;
    }
    return finish();
  }

  bool play_frame() {
    const auto frame = static_cast<int>(outcome_.feet_down.size());
    const int steps = simulator_.steps_a_frame_;
    unsigned down = 0;
    std::ranges::fill(frame_loads_, 0);
    for (int step = 0; step < steps; ++step) {
      command(frame + static_cast<double>(step) / steps, 1.0 / steps);
      mj_step(&model_, &data_);
      down |= observe_step(frame * kFrameS >= kSettlingS);
    }
    outcome_.feet_down.push_back(down);
    if (recorder_) recorder_->add_frame(data_, motion_.at(frame), frame_loads_, down);
    tally_frame(frame);
    const bool diverged =
        std::any_of(data_.warning + mjWARN_BADQPOS, data_.warning + mjWARN_BADCTRL + 1,
                    [](const mjWarningStat& warning) { return warning.number > 0; });
    outcome_.duration_s = (frame + 1) * kFrameS;
    outcome_.failed = diverged || !(outcome_.tilt_rad < kFallenRad);
    return !outcome_.failed;
  }

  Outcome finish() {
    if (!outcome_.failed) sum_up();
    return outcome_;
  }

 private:
  static constexpr double kFallenRad = 60 * kDegreeRad;

  /// The robot settles on its feet in this time, which is left out of its conduct.
  static constexpr double kSettlingS = 0.1;

  /// How a fault changes what a servo's command does.
  struct Horn {
    double slip_rad = 0;
    double travel_rad = 1e9;  ///< to either side of standing
    double strength = 1;      ///< fraction of the stall torque that is left
    bool dead = false;
    bool reversed = false;
  };

  void note(const Fault& fault) {
    judged_ &= ~(1U << fault.leg);
    if (fault.kind == FaultKind::kLimp) limp_ |= 1U << fault.leg;
    for (const Drive& drive : simulator_.drives_) {
      if (drive.leg != fault.leg || (fault.joint >= 0 && fault.joint != drive.link)) continue;
      Horn& horn = horns_[drive.joint];
      if (fault.kind == FaultKind::kSlipped) horn.slip_rad = fault.amount;
      if (fault.kind == FaultKind::kThrow) horn.travel_rad = fault.amount;
      if (fault.kind == FaultKind::kWeak) horn.strength = fault.amount;
      if (fault.kind == FaultKind::kReversed) horn.reversed = true;
      horn.dead = horn.dead || fault.kind <= FaultKind::kLocked || horn.strength == 0;
    }
  }

  /// Each servo gets the mean, over this step, of the held and delayed frames.
  void command(double frame, double width) {
    const double begin = frame - delay_frames_;
    const double whole = std::floor(begin + 1e-9);
    const double late_share = std::clamp((begin + width - whole - 1) / width, 0.0, 1.0);
    const auto frame_at = [&](double index) -> const Frame& {
      return index < 0 ? stand_ : motion_.at(static_cast<std::size_t>(index));
    };
    const Frame& early = frame_at(whole);
    const Frame& late = frame_at(whole + 1);
    mjtNum* control = data_.ctrl;
    jammed_ = false;
    for (const Drive& drive : simulator_.drives_) {
      const Horn& horn = horns_[drive.joint];
      const double sent = std::lerp(early[drive.joint], late[drive.joint], late_share);
      const double wanted = (horn.reversed ? 2 * stand_[drive.joint] - sent : sent) + horn.slip_rad;
      const double target = std::clamp(wanted, stand_[drive.joint] - horn.travel_rad,
                                       stand_[drive.joint] + horn.travel_rad);
      jammed_ = jammed_ || target != wanted;
      // An error within the dead band and the play gives no torque.
      *control++ =
          target - std::clamp(target - data_.qpos[drive.position], -slack_rad_, slack_rad_);
    }
  }

  /// Returns the feet that are down.
  unsigned observe_step(bool settled) {
    unsigned down = 0;
    bool dragging = false;
    bool colliding = false;
    for (const mjContact& contact : std::span(data_.contact, data_.ncon)) {
      if (contact.efc_address < 0) continue;
      const int one = model_.geom_bodyid[contact.geom[0]];
      const int other = model_.geom_bodyid[contact.geom[1]];
      const int limb = simulator_.limb_of_body_[std::max(one, other)];
      const auto is_limp = [&](int index) { return index >= 0 && (limp_ >> index & 1U) != 0; };
      if (is_limp(limb) || is_limp(simulator_.limb_of_body_[std::min(one, other)])) continue;
      if (one != 0 && other != 0) {
        colliding = true;
      } else if (limb < 0 || simulator_.foot_bodies_[limb] != std::max(one, other)) {
        dragging = true;
      } else {
        down |= 1U << limb;
      }
    }
    bool at_limit = jammed_;
    const mjtNum* forces = data_.actuator_force;
    for (const Drive& drive : simulator_.drives_) {
      const double force = *forces++;
      if (horns_[drive.joint].dead) continue;
      const double angle = data_.qpos[drive.position];
      at_limit = at_limit || angle < drive.source.low_rad || angle > drive.source.high_rad;
      const double load =
          std::abs(force - model_.dof_damping[drive.velocity] * data_.qvel[drive.velocity]) /
          (drive.source.motor.stall_n_m * horns_[drive.joint].strength);
      frame_loads_[drive.joint] = std::max(frame_loads_[drive.joint], load);
      if (!settled) continue;
      outcome_.rms_loads[drive.joint] += load * load;
      outcome_.peak_loads[drive.joint] = std::max(outcome_.peak_loads[drive.joint], load);
    }
    if (!settled) return down;
    Conduct& conduct = outcome_.conduct;
    conduct.feet_down +=
        std::popcount(down & judged_) / std::max(1.0, static_cast<double>(std::popcount(judged_)));
    conduct.airborne += down == 0 ? 1 : 0;
    conduct.dragging += dragging ? 1 : 0;
    conduct.colliding += colliding ? 1 : 0;
    conduct.at_limit += at_limit ? 1 : 0;
    ++tallied_;
    return down;
  }

  void tally_frame(int frame) {
    outcome_.forward_m = data_.qpos[0];
    outcome_.left_m = data_.qpos[1];
    const mjtNum* q = data_.qpos + 3;
    const Mat3 rotation = Eigen::Quaterniond(q[0], q[1], q[2], q[3]).toRotationMatrix();
    outcome_.tilt_rad =
        std::max(outcome_.tilt_rad, std::acos(std::clamp(rotation(2, 2), -1.0, 1.0)));
    outcome_.turn_rad += std::remainder(
        std::atan2(rotation(1, 0), rotation(0, 0)) - outcome_.turn_rad, 2 * std::numbers::pi);
    headings_rad_.push_back(outcome_.turn_rad);
    const auto in_loop = frame + 1 - std::ssize(motion_.start);
    if (in_loop <= 0) return;
    for (std::size_t limb = 0; limb < peak_heights_m_.size(); ++limb) {
      const int body = simulator_.foot_bodies_[limb];
      if (body < 0) continue;
      const Limb& source = simulator_.body_.limbs[limb];
      const double height_m = data_.xpos[3 * body + 2] +
                              Vec3(data_.xmat + 9 * body + 6).dot(source.foot_m) -
                              source.foot_radius_m;
      peak_heights_m_[limb] = std::max(peak_heights_m_[limb], height_m);
      if (in_loop % std::ssize(motion_.loop) == 0)
        lifted_m_[limb] += std::exchange(peak_heights_m_[limb], 0);
    }
    cycles_ = static_cast<int>(in_loop / std::ssize(motion_.loop));
  }

  void sum_up() {
    const auto last = Eigen::ArrayXd::Map(headings_rad_.data(), std::ssize(headings_rad_))
                          .tail(std::min(std::ssize(motion_.loop), std::ssize(headings_rad_)));
    outcome_.heading_rad = last.mean();
    outcome_.wobble_rad = std::sqrt((last - last.mean()).square().mean());
    Conduct& conduct = outcome_.conduct;
    for (double* count : {&conduct.feet_down, &conduct.airborne, &conduct.dragging,
                          &conduct.colliding, &conduct.at_limit}) {
      *count /= tallied_;
    }
    for (double& load : outcome_.rms_loads) load = std::sqrt(load / tallied_);
    outcome_.clearance_m = simulator_.body_.leg_length_m();
    for (std::size_t limb = 0; limb < lifted_m_.size(); ++limb) {
      if ((judged_ >> limb & 1U) == 0) continue;
      outcome_.clearance_m = std::min(
          outcome_.clearance_m, cycles_ > 0 ? lifted_m_[limb] / cycles_ : peak_heights_m_[limb]);
    }
  }

  const Simulator& simulator_;
  const Motion& motion_;
  const mjModel& model_;
  mjData& data_;
  Frame stand_;
  double delay_frames_;
  double slack_rad_;
  unsigned judged_ = 0;  ///< the legs that must step properly
  unsigned limp_ = 0;
  bool jammed_ = false;  ///< a command is past the end of a shortened throw
  int tallied_ = 0;
  int cycles_ = 0;
  std::vector<double> headings_rad_;
  std::vector<double> frame_loads_;     ///< the peaks of this frame
  std::vector<double> peak_heights_m_;  ///< in this cycle
  std::vector<double> lifted_m_;        ///< summed over the cycles
  std::vector<Horn> horns_;
  std::optional<Recorder> recorder_;
  Outcome outcome_;
};

}  // namespace regait
