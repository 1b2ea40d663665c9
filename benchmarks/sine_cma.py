"""The peer: pycma tuning a 31-number sine gait for a hexapod, over MuJoCo's batch rollout."""

import math
import tomllib

import cma
import mujoco
import numpy as np
from mujoco import rollout

FRAME_S = 0.02
ROLLOUT_S = 3
POPULATION = 32
GENERATIONS = 110  # on two models each: 7,040 rollouts
FOOT_RADIUS_M = 0.005


def standing(model):
    data = mujoco.MjData(model)
    mujoco.mj_resetDataKeyframe(model, data, 0)
    mujoco.mj_forward(model, data)
    return data


def lowest_point(model, data, body):
    (geom,) = np.flatnonzero(model.geom_bodyid == body)
    mesh = model.geom_dataid[geom]
    vertices = model.mesh_vert[model.mesh_vertadr[mesh] :][: model.mesh_vertnum[mesh]]
    points = vertices @ data.geom_xmat[geom].reshape(3, 3).T + data.geom_xpos[geom]
    return points[points[:, 2].argmin()]


class SineGait:
    def __init__(self, folder):
        self.scene = str(folder / "scene.xml")
        legs = tomllib.loads((folder / "robot.toml").read_text())["leg"]
        self.joints = [joint for leg in legs for joint in leg["joints"]]
        model = mujoco.MjModel.from_xml_path(self.scene)
        data = standing(model)
        self.stand = data.ctrl.copy()
        self.feet, signs = [], []
        for leg in legs:
            ids = [model.joint(name).id for name in leg["joints"]]
            body = model.jnt_bodyid[ids[-1]]
            sole = lowest_point(model, data, body)
            moves = [np.cross(data.xaxis[joint], sole - data.xanchor[joint]) for joint in ids]
            signs.append(np.sign([moves[0][0], moves[1][2], moves[2][1] * sole[1]]))
            centre = sole + np.array([0, 0, FOOT_RADIUS_M]) - data.xpos[body]
            self.feet.append((model.body(body).name, centre @ data.xmat[body].reshape(3, 3)))
        self.signs = np.array(signs)

    def frames(self, numbers, seconds):
        rate_hz = np.clip(1.6 + 0.6 * numbers[0], 0.5, 2)
        amplitudes = [0.35, 0.25, 0] + 0.3 * numbers[1:4]
        offsets = 0.3 * np.append(0, numbers[4:6])
        lags = np.append(0, math.pi / 2 + numbers[6:8])
        phases = math.pi * np.array([0, 1, 1, 0, 0, 1]) + 0.5 * np.append(0, numbers[8:13])
        own = numbers[13:].reshape(6, 3)
        amplitudes = amplitudes + 0.1 * own[:, :1] * [1, 0, 0]
        offsets = offsets + np.column_stack([0.15 * own[:, 1], 0.05 * own[:, 2], np.zeros(6)])
        times = np.arange(round(seconds / FRAME_S))[:, None, None] * FRAME_S
        waves = np.sin(math.tau * rate_hz * times + phases[:, None] + lags)
        swing = np.minimum(times / 0.3, 1) * self.signs * (offsets + amplitudes * waves)
        return self.stand + swing.reshape(len(times), -1)

    def fast_model(self, friction, torque, speed, mass):
        """One step a frame, ball feet, the floor alone, and damping folded into the armature."""
        spec = mujoco.MjSpec.from_file(self.scene)
        for geom in spec.geoms:
            geom.contype = 0
            geom.conaffinity = int(geom.parent.name == "trunk")
        spec.geom("floor").contype = 1
        for index, (body, centre) in enumerate(self.feet):
            ball = spec.body(body).add_geom(name=f"foot{index}", size=[FOOT_RADIUS_M, 0, 0])
            ball.pos, ball.contype = centre, 0
            spec.add_sensor(
                type=mujoco.mjtSensor.mjSENS_FRAMEPOS,
                objtype=mujoco.mjtObj.mjOBJ_GEOM,
                objname=ball.name,
            )
        model = spec.compile()
        model.opt.timestep, model.opt.iterations = FRAME_S, 10
        model.opt.solver = mujoco.mjtSolver.mjSOL_PGS
        for flag in ("EULERDAMP", "ISLAND", "MIDPHASE"):
            model.opt.disableflags |= getattr(mujoco.mjtDisableBit, f"mjDSBL_{flag}")
        model.geom_friction[:, 0] = friction
        model.actuator_forcerange *= torque
        model.dof_damping *= torque / speed
        model.dof_armature += FRAME_S * model.dof_damping
        model.body_mass *= mass
        model.body_inertia *= mass
        mujoco.mj_setConst(model, mujoco.MjData(model))
        return model

    def scores(self, model, controls):
        data = standing(model)
        kind = mujoco.mjtState.mjSTATE_FULLPHYSICS
        start = np.zeros(mujoco.mj_stateSize(model, kind))
        mujoco.mj_getState(model, data, start, kind)
        states, sensors = rollout.rollout(model, data, start, controls)
        forward, left, _, w, x, y, z = states[:, -1, 1:8].T
        heading = np.arctan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z))
        feet_down = (sensors[:, :, 2::3] < FOOT_RADIUS_M).mean(axis=(1, 2))
        straight = (forward - np.abs(left)) / ROLLOUT_S - 0.2 * np.abs(heading)
        return straight - 3 * np.maximum(0, 0.45 - feet_down)

    def search(self, seed):
        """Returns 5 s of frames for the tuned gait, which starts as a tripod."""
        models = [self.fast_model(0.9, 1, 0.91, 1), self.fast_model(0.65, 0.85, 0.8, 1.15)]
        options = {"popsize": POPULATION, "seed": seed, "verbose": -9}
        strategy = cma.CMAEvolutionStrategy(np.zeros(31), 0.4, options)
        for _ in range(GENERATIONS):
            candidates = strategy.ask()
            controls = np.array([self.frames(numbers, ROLLOUT_S) for numbers in candidates])
            total = sum(self.scores(model, controls) for model in models)
            strategy.tell(candidates, list(-total))
        return self.frames(strategy.mean, 5.1)
