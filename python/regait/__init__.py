"""Makes a legged robot walk, and improves a controller that is nearly good enough.

    gait = regait.gait("servobot", damage=["0:throw=50%"], seed=1)
    result = regait.learn(gymnasium.make("Pendulum-v1"), controller, trials=15)

Bad input raises InputError, and work that ran and failed raises RunError.
"""

import gymnasium

from . import _mujoco  # noqa: F401

try:
    from ._native import InputError, RunError, version
except ImportError as error:
    raise ImportError(
        f"regait needs a system library ({error}): sudo apt-get install libassimp-dev libcsv-dev "
        "libfmt-dev libhwy-dev libpugixml-dev libserialport-dev libtbb-dev libtomlplusplus-dev"
    ) from error

from ._biped import StiltBiped
from ._commands import (
    bridge,
    calibrate,
    export,
    gait,
    import_robot,
    play,
    recover,
    reproduce,
    robot,
    score,
)
from ._gaits import Gait, GaitSearch
from ._learn import LearnResult, learn
from ._learner import Episode, Learner
from ._policy import Policy
from ._results import Result

__version__ = version()
__all__ = [
    "Episode",
    "Gait",
    "GaitSearch",
    "InputError",
    "LearnResult",
    "Learner",
    "Policy",
    "Result",
    "RunError",
    "StiltBiped",
    "bridge",
    "calibrate",
    "export",
    "gait",
    "import_robot",
    "learn",
    "play",
    "recover",
    "reproduce",
    "robot",
    "score",
]

gymnasium.register("regait/StiltBiped-v0", entry_point="regait:StiltBiped")
