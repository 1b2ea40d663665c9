"""Plays an exported CSV on scene.xml in plain MuJoCo. It shares no code with regait."""

import csv
import math
import statistics

import mujoco
import numpy as np

SECONDS = 5
FRAME_S = 0.02


def read_frames(path):
    with open(path, newline="") as file:
        header, *rows = csv.reader(file)
    return header[1:], np.array(rows, dtype=float)[:, 1:]


def as_built(scene, seed):
    """Friction 0.6-1, 80-107 % of the torque, 78-97 % of the speed, 75-125 % of the gain, up to
    20 % more mass and up to 20 ms of delay. For an AX-12A: 1.2-1.6 N m and 4.8-6 rad/s."""
    random = np.random.default_rng(seed)
    model = mujoco.MjModel.from_xml_path(str(scene))
    friction, torque, speed, gain, mass, delay_s = random.uniform(
        [0.6, 0.8, 0.777, 0.75, 1, 0], [1, 1.067, 0.971, 1.25, 1.2, 0.02]
    )
    model.geom_friction[:, 0] = friction
    model.actuator_forcerange *= torque
    model.dof_damping *= torque / speed
    model.actuator_gainprm *= gain
    model.actuator_biasprm *= gain
    model.body_mass *= mass
    model.body_inertia *= mass
    mujoco.mj_setConst(model, mujoco.MjData(model))
    return model, delay_s


def play(model, delay_s, joints, frames):
    data = mujoco.MjData(model)
    mujoco.mj_resetDataKeyframe(model, data, model.key("stand").id)
    columns = [joints.index(model.joint(joint).name) for joint in model.actuator_trnid[:, 0]]
    feet = set(range(1, model.nbody)) - set(model.body_parentid)
    low, high = model.jnt_range[1:].T
    turn, tilt, tallies = 0.0, 0.0, []
    for step in range(round(SECONDS / model.opt.timestep)):
        row = int(max(0, data.time - delay_s) / FRAME_S + 1e-6)
        data.ctrl[:] = frames[min(row, len(frames) - 1), columns]
        mujoco.mj_step(model, data)
        if step % 5 or data.time < 0.1:
            continue
        turned = data.xmat[1].reshape(3, 3)
        turn += math.remainder(math.atan2(turned[1, 0], turned[0, 0]) - turn, math.tau)
        tilt = max(tilt, math.acos(min(1, turned[2, 2])))
        pairs = model.geom_bodyid[data.contact.geom]
        floored = {pair.max() for pair in pairs if pair.min() == 0}
        angles = data.qpos[7:]
        tallies.append(
            {
                "feet_down": len(floored & feet) / len(feet),
                "airborne": not floored,
                "dragging": bool(floored - feet),
                "colliding": any(pair.min() > 0 for pair in pairs),
                "at_limit": bool(((angles < low) | (angles > high)).any()),
            }
        )
    return {
        "speed_m_s": data.qpos[0] / SECONDS,
        "left_m": data.qpos[1],
        "turn_deg": math.degrees(turn),
        "veer_deg": abs(math.degrees(turn)),
        "tilt_deg": math.degrees(tilt),
    } | {key: statistics.fmean(tally[key] for tally in tallies) for key in tallies[0]}


def medians(results):
    return {key: statistics.median(result[key] for result in results) for key in results[0]}


def replay(scene, joints, frames, robots=5, seed=0):
    """Medians over as-built robots."""
    return medians(
        [play(*as_built(scene, [seed, robot]), joints, frames) for robot in range(robots)]
    )
