"""Each command as a function. docs/commands.md describes the options in full."""

import sysconfig

from . import _native
from ._gaits import Gait
from ._results import Result
from ._running import run, stopping_safely
from ._types import Names, Progress, StrPath, listed

Robot = StrPath | Result
AnyGait = StrPath | Gait | Result


def gait(
    robot: Robot,
    *,
    damage: Names = (),
    start_from: AnyGait | None = None,
    method: str = "best",
    model: str | None = None,
    motion: str = "forward",
    pace: str | None = None,
    generations: int | None = None,
    rollouts: int | None = None,
    seed: int = 0,
    threads: int = 0,
    out: StrPath | None = None,
    force: bool = False,
    progress: Progress | None = None,
) -> Result:
    """Evolves a gait for a built-in robot, a robot.toml or the result of import_robot().

    `start_from` is the command's --from. Files are written only if `out` names a folder.
    `progress(unit, done, total)` is called now and then.
    """
    return run("gait", _native.gait, locals(), in_memory=True)


def score(
    gait: AnyGait,
    robot: Robot,
    *,
    damage: Names = (),
    model: str | None = None,
    seed: int = 0,
    threads: int = 0,
    out: StrPath | None = None,
    force: bool = False,
) -> Result:
    """Says how fast a gait walks on a robot. With `out`, it also makes a report."""
    return run("score", _native.score, locals())


def import_robot(
    file: StrPath,
    *,
    servo: str | None = None,
    forward: str | None = None,
    up: str | None = None,
    out: StrPath | None = None,
    force: bool = False,
) -> Result:
    """Makes a robot.toml from a URDF, xacro or MJCF file, in `out` or a new folder in runs/."""
    arguments = locals() | {"xacro_folder": sysconfig.get_path("scripts")}
    return run("import_robot", _native.import_robot, arguments)


def calibrate(
    robot: Robot,
    *,
    driver: str,
    port: str,
    baud: int | None = None,
    protocol: int | None = None,
    damage: Names = (),
    joints: Names = (),
) -> Result:
    """Finds each servo's channel, centre, scale and limits by asking, and saves them in `robot`."""
    with stopping_safely():
        return run("calibrate", _native.calibrate, locals())


def export(
    gait: AnyGait,
    robot: Robot | None = None,
    *,
    to: str,
    out: StrPath,
    damage: Names = (),
    seconds: float | None = None,
    motion: str | None = None,
    servos: str | None = None,
    frame_ms: float | None = None,
    max_frames: int | None = None,
    skip_checks: bool = False,
    force: bool = False,
) -> Result:
    """Writes a gait as activations, csv, c, arduino, arduino-pca9685, opencat or ros2.

    Without a robot, it writes a policy.json as c; a Policy has its own export_c().
    """
    return run("export", _native.export, locals())


def bridge(board: str, *, out: StrPath, force: bool = False) -> Result:
    """Writes a sketch that lets calibrate() and play() use an arduino or an arduino-pca9685."""
    return run("bridge", _native.bridge, locals())


def play(
    gait: AnyGait,
    robot: Robot,
    *,
    driver: str,
    port: str,
    baud: int | None = None,
    protocol: int | None = None,
    damage: Names = (),
    seconds: float | None = None,
    motion: Names = (),
    yes: bool = False,
    skip_checks: bool = False,
) -> Result:
    """Walks a real robot, after asking unless `yes`.

    Ctrl-C makes it stop, sit and release, and a second one, or SIGQUIT, makes it go limp at once.
    """
    with stopping_safely():
        return run("play", _native.play, locals() | {"motion": listed(motion)})


def recover(
    robot: Robot,
    gait: AnyGait,
    *,
    trials: int | None = None,
    pace: str = "safe",
    seconds: float | None = None,
    damage: Names = (),
    trial_command: str | None = None,
    simulate: Names | None = None,
    driver: str | None = None,
    port: str | None = None,
    baud: int | None = None,
    protocol: int | None = None,
    yes: bool = False,
    skip_checks: bool = False,
    seed: int = 0,
    threads: int = 0,
    out: StrPath | None = None,
    force: bool = False,
) -> Result:
    """Finds what is wrong from a few real walks, and a gait that goes straight.

    Trials are kept in `out` or in runs/, and the same call resumes them. `simulate=[]` is a hidden
    robot with no damage.
    """
    if (driver is None) != (port is None):
        raise _native.InputError("driver and port go together; give both or neither")
    with stopping_safely(drives_servos=port is not None):
        return run("recover", _native.recover, locals())


def reproduce(
    paper: str,
    *,
    runs: int | None = None,
    seed: int = 0,
    threads: int = 0,
    out: StrPath | None = None,
    force: bool = False,
    progress: Progress | None = None,
) -> Result:
    """Runs the experiments of the "hexapod" or the "biped" paper again."""
    arguments = dict(locals())
    tasks = [_native.reproduce_hexapod, _native.reproduce_biped]
    task = tasks[_native.index_of_name(paper, ["hexapod", "biped"], "paper")]
    return run("reproduce", task, arguments, in_memory=True)


def robot(name: str) -> str:
    """The file of a built-in robot, or of the biped, to copy and edit."""
    return _native.robot_text(name)
