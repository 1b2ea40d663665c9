#include "physics/simulator.hpp"

#include <algorithm>

#include "physics/faults.hpp"
#include "physics/rollout.hpp"
#include "physics/scene.hpp"

namespace regait {
namespace {

constexpr int kFineStepsAFrame = 10;
}  // namespace

Simulator::Simulator(Body body, Fidelity fidelity, const Terrain& terrain)
    : body_(std::move(body)),
      model_(compile_text(
          scene_text(body_, fidelity == Fidelity::kFine ? Feet::kTrue : Feet::kBalls, terrain))),
      folded_(fidelity != Fidelity::kFine),
      steps_a_frame_(folded_ ? (fidelity == Fidelity::kCoarse ? 1 : 3) : kFineStepsAFrame),
      limb_of_body_(model_->nbody, -1) {
  int joint = 0;
  for (const Limb& limb : body_.limbs) {
    int id = -1;
    for (const Link& link : limb.links) {
      id = mj_name2id(model_.get(), mjOBJ_BODY, link.name.c_str());
      if (id >= 0) limb_of_body_[id] = static_cast<int>(foot_bodies_.size());
      if (limb.works())
        drives_.push_back({joint, static_cast<int>(foot_bodies_.size()),
                           static_cast<int>(&link - limb.links.data()),
                           model_->jnt_qposadr[model_->body_jntadr[id]], model_->body_dofadr[id],
                           link.joint});
      ++joint;
    }
    foot_bodies_.push_back(id);
  }
  // MuJoCo would otherwise put a diverged robot back at the start and carry on.
  model_->opt.disableflags |= mjDSBL_AUTORESET | mjDSBL_SENSOR;
  // An explicit spring is stable only while stiffness x step^2 is small beside the inertia.
  for (const Drive& drive : drives_) {
    const Motor& motor = drive.source.motor;
    const auto ringing = [&](double step_s) {
      return motor.stiffness_n_m_rad * step_s * step_s /
             (motor.armature_kg_m2 + step_s * motor.damping_n_m_s_rad() +
              1 / model_->dof_invweight0[drive.velocity] / 4);
    };
    while (ringing(kFrameS / steps_a_frame_) > 1 && steps_a_frame_ < 10 * kFineStepsAFrame)
      ++steps_a_frame_;
  }
  model_->opt.timestep = kFrameS / steps_a_frame_;
  if (folded_) simplify_solver();
  // The many blocks of a terrain need the tree of bounding boxes.
  if (!terrain.points().empty()) model_->opt.disableflags &= ~mjDSBL_MIDPHASE;
}

void Simulator::simplify_solver() {
  model_->opt.solver = mjSOL_PGS;
  model_->opt.iterations = 10;
  model_->opt.disableflags |= mjDSBL_EULERDAMP | mjDSBL_ISLAND | mjDSBL_MIDPHASE | mjDSBL_MULTICCD;
}

void Simulator::vary(const Variation& variation, Workspace& workspace) const {
  mjModel& model = *workspace.model;
  for (int geom = 0; geom < model.ngeom; ++geom) model.geom_friction[3 * geom] = variation.friction;
  mju_scl(model.body_mass, model_->body_mass, variation.mass, static_cast<int>(model.nbody));
  mju_scl(model.body_inertia, model_->body_inertia, variation.mass,
          3 * static_cast<int>(model.nbody));
  mju_scl(model.actuator_forcerange, model_->actuator_forcerange, variation.torque,
          2 * static_cast<int>(model.nu));
  mju_scl(model.actuator_gainprm, model_->actuator_gainprm, variation.stiffness,
          mjNGAIN * static_cast<int>(model.nu));
  mju_scl(model.actuator_biasprm, model_->actuator_biasprm, variation.stiffness,
          mjNBIAS * static_cast<int>(model.nu));
  mju_scl(model.dof_damping, model_->dof_damping, variation.torque / variation.speed,
          static_cast<int>(model.nv));
  // Implicit damping is the same as step x damping more inertia. Put that way, the contact solver
  // sees it too, which keeps long steps true.
  mju_addScl(model.dof_armature, model_->dof_armature, model.dof_damping,
             folded_ ? model.opt.timestep : 0, static_cast<int>(model.nv));
  clear_faults(*model_, model);
  for (const Fault& fault : variation.faults) apply_fault(fault, body_, model);
  mj_setConst(&model, workspace.data.get());
  mj_resetDataKeyframe(&model, workspace.data.get(), 0);
}

Simulator::Workspace Simulator::take_workspace() const {
  if (const std::scoped_lock lock(idle_mutex_); !idle_.empty()) {
    Workspace workspace = std::move(idle_.back());
    idle_.pop_back();
    return workspace;
  }
  const MujocoScope scope;
  return {ModelPointer(mj_copyModel(nullptr, model_.get())),
          DataPointer(mj_makeData(model_.get()))};
}

void Simulator::keep_workspace(Workspace workspace) const {
  const std::scoped_lock lock(idle_mutex_);
  idle_.push_back(std::move(workspace));
}

Outcome Simulator::run(const Motion& motion, const Variation& variation, double duration_s,
                       const Promising& promising, Recording* recording) const {
  const MujocoScope scope;
  Workspace workspace = take_workspace();
  Outcome outcome;
  try {
    vary(variation, workspace);
    outcome = Rollout(*this, motion, variation, workspace, recording).play(duration_s, promising);
  } catch (const MujocoError&) {
    // The workspace may have been left in the middle of a step, so it is not used again.
    outcome.failed = true;
    return outcome;
  }
  keep_workspace(std::move(workspace));
  return outcome;
}

Simulator::Walk::Walk(const Simulator& simulator, const Variation& variation, double x_m,
                      double heading_rad, Recording* recording)
    : simulator_(simulator), workspace_(simulator.take_workspace()) {
  const MujocoScope scope;
  simulator.vary(variation, workspace_);
  mjtNum* place = workspace_.data->qpos;
  place[0] = x_m;
  place[3] = std::cos(heading_rad / 2);
  place[6] = std::sin(heading_rad / 2);
  played_.loop = {simulator.body_.stand()};
  rollout_ = std::make_unique<Rollout>(simulator, played_, variation, workspace_, recording);
}

Simulator::Walk::~Walk() {
  if (!spoiled_) simulator_.keep_workspace(std::move(workspace_));
}

bool Simulator::Walk::play(const Frame& frame) {
  const MujocoScope scope;
  played_.start.push_back(frame);
  try {
    return rollout_->play_frame();
  } catch (const MujocoError&) {
    spoiled_ = true;
    return false;
  }
}

TrunkState Simulator::Walk::trunk() const {
  const mjtNum* q = workspace_.data->qpos;
  return {Vec3(q), Eigen::Quaterniond(q[3], q[4], q[5], q[6]).toRotationMatrix(),
          Vec3(workspace_.data->qvel + 3)};
}

Outcome Simulator::Walk::finish() {
  Outcome outcome = rollout_->finish();
  outcome.failed = outcome.failed || spoiled_;
  return outcome;
}

}  // namespace regait
