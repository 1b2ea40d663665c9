import os
from collections.abc import Sequence
from typing import Any, NamedTuple

import gymnasium
import numpy as np
from gymnasium.spaces import Space

from . import _native
from ._native import InputError
from ._policy import Policy, reset_controller
from ._spaces import Actions, inputs_of, numbers_of, require_controller, sane_numbers, whole
from ._types import Controller, StrPath

MAX_STEPS = 10_000


class Episode(NamedTuple):
    total_reward: float
    steps: int
    known_steps: int  # left to your controller
    terminated: bool


class Learner:
    """Learns where to take over from `controller`, for those who own the loop.

        action = learner.ask(observation)
        observation, reward, terminated, truncated, _ = env.step(action)
        learner.tell(observation, reward, terminated, truncated)

    Only the first ask() of an episode takes long. Bad input raises InputError and changes nothing.
    """

    def __init__(
        self,
        observation_space: Space[Any],
        action_space: Space[Any],
        controller: Controller,
        *,
        seed: int = 0,
    ) -> None:
        require_controller(controller)
        self.controller = controller
        self._inputs = inputs_of(observation_space)
        self._actions = Actions(action_space)
        seed = whole(seed, "seed", 0, 2**64 - 1)
        self._native = _native.Learner(
            self._inputs, self._actions.listed, self._actions.ranges, seed
        )
        self._asked = False
        self._told: tuple[float, list[float]] | None = None  # of the last step of an open episode

    @classmethod
    def load(
        cls,
        path: StrPath,
        observation_space: Space[Any],
        action_space: Space[Any],
        controller: Controller,
    ) -> "Learner":
        """Goes on from a learner.json exactly as the saved one would have.

        `controller` is called for each saved step that has no `known_control`.
        """
        learner = cls(observation_space, action_space, controller)

        def compute_known_control(numbers: list[float]) -> list[float]:
            if len(numbers) != learner._inputs:
                raise InputError(f"has {len(numbers)} inputs; give the space that it learned in")
            observation = np.array(numbers, observation_space.dtype).reshape(
                observation_space.shape or ()
            )
            return learner._actions.control_of(controller(observation))

        learner._native = _native.Learner(
            _native.read_file(path),
            os.fspath(path),
            compute_known_control,
            lambda: reset_controller(controller),
        )
        saved = learner._native.known_only()
        learner._actions.require_match(saved, os.fspath(path))
        if saved.inputs != learner._inputs:
            raise InputError(f"{path} has {saved.inputs} inputs; give the space that it learned in")
        return learner

    def ask(self, observation: Any) -> Any:
        """The action to take. After an episode's end, this begins the next."""
        if self._asked:
            raise InputError("the last action has no outcome yet; call tell(), or abandon()")
        seen = sane_numbers(observation, "the observation", self._inputs)
        if self._told is None:
            reset_controller(self.controller)
        known = self._actions.control_of(self.controller(observation))
        if self._told is None:
            _, control = self._native.begin(seen, known)
        else:
            _, control = self._native.advance(self._told[0], seen, known)
        self._asked = True
        return self._actions.action_of(control)

    def tell(
        self, observation: Any, reward: Any, terminated: bool = False, truncated: bool = False
    ) -> None:
        """What came of the action. `terminated`: nothing can follow. `truncated`: time ran out."""
        if not self._asked:
            raise InputError("tell() has no action to judge; call ask() first")
        (earned,) = sane_numbers(reward, "the reward", 1)
        # A fall may well garble the observation, and nothing is learned from that one.
        seen = [] if terminated else sane_numbers(observation, "the observation", self._inputs)
        if terminated or truncated:
            self._native.end(earned, seen, bool(terminated))
        self._asked, self._told = False, None if terminated or truncated else (earned, seen)

    def abandon(self) -> None:
        """Ends an open episode at its last good step, as after a sensor fault."""
        if self._told and not self._asked:
            self._native.abandon_after(*self._told)
        self._native.abandon()
        self._asked, self._told = False, None

    def run(self, env: gymnasium.Env[Any, Any], max_steps: int = MAX_STEPS) -> Episode:
        """Plays one episode and learns from it. Whatever is raised, the steps so far are kept."""
        max_steps = whole(max_steps, "max_steps", 1, 10**7)
        self.abandon()
        observation, _ = env.reset(seed=self.get_next_seed())
        try:
            for step in range(1, max_steps + 1):
                observation, reward, terminated, truncated, _ = env.step(self.ask(observation))
                self.tell(observation, reward, terminated, truncated or step == max_steps)
                if terminated or truncated:
                    break
        finally:
            self.abandon()
        return self.episodes[-1]

    def get_next_seed(self) -> int:
        """The seed for the next episode's env.reset(). Episodes that are compared get the same."""
        return self._native.get_next_seed() % 2**31

    def reset_validation(self) -> None:
        """After the plant has changed: earlier episodes no longer show that a policy is better."""
        self.abandon()
        self._native.reset_validation()

    def trial_policy(self) -> Policy:
        """What the next episode should do, for playing it elsewhere. Then call learn_from()."""
        return Policy(self._native.trial_policy(), self.controller, self._actions)

    def learn_from(
        self,
        observations: Sequence[Any],
        actions: Sequence[Any],
        rewards: Sequence[Any],
        terminated: bool | Sequence[bool] = False,
    ) -> None:
        """Takes a logged episode. `observations` has one more than the others: the last.

        A Box's actions are held within its bounds, as the environment will have held them.
        """
        if self._asked or self._told:
            raise InputError("an episode is open; finish it, or call abandon() first")
        reset_controller(self.controller)
        self._native.learn_from(
            [numbers_of(seen, "an observation") for seen in observations],
            [self._actions.control_of(self.controller(seen)) for seen in observations[:-1]],
            [self._actions.control_of(action, "a logged action") for action in actions],
            numbers_of(rewards, "the rewards"),
            any(numbers_of(terminated, "terminated")[-1:]),
        )

    def policy(self) -> Policy:
        """The policy to keep. It is your controller until real episodes show one to be better."""
        return Policy(self._native.policy(), self.controller, self._actions)

    @property
    def episodes(self) -> list[Episode]:
        return [Episode(*row) for row in self._native.history()]

    def save(self, path: StrPath, *, force: bool = False) -> None:
        """Writes the finished episodes, which are its whole state, as a learner.json."""
        _native.require_writable(path, force)
        _native.write_file(path, self._native.text(), force)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_native": self._native.text(), "_asked": False, "_told": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        # The text holds every known_control, so neither callback is called.
        native = _native.Learner(state["_native"], "a pickle", lambda _: [], lambda: None)
        vars(self).update(state, _native=native)

    def __repr__(self) -> str:
        return f"<regait.Learner after {len(self.episodes)} episodes>"
