import os
from typing import Any

from gymnasium.spaces import Space

from . import _native
from ._spaces import Actions, require_controller, sane_numbers
from ._types import Controller, StrPath


def reset_controller(controller: Controller) -> None:
    if callable(reset := getattr(controller, "reset", None)):
        reset()


class Policy:
    """A frozen hybrid controller: policy(observation) gives the action.

    It calls your controller once at every step, used or not, so that any state in it stays
    current. It can be pickled if your controller can.
    """

    def __init__(self, native: _native.Policy, controller: Controller, actions: Actions) -> None:
        require_controller(controller)
        self._native = native
        self._actions = actions
        self.controller = controller

    @classmethod
    def load(cls, path: StrPath, action_space: Space[Any], controller: Controller) -> "Policy":
        """Reads a policy.json."""
        native, actions = _native.Policy.load(path), Actions(action_space)
        actions.require_match(native, os.fspath(path))
        return cls(native, controller, actions)

    def __call__(self, observation: Any) -> Any:
        return self.decide(observation)[0]

    def decide(self, observation: Any) -> tuple[Any, bool]:
        """The action, and whether it is your controller's."""
        seen = sane_numbers(observation, "the observation", self._native.inputs)
        known = self._actions.control_of(self.controller(observation))
        is_known, control = self._native.decide(seen, known)
        return self._actions.action_of(control), is_known

    def reset(self) -> None:
        """Calls your controller's reset(), if it has one."""
        reset_controller(self.controller)

    @property
    def is_known_only(self) -> bool:
        """Whether it leaves every step to your controller."""
        return self._native.is_known_only()

    def save(self, path: StrPath, *, force: bool = False) -> None:
        """Writes a policy.json. Only `force` replaces a file."""
        _native.require_writable(path, force)
        _native.write_file(path, self._native.text(), force)

    def export_c(self, path: StrPath, *, force: bool = False) -> None:
        """Writes one C file with no dependencies. Its top says how to call it."""
        _native.require_writable(path, force)
        _native.write_file(path, self._native.c_source(), force)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_native": self._native.text()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _native=_native.Policy.parse(state["_native"], "a pickle"))

    def __repr__(self) -> str:
        does = "never takes" if self.is_known_only else "takes"
        return f"<regait.Policy that {does} over, in {self._actions.space}>"
