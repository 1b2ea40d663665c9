"""learn() returns a policy only if real episodes show that it beats the controller."""

import json
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.spaces import Box

import regait
from control_tasks import TASKS, NoisyReward, coupled_masses

FIXTURES = Path(__file__).parents[1] / "fixtures"


class EpisodeLog(gymnasium.Wrapper):
    def __init__(self, env):
        super().__init__(env)
        self.seeds, self.episodes = [], []

    def reset(self, *, seed=None, options=None):
        self.observation, info = self.env.reset(seed=seed)
        self.seeds.append(seed)
        self.episodes.append([])
        return self.observation, info

    def step(self, action):
        self.episodes[-1].append((self.observation, action))
        self.observation, *rest = self.env.step(action)
        return self.observation, *rest

    def find_seeds(self, policy):
        """The seeds of the episodes in which `policy` gives every action."""
        return [
            seed
            for seed, steps in zip(self.seeds, self.episodes, strict=True)
            if all(np.allclose(policy(observation), action) for observation, action in steps)
        ]


class SoftLanding(gymnasium.Env):
    """A descent that pays for time and thrust. Touching down faster than 0.5 is a crash."""

    observation_space = Box(-np.inf, np.inf, (2,), np.float64)
    action_space = Box(0, 3, (1,))

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.height, self.velocity = self.np_random.uniform(2, 4), 0.0
        return np.array([self.height, self.velocity]), {}

    def step(self, action):
        self.velocity += 0.1 * (float(action[0]) - 1)
        self.height += 0.1 * self.velocity
        has_landed = self.height <= 0
        reward = -0.1 - 0.3 * float(action[0])
        if has_landed:
            reward = 100 if self.velocity > -0.5 else -100
        return np.array([self.height, self.velocity]), reward, has_landed, False, {}


def descend_gently(observation):
    height, velocity = observation
    return [1 + 4 * (-0.25 - 0.4 * height - velocity)]


@pytest.mark.parametrize("name", ["pendulum", "cartpole", "biped"])
def test_the_returned_policy_and_the_controller_were_both_run_on_a_common_seed(name):
    task = TASKS[name]
    env = EpisodeLog(task.make())
    result = regait.learn(env, task.controller, trials=10)
    assert result.improved
    assert len(env.episodes) == 10
    policy_seeds, base_seeds = env.find_seeds(result.policy), env.find_seeds(task.controller)
    assert min(len(set(policy_seeds)), len(set(base_seeds))) >= 2
    assert set(policy_seeds) & set(base_seeds)


def test_one_episode_of_a_policy_is_no_evidence():
    task = TASKS["cartpole"]
    result = regait.learn(task.make(), task.controller, trials=3)
    assert result.returns[2] > 2 * result.returns[0]
    assert not result.improved


def test_a_policy_that_crashes_is_never_returned():
    env = SoftLanding()
    learner = regait.Learner(env.observation_space, env.action_space, descend_gently)
    for _ in range(5):
        learner.run(env, max_steps=200)
        assert learner.policy().is_known_only
    assert learner.episodes[0].total_reward > 0 > learner.episodes[2].total_reward


def test_a_later_fall_does_not_return_a_policy_that_was_never_run():
    task = TASKS["biped"]
    result = regait.learn(task.make(), task.controller, trials=2)
    assert all(episode.terminated for episode in result.episodes)
    assert result.returns[1] > result.returns[0]
    assert not result.improved


def test_noise_is_rarely_taken_for_a_gain():
    verdicts = [
        regait.learn(
            NoisyReward(np.random.default_rng(seed)), lambda _: [0], trials=8, seed=seed
        ).improved
        for seed in range(40)
    ]
    assert sum(verdicts) <= 4


def test_resuming_in_the_middle_of_a_comparison_equals_an_unbroken_run(tmp_path):
    task = coupled_masses(1)
    env = task.make()
    arguments = env.observation_space, env.action_space, task.controller
    unbroken = regait.learn(env, task.controller, trials=7)
    learner = regait.Learner(*arguments)
    for _ in range(7):
        learner.run(env)
        learner.save(tmp_path / "learner.json", force=True)
        learner = regait.Learner.load(tmp_path / "learner.json", *arguments)
    assert learner.episodes == unbroken.episodes
    assert unbroken.improved
    observation = env.reset(seed=1)[0]
    assert learner.policy()(observation) == unbroken.policy(observation)


def test_load_asks_the_controller_for_a_known_control_that_the_file_lacks(tmp_path):
    class Controller:
        def reset(self):
            self.gain = 0.5

        def __call__(self, observation):
            return self.gain * observation

    learner = regait.Learner.load(
        FIXTURES / "trials-format-1.json", Box(0, 2, (1,)), Box(-1, 1, (1,)), Controller()
    )
    learner.save(tmp_path / "learner.json")
    steps = json.loads((tmp_path / "learner.json").read_text())["trials"][0]["steps"]
    assert [step["known_control"] for step in steps] == [[0.25], [0.75]]
