import pickle
import subprocess

import gymnasium
import numpy as np
import pytest
from gymnasium.spaces import Box, Dict, Discrete, MultiDiscrete
from gymnasium.utils.env_checker import check_env

import regait
from control_tasks import OTHER_TASKS, TASKS, CoupledMasses, coupled_masses, mean_return

ALL = TASKS | OTHER_TASKS | {"masses": coupled_masses(2)}
TRIALS = {
    "pendulum": 6,
    "cartpole": 8,
    "acrobot": 6,
    "biped": 14,
    "cartpole, falls only": 8,
    "mountain car, continuous": 6,
    "masses": 6,
}


@pytest.fixture(scope="module", params=TRIALS)
def learned(request):
    task = ALL[request.param]
    env = gymnasium.wrappers.RecordEpisodeStatistics(task.make())
    result = regait.learn(env, task.controller, trials=TRIALS[request.param], seed=1)
    assert list(env.return_queue) == pytest.approx(result.returns)
    assert result.trials == TRIALS[request.param]
    return task, result


def test_a_failing_controller_is_mended_and_the_first_episode_is_its_own(learned):
    task, result = learned
    assert result.episodes[0].known_steps == result.episodes[0].steps
    assert mean_return(task, task.controller, 10) < task.target
    assert mean_return(task, result.policy, 30) >= task.target


HARNESS = """
#include <stdio.h>
#include "policy.c"
static double given[REGAIT_CONTROLS];
static void mine(const double* seen, double* control) {
  int part;
  for (part = 0; part < REGAIT_CONTROLS; ++part) control[part] = given[part];
  (void)seen;
}
int main(void) {
  double seen[REGAIT_INPUTS], out[REGAIT_CONTROLS + 1];
  while (fread(seen, sizeof seen, 1, stdin) == 1 && fread(given, sizeof given, 1, stdin) == 1) {
    out[0] = regait_policy(seen, mine, out + 1) == REGAIT_KNOWN;
    fwrite(out, sizeof out, 1, stdout);
  }
  return regait_policy_test();
}
"""


def test_the_c_file_decides_as_the_library_does_on_10000_states(learned, tmp_path):
    task, result = learned
    result.policy.export_c(tmp_path / "policy.c")
    (tmp_path / "main.c").write_text(HARNESS)
    for compiler in (["c++", "-xc++"], ["cc", "-std=c99"]):
        flags = ["-O2", "-Wall", "-Wextra", "-pedantic", "-Werror"]
        subprocess.run([*compiler, *flags, "main.c"], cwd=tmp_path, check=True)
    env, given, wanted = task.make(), [], []
    env.action_space.seed(0)
    seen, _ = env.reset(seed=0)
    for step in range(10_000):
        action, is_known = result.policy.decide(seen)
        given.append(np.append(seen.astype(float), task.controller(seen)))
        wanted.append(np.append(is_known, action))
        seen, _, *ended, _ = env.step(env.action_space.sample() if step % 5 == 0 else action)
        seen = env.reset()[0] if any(ended) else seen
    done = subprocess.run(
        [tmp_path / "a.out"], input=np.array(given).tobytes(), capture_output=True, check=True
    )
    found = np.frombuffer(done.stdout).reshape(10_000, -1)
    assert np.array_equal(found.astype(np.float32), np.array(wanted, np.float32))
    assert found[:, 0].mean() < 1


def test_the_gymnasium_checker_passes_the_biped():
    check_env(gymnasium.make("regait/StiltBiped-v0", terrain="step=20mm").unwrapped)


def test_ask_and_tell_a_log_a_file_and_a_pickle_all_give_the_same_policy(tmp_path):
    task = TASKS["pendulum"]
    env = task.make()
    spaces = env.observation_space, env.action_space, task.controller
    asked, logged = regait.Learner(*spaces, seed=3), regait.Learner(*spaces, seed=3)
    for seed in range(3):
        remote = logged.trial_policy()
        observations, actions, rewards = [env.reset(seed=seed)[0]], [], []
        for _ in range(200):
            actions.append(asked.ask(observations[-1]))
            assert actions[-1] == pytest.approx(remote(observations[-1]), abs=1e-3)
            seen, reward, *ended, _ = env.step(actions[-1])
            asked.tell(seen, reward, *ended)
            observations.append(seen)
            rewards.append(reward)
        logged.learn_from(observations, actions, rewards)
    # The log holds 32-bit actions, so later searches differ and each runs its own episodes.
    for _episode in range(7):
        asked.run(env)
        remote = logged.trial_policy()
        observations, actions, rewards = [env.reset(seed=logged.get_next_seed())[0]], [], []
        for _ in range(200):
            actions.append(remote(observations[-1]))
            seen, reward, *_ = env.step(actions[-1])
            observations.append(seen)
            rewards.append(reward)
        logged.learn_from(observations, actions, rewards)
    asked.save(tmp_path / "learner.json")
    asked.policy().save(tmp_path / "policy.json")
    policies = [
        regait.Learner.load(tmp_path / "learner.json", *spaces).policy(),
        regait.Policy.load(tmp_path / "policy.json", env.action_space, task.controller),
        pickle.loads(pickle.dumps(asked)).policy(),
        pickle.loads(pickle.dumps(asked.policy())),
    ]
    assert not logged.policy().is_known_only
    assert not asked.policy().is_known_only
    wanted = [asked.policy()(seen) for seen in observations]
    for policy in policies:
        assert [policy(seen) for seen in observations] == wanted
    with pytest.raises(regait.InputError, match="acts outside"):
        regait.Policy.load(tmp_path / "policy.json", Box(-1, 1, (1,)), task.controller)


def test_a_controller_that_never_fails_is_never_disturbed():
    def balance(seen):
        return int(np.dot([0.1, 0.3, 3, 1], seen) > 0)

    result = regait.learn(gymnasium.make("CartPole-v1"), balance, trials=4)
    assert not result.improved
    assert result.episodes == [(500, 500, 500, False)] * 4


def test_a_controller_with_state_is_reset_and_called_once_a_step_and_actions_stay_in_bounds():
    class Integral:
        calls = resets = 0

        def reset(self):
            self.resets, self.sum = self.resets + 1, 0

        def __call__(self, seen):
            self.calls, self.sum = self.calls + 1, self.sum + seen[0]
            return -50 * self.sum

    def checked(action):
        assert action in env.action_space
        return action

    controller = Integral()
    env = gymnasium.wrappers.TransformAction(CoupledMasses(1), checked, None)
    result = regait.learn(env, controller, trials=4, max_steps=30)
    assert (controller.calls, controller.resets) == (120, 4)
    assert not any(episode.terminated for episode in result.episodes)
    assert "<table>" in result._repr_html_()


def test_an_error_in_the_environment_loses_no_episode(tmp_path):
    steps = iter(range(10**6))
    env = gymnasium.wrappers.TransformReward(
        TASKS["pendulum"].make(), lambda reward: reward if next(steps) < 250 else np.nan
    )
    with pytest.raises(regait.InputError, match="reward is nan; give 1 finite") as caught:
        regait.learn(env, TASKS["pendulum"].controller, out=tmp_path)
    assert [episode.steps for episode in caught.value.learner.episodes] == [200, 50]
    saved = regait.Learner.load(
        tmp_path / "learner.json", env.observation_space, env.action_space, abs
    )
    assert saved.episodes == caught.value.learner.episodes


@pytest.mark.parametrize(
    ("observations", "actions", "words"),
    [
        (Dict(a=Box(0, 1)), Discrete(2), "FlattenObservation"),
        (Box(0, 1, (33,)), Discrete(2), "has 33 numbers; give at most 32"),
        (Box(0, 1), MultiDiscrete([2, 2]), "give a Discrete"),
        (Box(0, 1), Discrete(65), "at most 64"),
        (Box(0, 1), Box(0, np.inf), "finite bounds"),
        (Box(0, 1), Box(0, 1, (9,)), "at most 8"),
        (Box(0, 1), Discrete(2, start=1), r"controller's action is 0; give one in Discrete\(2"),
    ],
)
def test_what_cannot_be_learned_in_is_refused(observations, actions, words):
    with pytest.raises(regait.InputError, match=words):
        regait.Learner(observations, actions, lambda seen: 0).ask([0.5])


class Still(gymnasium.Env):
    """Nothing moves until the action is not 0. The goal is at 1."""

    observation_space = Box(-np.inf, np.inf, (1,), np.float64)

    def __init__(self, action_space):
        self.action_space = action_space

    def reset(self, *, seed=None, options=None):
        self.place = np.zeros(1)
        return self.place, {}

    def step(self, action):
        self.place = self.place + 0.1 * action
        return self.place, -abs(1 - self.place[0]), False, False, {}


@pytest.mark.parametrize("actions", [Box(-1, 1), Discrete(3, start=-1)])
def test_a_plant_that_stands_still_is_explored(actions):
    result = regait.learn(Still(actions), lambda seen: 0, trials=8, max_steps=40)
    assert result.returns[0] == -40
    assert result.improved
    assert result.returns[-1] > -10


def test_bad_readings_reach_no_controller_and_cost_no_good_step():
    given = []
    learner = regait.Learner(Box(0, 9), Box(0, 1), lambda seen: given.append(seen) or 0)
    for place in (1, 2, 3):
        learner.ask([place])
        with pytest.raises(regait.InputError, match="give 1 finite number"):
            learner.tell([1, 2], 1)
        learner.tell([place + 1], 1)
    with pytest.raises(regait.InputError, match="nan"):
        learner.ask([np.nan])
    with pytest.raises(regait.InputError, match="episode is open"):
        learner.learn_from([[1], [2]], [0], [1])
    learner.abandon()
    assert given == [[1], [2], [3]]
    learner.learn_from([[1], [2], [3]], [0, 0], [1, 1], terminated=[False, False])
    assert learner.episodes == [(3, 3, 3, False), (2, 2, 2, False)]
