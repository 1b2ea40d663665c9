"""Stable-Baselines3 with the RL Zoo's tuned settings, from scratch and as a residual."""

import time

import gymnasium
import numpy as np
import torch
from stable_baselines3 import DQN, PPO, SAC
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.vec_env import DummyVecEnv, VecNormalize

from control_tasks import fresh_returns

CART_POLE_PPO = dict(
    envs=8, steps=100_000, n_steps=32, batch_size=256, gae_lambda=0.8, gamma=0.98, n_epochs=20,
    learning_rate=lambda left: 1e-3 * left, clip_range=lambda left: 0.2 * left,
)  # fmt: skip
CART_POLE_DQN = dict(
    steps=50_000, learning_rate=2.3e-3, batch_size=64, buffer_size=100_000, learning_starts=1000,
    target_update_interval=10, train_freq=256, gradient_steps=128, exploration_fraction=0.16,
    exploration_final_eps=0.04, policy_kwargs={"net_arch": [256, 256]},
)  # fmt: skip
ACROBOT_DQN = dict(
    steps=100_000, learning_rate=6.3e-4, batch_size=128, buffer_size=50_000, learning_starts=0,
    target_update_interval=250, train_freq=4, gradient_steps=-1, exploration_fraction=0.12,
    exploration_final_eps=0.1, policy_kwargs={"net_arch": [256, 256]},
)  # fmt: skip
ACROBOT_PPO = dict(
    envs=16, steps=1_000_000, normalize=True, n_steps=256, gae_lambda=0.94, n_epochs=4,
)  # fmt: skip
PENDULUM_PPO = dict(
    envs=4, steps=100_000, n_steps=1024, gamma=0.9, learning_rate=1e-3, use_sde=True,
    sde_sample_freq=4,
)  # fmt: skip

# The Zoo has no biped. It gets CartPole's settings, with its small inputs normalised.
SETTINGS = {
    "pendulum": {SAC: dict(steps=20_000, learning_rate=1e-3), PPO: PENDULUM_PPO},
    "cartpole": {PPO: CART_POLE_PPO, DQN: CART_POLE_DQN},
    "acrobot": {PPO: ACROBOT_PPO, DQN: ACROBOT_DQN},
    "biped": {PPO: CART_POLE_PPO | {"normalize": True}, DQN: CART_POLE_DQN | {"normalize": True}},
}


class Residual(gymnasium.Wrapper):
    """The action is added to the controller's. A Discrete one steps up or down from it."""

    def __init__(self, env, controller):
        super().__init__(env)
        self.controller = controller
        space = env.action_space
        if isinstance(space, gymnasium.spaces.Discrete):
            self.low, self.high, self.middle = 0, space.n - 1, space.n - 1
            self.action_space = gymnasium.spaces.Discrete(2 * space.n - 1)
        else:
            self.low, self.high, self.middle = space.low, space.high, 0

    def reset(self, **options):
        self.seen, info = self.env.reset(**options)
        return self.seen, info

    def step(self, action):
        summed = np.clip(self.controller(self.seen) + action - self.middle, self.low, self.high)
        self.seen, *rest = self.env.step(summed)
        return self.seen, *rest


class Examiner(BaseCallback):
    """Tests the frozen policy each time the episodes have grown by a tenth, off the clock.

    A pass is credited to just after the last test that failed, which favours the baseline.
    """

    def __init__(self, make, target):
        super().__init__()
        self.make, self.target = make, target
        self.episodes = self.tested_at = 0
        self.cpu_s, self.solved = 0.0, False

    def _on_training_start(self):
        self.resumed_s = time.process_time()

    def act(self, seen):
        normalizer = self.model.get_vec_normalize_env()
        seen = normalizer.normalize_obs(seen) if normalizer else seen
        return self.model.predict(seen, deterministic=True)[0]

    def passes(self):
        screen = fresh_returns(self.make, self.act, 8)
        return screen.mean() + screen.std() >= self.target and (
            fresh_returns(self.make, self.act).mean() >= self.target
        )

    def _on_step(self):
        self.episodes += int(self.locals["dones"].sum())
        if self.episodes > 1.1 * self.tested_at:
            spent_s = time.process_time() - self.resumed_s
            self.solved = bool(self.passes())
            if not self.solved:
                self.tested_at, self.cpu_s = self.episodes, self.cpu_s + spent_s
            self.resumed_s = time.process_time()
        return not self.solved


def train(task, algorithm, settings, residual, seed):
    torch.set_num_threads(1)
    settings = dict(settings)
    steps = settings.pop("steps")
    make = (lambda: Residual(task.make(), task.controller)) if residual else task.make
    env = DummyVecEnv([make] * settings.pop("envs", 1))
    if settings.pop("normalize", False):
        env = VecNormalize(env)
    examiner = Examiner(make, task.target)
    algorithm("MlpPolicy", env, seed=seed, device="cpu", **settings).learn(steps, examiner)
    return {"solved": examiner.solved, "episodes": examiner.tested_at + 1, "cpu_s": examiner.cpu_s}


def variants(name):
    for algorithm, settings in SETTINGS[name].items():
        for residual in (False, True):
            label = algorithm.__name__ + (", residual" if residual else "")
            yield label, (algorithm, settings, residual)
