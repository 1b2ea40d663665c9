"""Loads the library of the mujoco package, wherever that is installed, for the native module.

Importing the package would do so too, but its step timers then slow every simulation down.
"""

import ctypes
import importlib.util
from pathlib import Path

package = importlib.util.find_spec("mujoco")
if package is None or package.origin is None:
    raise ImportError("regait needs MuJoCo: pip install mujoco-core==4.2.0")
for library in Path(package.origin).parent.glob("libmujoco.so.*"):
    ctypes.CDLL(str(library))
