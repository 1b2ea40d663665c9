import os
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Discrete

from . import _native
from ._types import Array, Names, StrPath, listed

LARGEST = 100.0


class StiltBiped(gymnasium.Env[Array, np.int64]):
    """The biped of Yamada et al., registered as regait/StiltBiped-v0. A step is one stride.

    It sees the stance leg's pitch, pitch rate and roll rate, in radians and seconds. Action i is
    i / 2 times the linear controller's gain, so that controller is `lambda observation: 2`.

    A fall earns -1 and terminates. With `progress_reward`, so does not crossing in time, and each
    stride earns up to 0.009. `info` has distance_m and is_success.
    """

    def __init__(
        self, terrain: StrPath = "slope", fault: Names = (), progress_reward: bool = True
    ) -> None:
        self._plant = _native.Biped(os.fspath(terrain), listed(fault), progress_reward)
        self._gains_s = self._plant.gains_s()
        self.observation_space = Box(-LARGEST, LARGEST, (3,), np.float64)
        self.action_space = Discrete(len(self._gains_s))

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        super().reset(seed=seed)
        return np.array(self._plant.reset(int(self.np_random.integers(2**63)))), self._info()

    def step(self, action: int | np.int64) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        if not self.action_space.contains(action):
            raise _native.InputError(f"the action is {action!r}; give one in {self.action_space}")
        seen, reward, terminated, truncated = self._plant.step(self._gains_s[action])
        return np.clip(seen, -LARGEST, LARGEST), reward, terminated, truncated, self._info()

    def _info(self) -> dict[str, Any]:
        return {"distance_m": self._plant.distance_m(), "is_success": self._plant.crossed()}
