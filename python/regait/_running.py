"""What lies between a command's function and the library: files, the console and signals."""

import contextlib
import json
import os
import re
import signal
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from types import FrameType
from typing import Any

from ._gaits import Gait
from ._native import InputError
from ._results import Result
from ._types import listed

Task = Callable[[dict[str, Any]], str]

RESULT_FILES = {
    "gait": ["gait.json"],
    "import_robot": ["robot.toml", "scene.xml"],
    "recover": ["gait.json", "trials.csv", "recovery.json"],
    "learn": ["policy.json", "learner.json", "trials.csv", "gait.json", "imu.csv"],
    "reproduce": ["figures.csv", "figure2.csv", "figure4.csv", "figure5.csv", "figure6.csv"],
}

# The keys of a result that name saved files.
PATH_KEYS = {"file", "report", "folder"}

# By default these end or suspend the process in mid-stride, with the torque on.
STOP_SIGNALS = (
    signal.SIGINT,
    signal.SIGTERM,
    signal.SIGHUP,
    signal.SIGQUIT,
    signal.SIGUSR1,
    signal.SIGUSR2,
    signal.SIGALRM,
    signal.SIGXCPU,
    signal.SIGPWR,
)
IGNORED_SIGNALS = (signal.SIGTSTP, signal.SIGTTOU, signal.SIGPIPE)


class QuitRequest(SystemExit):
    """SIGQUIT, on which the native module releases the servos without sitting the robot down."""

    releases_at_once = True


def say(line: str) -> None:
    # A closed terminal must not keep a robot from sitting down.
    with contextlib.suppress(OSError, ValueError):
        if sys.stderr:
            print(line, file=sys.stderr)


def ask(question: str) -> str | None:
    try:
        return input(question + " ")
    except EOFError:
        return None


def raise_exit(number: int, _frame: FrameType | None) -> None:
    raise (QuitRequest if number == signal.SIGQUIT else SystemExit)(128 + number)


@contextlib.contextmanager
def stopping_safely(drives_servos: bool = True) -> Iterator[None]:
    """Turns the signals that would end the process at once into SystemExit, for a robot's sake.

    The caller's own handlers stay. Python lets only the main thread set any.
    """
    is_main_thread = threading.current_thread() is threading.main_thread()
    numbers = [
        number
        for number in STOP_SIGNALS + (IGNORED_SIGNALS if drives_servos else ())
        if is_main_thread and signal.getsignal(number) == signal.SIG_DFL
    ]
    for number in numbers:
        signal.signal(number, raise_exit if number in STOP_SIGNALS else signal.SIG_IGN)
    try:
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)


def as_path(name: str, value: Any, scratch: Path) -> Any:
    """Gaits and results that are only in memory are put where the library can read them."""
    if isinstance(value, Gait):
        value.save(scratch / name / "gait.json")
    elif isinstance(value, Result) and name == "robot" and "robot.toml" in value.files:
        return value["file"]
    elif isinstance(value, Result):
        if name == "robot" or not {"gait.json", "policy.json"} & value.files.keys():
            raise InputError(f"{name} is the result of {value.command}(), which holds no {name}")
        value.save(scratch / name)
    else:
        return os.fspath(value) if isinstance(value, os.PathLike) else value
    return str(scratch / name)


def read_result_files(command: str, figures: dict[str, Any]) -> dict[str, str]:
    """The text of the files that the command saved, by their paths within its output directory."""
    page = figures.get("report")
    files = {"report.html": Path(page).read_text("utf-8")} if page else {}
    data_names = re.findall(r'"(report[-\d]*-data/[^"/]+\.csv)"', files.get("report.html", ""))
    for name in [*RESULT_FILES.get(command, []), *data_names]:
        if (path := Path(page or figures["file"]).parent / name).exists():
            files[name] = path.read_text("utf-8")
    return files


def run(command: str, task: Task, arguments: dict[str, Any], in_memory: bool = False) -> Result:
    """With `in_memory`, and no `out`, the command leaves no files behind."""
    with tempfile.TemporaryDirectory(prefix="regait-") as scratch:
        given: dict[str, Any] = {"say": say, "ask": ask}
        given |= {name: as_path(name, value, Path(scratch)) for name, value in arguments.items()}
        for name in {"damage", "fault", "joints", "simulate"} & arguments.keys():
            given[name] = None if arguments[name] is None else listed(arguments[name])
        passing = in_memory and arguments["out"] is None
        figures = json.loads(task(given | ({"out": Path(scratch, "out")} if passing else {})))
        files = read_result_files(command, figures)
    if passing:
        figures |= dict.fromkeys(PATH_KEYS & figures.keys())
    return Result(command, figures, files)
