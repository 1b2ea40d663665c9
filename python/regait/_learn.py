from dataclasses import dataclass
from pathlib import Path
from typing import Any, overload

import gymnasium
import numpy as np

from . import _native
from ._commands import AnyGait, Robot
from ._learner import MAX_STEPS, Episode, Learner
from ._native import InputError
from ._policy import Policy
from ._results import Result, figures_html, shown
from ._running import run
from ._spaces import whole
from ._types import Array, Controller, Names, Progress, StrPath

USUAL_TRIALS = 20


@dataclass(frozen=True, repr=False)
class LearnResult:
    """What learn() makes of an environment. `learner` can run more episodes."""

    policy: Policy
    episodes: list[Episode]
    learner: Learner

    @property
    def trials(self) -> int:
        return len(self.episodes)

    @property
    def returns(self) -> Array:
        """The total reward of each episode. The first is your controller's alone."""
        return np.array([episode.total_reward for episode in self.episodes])

    @property
    def improved(self) -> bool:
        """Whether real episodes show `policy` to be better. If not, it is your controller."""
        return not self.policy.is_known_only

    def save(self, folder: StrPath, *, force: bool = False) -> None:
        """Writes learner.json and policy.json, as a set. Only `force` replaces earlier ones."""
        files = [
            ("learner.json", self.learner._native.text()),
            ("policy.json", self.policy._native.text()),
        ]
        _native.save_result_files(Path(folder), files, force)

    def _figures(self) -> dict[str, Any]:
        returns = " ".join(f"{value:.4g}" for value in self.returns)
        return {"trials": self.trials, "improved": self.improved, "returns": returns}

    def __repr__(self) -> str:
        figures = ", ".join(f"{name}={text}" for name, text in shown(self._figures()).items())
        return f"<regait.learn: {figures}>"

    def _repr_html_(self) -> str:
        return figures_html("regait.learn", self._figures())


def learn_in(
    env: gymnasium.Env[Any, Any],
    controller: Controller,
    *,
    trials: int = USUAL_TRIALS,
    seed: int = 0,
    max_steps: int = MAX_STEPS,
    out: StrPath | None = None,
    force: bool = False,
    progress: Progress | None = None,
) -> LearnResult:
    if not isinstance(env, gymnasium.Env):
        raise InputError(f"{env!r} is not one Gymnasium environment; give what gymnasium.make does")
    trials = whole(trials, "trials", 1, _native.MAX_TRIALS)
    learner = Learner(env.observation_space, env.action_space, controller, seed=seed)
    for name in ("learner.json", "policy.json") if out is not None else ():
        _native.require_writable(Path(out or "", name), force)
    try:
        for done in range(1, trials + 1):
            try:
                learner.run(env, max_steps)
            finally:
                if out is not None:
                    learner.save(Path(out, "learner.json"), force=True)
            if progress:
                progress("trial", done, trials)
    except BaseException as error:
        vars(error)["learner"] = learner
        error.add_note("regait: this exception's `learner` holds the episodes so far")
        raise
    policy = learner.policy()
    if out is not None:
        policy.save(Path(out, "policy.json"), force=force)
    return LearnResult(policy, learner.episodes, learner)


def learn_on(
    robot: Robot,
    *,
    gait: AnyGait | None = None,
    terrain: StrPath | None = None,
    damage: Names = (),
    seconds: float | None = None,
    starts: int | None = None,
    generations: int | None = None,
    fault: Names = (),
    body: StrPath | None = None,
    method: str | None = None,
    trials: int | None = None,
    runs: int | None = None,
    start_from: StrPath | Result | None = None,
    seed: int = 0,
    threads: int = 0,
    out: StrPath | None = None,
    force: bool = False,
    progress: Progress | None = None,
) -> Result:
    return run("learn", _native.learn, locals(), in_memory=True)


learn_in.__qualname__ = learn_on.__qualname__ = "learn"  # for Python's own complaints


@overload
def learn(
    env: gymnasium.Env[Any, Any],
    controller: Controller,
    *,
    trials: int = ...,
    seed: int = ...,
    max_steps: int = ...,
    out: StrPath | None = ...,
    force: bool = ...,
    progress: Progress | None = ...,
) -> LearnResult: ...
@overload
def learn(env: Robot, controller: None = None, **options: Any) -> Result: ...
def learn(env: Any, controller: Controller | None = None, **options: Any) -> LearnResult | Result:
    """Learns where to take over from a controller that is nearly good enough.

        result = regait.learn(gymnasium.make("Pendulum-v1"), controller, trials=15, seed=0)
        action = result.policy(observation)

    `env` needs a Box observation, and a Discrete or Box action. `controller(observation)` gives an
    action; it is called once at every step, and its reset(), if any, before each episode.

    It runs `trials` episodes (20) and no others, each cut off after `max_steps` (10,000). They
    include those that compare a policy with the controller, so `improved` needs about 6 or more.
    With `out`, it saves learner.json after each, and policy.json at the end.

    Given a robot in place of `env`, this is the command `regait learn`, with its options as
    keywords and `start_from` for --from: regait.learn("biped", terrain="slope").
    """
    if controller is not None:
        return learn_in(env, controller, **options)
    if isinstance(env, gymnasium.Env) or (isinstance(env, str) and env in gymnasium.registry):
        raise InputError("give what gymnasium.make() returns, and a function of the observation")
    return learn_on(env, **options)
