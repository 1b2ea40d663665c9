"""How often regait.learn says `improved` for a policy that held-out episodes do not show better.

The LunarLander tasks need Box2D and pygame-ce, and the MuJoCo tasks glfw and imageio.
"""

import argparse
import collections
import os

os.environ["OMP_NUM_THREADS"] = "1"

import gymnasium
import numpy as np

import regait
from control_tasks import NoisyReward, fresh_returns

HELD_OUT_EPISODES = 30
CRITICAL_T = 2.045  # two-sided, 5 %, 29 degrees of freedom


def make_lander_task(**options):
    from gymnasium.envs.box2d.lunar_lander import heuristic

    unwrapped = gymnasium.make("LunarLander-v3", **options).unwrapped
    return (
        lambda: gymnasium.make("LunarLander-v3", max_episode_steps=500, **options),
        lambda observation: heuristic(unwrapped, observation),
    )


def make_inverted_pendulum_task():
    return (
        lambda: gymnasium.make("InvertedPendulum-v5", max_episode_steps=300),
        lambda observation: [2 * observation[1] + 0.2 * observation[3]],
    )


def make_reacher_task():
    def compute_torques(observation):
        shoulder = np.arctan2(observation[2], observation[0])
        elbow = shoulder + np.arctan2(observation[3], observation[1])
        forearm = 0.11 * np.array([-np.sin(elbow), np.cos(elbow)])
        jacobian = np.array(
            [forearm + 0.1 * np.array([-np.sin(shoulder), np.cos(shoulder)]), forearm]
        )
        return -10 * jacobian @ observation[8:10] - 0.05 * observation[6:8]

    return lambda: gymnasium.make("Reacher-v5"), compute_torques


TASKS = {
    "lander": make_lander_task,
    "lander-continuous": lambda: make_lander_task(continuous=True),
    "lander-wind": lambda: make_lander_task(
        continuous=True, enable_wind=True, wind_power=20, turbulence_power=2
    ),
    "inverted-pendulum": make_inverted_pendulum_task,
    "reacher": make_reacher_task,
    "noise": lambda: (lambda: NoisyReward(np.random.default_rng()), lambda observation: [0]),
}


def compute_returns(make_env, policy):
    return fresh_returns(make_env, lambda batch: map(policy, batch), HELD_OUT_EPISODES)


def classify_gains(gains):
    """By a paired t-test."""
    margin = CRITICAL_T * gains.std(ddof=1) / np.sqrt(len(gains))
    return "tied" if abs(gains.mean()) <= margin else "better" if gains.mean() > 0 else "worse"


def count_verdicts(name, seeds, trial_counts):
    """The schedule does not depend on `trials`, so one run gives the verdict for each count."""
    make_env, controller = TASKS[name]()
    base_returns = compute_returns(make_env, controller)
    counts = collections.Counter()
    for seed in seeds:
        env = make_env()
        learner = regait.Learner(env.observation_space, env.action_space, controller, seed=seed)
        for trial_count in range(1, max(trial_counts) + 1):
            learner.run(env)
            if trial_count not in trial_counts:
                continue
            policy = learner.policy()
            if policy.is_known_only:
                counts["not improved"] += 1
            else:
                counts[classify_gains(compute_returns(make_env, policy) - base_returns)] += 1
    return dict(counts)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", nargs="*", default=list(TASKS), help=", ".join(TASKS))
    parser.add_argument("--first-seed", type=int, default=171)
    parser.add_argument("--seeds", type=int, default=6)
    parser.add_argument("--trials", type=int, nargs="+", default=[3, 6, 10])
    arguments = parser.parse_args()
    seeds = range(arguments.first_seed, arguments.first_seed + arguments.seeds)
    for name in arguments.tasks:
        print(name, count_verdicts(name, seeds, arguments.trials), flush=True)


if __name__ == "__main__":
    main()
