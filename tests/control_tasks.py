"""Gymnasium tasks, each with a controller that is not good enough."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import gymnasium
import numpy as np

FIRST_FRESH_SEED = 5_000_000
FRESH_EPISODES = 100


@dataclass
class Task:
    make: Callable
    controller: Callable
    target: float  # the mean return that solves it
    trials: int


def balance_only(seen):
    if seen[0] < 0.8:
        return np.zeros(1, np.float32)
    torque = -10 * math.atan2(seen[1], seen[0]) - 2 * seen[2]
    return np.array([min(max(torque, -2), 2)], np.float32)


def biased_cart_pole():
    env = gymnasium.make("CartPole-v1")
    bias = np.array([0, 0, 0.05, 0], np.float32)
    return gymnasium.wrappers.TransformObservation(env, lambda seen: seen + bias, None)


def angle_only(seen):
    return int(seen[2] + 0.3 * seen[3] > 0)


def pump_one_way(seen):
    return 2 if seen[5] > 0 else 1


def biped():
    return gymnasium.make("regait:regait/StiltBiped-v0")


TASKS = {
    "pendulum": Task(lambda: gymnasium.make("Pendulum-v1"), balance_only, -200, 10),
    "cartpole": Task(biased_cart_pole, angle_only, 475, 15),
    "acrobot": Task(lambda: gymnasium.make("Acrobot-v1"), pump_one_way, -100, 30),
    # A crossing earns about 0.6 and any other episode about -0.8, so this is 9 crossings in 10.
    "biped": Task(biped, lambda seen: 2, 0.45, 50),
}


def unwind(seen):
    return np.array([-10 * math.atan2(seen[1], seen[0]) - 2 * seen[2]], np.float32).clip(-2, 2)


def falls_only():
    return gymnasium.wrappers.TransformObservation(
        gymnasium.make("CartPole-v1", sutton_barto_reward=True), lambda seen: seen - 0.03, None
    )


OTHER_TASKS = {
    "pendulum, PD everywhere": Task(lambda: gymnasium.make("Pendulum-v1"), unwind, -200, 10),
    "cartpole, falls only": Task(falls_only, angle_only, -0.05, 15),
    "acrobot, no pumping": Task(lambda: gymnasium.make("Acrobot-v1"), lambda seen: 1, -100, 30),
    "mountain car": Task(lambda: gymnasium.make("MountainCar-v0"), lambda seen: 2, -110, 20),
    "mountain car, continuous": Task(
        lambda: gymnasium.make("MountainCarContinuous-v0"), lambda seen: [0.5], 90, 10
    ),
}


class CoupledMasses(gymnasium.Env):
    """A ring of masses under steady side forces, to be held at 0. At most 8 have a motor."""

    def __init__(self, count):
        self.count, self.motors = count, min(count, 8)
        self.observation_space = gymnasium.spaces.Box(-np.inf, np.inf, (2 * count,), np.float64)
        self.action_space = gymnasium.spaces.Box(-1, 1, (self.motors,))

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.places, self.speeds = self.np_random.uniform(-1, 1, self.count), np.zeros(self.count)
        return np.concatenate([self.places, self.speeds]), {}

    def step(self, action):
        reward = -np.mean(self.places[: self.motors] ** 2)
        forces = -self.places - self.speeds
        forces[: self.motors] = 3 * action + (-1.0) ** np.arange(self.motors)
        forces += 0.5 * np.sin(np.roll(self.places, 1)) + self.np_random.normal(0, 0.1, self.count)
        self.speeds = self.speeds + 0.1 * forces
        self.places = self.places + 0.1 * self.speeds
        return np.concatenate([self.places, self.speeds]), reward, False, False, {}


def coupled_masses(count):
    def soft_pd(seen):
        return (-0.5 * seen[:count] - 0.2 * seen[count:])[:8].clip(-1, 1)

    return Task(lambda: gymnasium.wrappers.TimeLimit(CoupledMasses(count), 100), soft_pd, -5, 15)


class NoisyReward(gymnasium.Env):
    """All policies are equal: the rewards are draws from `generator`, whatever the seed."""

    observation_space = gymnasium.spaces.Box(-np.inf, np.inf, (1,), np.float64)
    action_space = gymnasium.spaces.Box(-1, 1, (1,))

    def __init__(self, generator):
        self.generator = generator

    def reset(self, *, seed=None, options=None):
        self.position, self.step_count = self.generator.normal(size=1), 0
        return self.position, {}

    def step(self, action):
        self.position = 0.9 * self.position + 0.1 * action
        self.step_count += 1
        return self.position, self.generator.normal(), False, self.step_count == 20, {}


def fresh_returns(make, act, episodes=FRESH_EPISODES):
    """Plays starts that no training sees, side by side. `act` maps observations to actions."""
    envs = {index: make() for index in range(episodes)}
    seen = {index: env.reset(seed=FIRST_FRESH_SEED + index)[0] for index, env in envs.items()}
    returns = np.zeros(episodes)
    while seen:
        for index, action in zip(list(seen), act(np.array(list(seen.values()))), strict=True):
            seen[index], reward, terminated, truncated, _ = envs[index].step(action)
            returns[index] += reward
            if terminated or truncated:
                del seen[index]
    return returns


def mean_return(task, policy, episodes=FRESH_EPISODES):
    return fresh_returns(task.make, lambda batch: map(policy, batch), episodes).mean()
