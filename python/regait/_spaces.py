"""Between Gymnasium's spaces and the library's lists of numbers."""

from typing import Any

import numpy as np
from gymnasium.spaces import Box, Discrete, Space

from . import _native
from ._native import InputError


def numbers_of(value: Any, what: str) -> list[float]:
    try:
        numbers: list[float] = np.asarray(value, float).ravel().tolist()
    except (TypeError, ValueError) as error:
        raise InputError(f"{what} is {value!r}; give a number or an array") from error
    return numbers


def sane_numbers(value: Any, what: str, count: int) -> list[float]:
    """Checked here too, so that a bad one never reaches a controller that keeps state."""
    numbers = numbers_of(value, what)
    if len(numbers) != count or not all(abs(each) <= _native.MAX_MAGNITUDE for each in numbers):
        raise InputError(f"{what} is {value!r}; give {count} finite number{'s' * (count != 1)}")
    return numbers


def whole(value: Any, what: str, low: int, high: int) -> int:
    if not (isinstance(value, int | np.integer) and low <= int(value) <= high):
        raise InputError(f"{what} is {value!r}; give a whole number from {low} to {high}")
    return int(value)


def require_controller(controller: Any) -> None:
    if not callable(controller):
        raise InputError(f"the controller is {controller!r}; give a function of the observation")


def inputs_of(space: Space[Any]) -> int:
    if not isinstance(space, Box):
        raise InputError(
            f"the observation space is {space}; give a Box, as "
            "gymnasium.wrappers.FlattenObservation makes"
        )
    if not 1 <= space.low.size <= _native.MAX_INPUTS:
        raise InputError(
            f"an observation has {space.low.size} numbers; give at most {_native.MAX_INPUTS}, by "
            "keeping those that matter with gymnasium.wrappers.TransformObservation"
        )
    return space.low.size


class Actions:
    """An action space that the learner can act in."""

    def __init__(self, space: Space[Any]) -> None:
        self.listed: list[list[float]] = []
        self.ranges: list[tuple[float, float]] = []
        if isinstance(space, Discrete) and space.n <= _native.MAX_ACTIONS:
            self.listed = [[float(space.start + index)] for index in range(space.n)]
        elif (
            isinstance(space, Box)
            and space.is_bounded()
            and np.issubdtype(space.dtype, np.floating)
            and 1 <= space.low.size <= _native.MAX_CONTROLS
        ):
            self.ranges = list(
                zip(space.low.ravel().tolist(), space.high.ravel().tolist(), strict=True)
            )
        else:
            raise InputError(
                f"the action space is {space}; give a Discrete of at most {_native.MAX_ACTIONS}, "
                f"or a Box of at most {_native.MAX_CONTROLS} floats with finite bounds, as "
                "gymnasium.wrappers.TransformAction can make"
            )
        self.space = space

    def control_of(self, action: Any, what: str = "the controller's action") -> list[float]:
        """A Box's action is held within its bounds."""
        control = numbers_of(action, what)
        fits = len(control) == len(self.ranges) if self.ranges else control in self.listed
        if not fits or any(value != value for value in control):
            raise InputError(f"{what} is {action!r}; give one in {self.space}")
        if not self.ranges:
            return control
        return [
            min(max(value, low), high)
            for value, (low, high) in zip(control, self.ranges, strict=True)
        ]

    def action_of(self, control: list[float]) -> Any:
        if isinstance(self.space, Discrete):
            return int(control[0])
        return np.array(control, self.space.dtype).reshape(self.space.shape)

    def require_match(self, policy: _native.Policy, source: str) -> None:
        """A saved policy must never give an action outside this space."""
        if self.listed:
            fits = bool(policy.actions) and all(action in self.listed for action in policy.actions)
        else:
            corners = policy.actions or np.transpose(policy.control_ranges()).tolist()
            fits = policy.controls() == len(self.ranges) and all(
                self.control_of(corner) == corner for corner in corners
            )
        if not fits:
            raise InputError(
                f"{source} acts outside {self.space}; give the space that it learned in"
            )
