import os
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

StrPath = str | os.PathLike[str]
Names = str | Sequence[str]
Array = NDArray[np.float64]
Controller = Callable[[Any], Any]
Progress = Callable[[str, int, int], object]


def listed(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names)
