import os
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._types import Array, Names, StrPath, listed


class Gait:
    """What a gait.json holds. Any function that takes a gait file also takes one of these."""

    def __init__(self, native: _native.Gait) -> None:
        self._native = native

    @classmethod
    def load(cls, path: StrPath) -> "Gait":
        """Reads a gait.json."""
        return cls.parse(_native.read_file(path), os.fspath(path))

    @classmethod
    def parse(cls, text: str, source: str = "gait.json") -> "Gait":
        return cls(_native.Gait.parse(text, source))

    @property
    def legs(self) -> list[str]:
        return self._native.legs

    @property
    def joints(self) -> list[str]:
        """The names of the columns of frames()."""
        return self._native.joints()

    def frames(self, seconds: float = 5, motion: str | None = None) -> Array:
        """Joint targets in radians, a row every 20 ms from standing, as in an exported CSV."""
        return np.array(self._native.frames(seconds, motion))

    def activations(self) -> tuple[NDArray[np.uint16], NDArray[np.uint16]]:
        """The start and the loop, one for each 100 ms. Bit 2i lifts leg i; 2i + 1 draws it back.

        Both are empty for a gait that has only frames.
        """
        start, loop = self._native.activations()
        return np.array(start, np.uint16), np.array(loop, np.uint16)

    def save(self, path: StrPath, *, force: bool = False) -> None:
        """Writes a gait.json. Only `force` replaces a file."""
        _native.require_writable(path, force)
        _native.write_file(path, self._native.text(), force)

    def __reduce__(self) -> tuple[Any, ...]:
        return Gait.parse, (self._native.text(),)

    def __repr__(self) -> str:
        return f"<regait.Gait for {len(self.legs)} legs>"


class GaitSearch:
    """The gait search with a fitness of your own, such as another simulator's.

        gaits = search.ask()
        search.tell([distance_walked(gait.frames()) for gait in gaits])

    The default method's gaits have frames(), and method="paper" gives activations().
    """

    def __init__(
        self,
        robot: StrPath | Mapping[str, Any],
        *,
        damage: Names = (),
        method: str = "best",
        pace: str = "safe",
        motion: str = "forward",
        seed: int = 0,
    ) -> None:
        path = robot["file"] if isinstance(robot, Mapping) else os.fspath(robot)
        given = {"method": method, "pace": pace, "motion": motion, "seed": seed}
        self._given = {"robot": path, "damage": listed(damage), **given}
        self._told: list[list[float]] = []
        self._native = _native.GaitSearch.of(self._given)

    def ask(self) -> list[Gait]:
        """The gaits to try. They stay the same until tell()."""
        return [Gait(native) for native in self._native.ask()]

    def tell(self, fitness: ArrayLike) -> None:
        """One number for each gait, higher for better. NaN marks one that could not be tried."""
        numbers = np.asarray(fitness, float).ravel().tolist()
        self._native.tell(numbers)
        self._told.append(numbers)

    @property
    def best(self) -> Gait:
        """The fittest so far. If your fitness is noisy, try it again before you trust it."""
        return Gait(self._native.best())

    @property
    def best_fitness(self) -> float:
        return self._native.best_fitness()

    def __getstate__(self) -> tuple[dict[str, Any], list[list[float]]]:
        return self._given, self._told

    def __setstate__(self, state: tuple[dict[str, Any], list[list[float]]]) -> None:
        self._given, self._told = state[0], []
        self._native = _native.GaitSearch.of(self._given)
        for fitness in state[1]:
            self._native.ask()
            self.tell(fitness)
