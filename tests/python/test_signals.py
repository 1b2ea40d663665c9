"""Signals and closed streams, for the program and for the module."""

import os
import signal
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import boards
import regait as module
from program import Regait

JOINT_COUNT = 12
PLAY_SCRIPT = """
import sys
import regait
regait.play(sys.argv[1], sys.argv[2], driver="ssc32", port=sys.argv[3], seconds=600, yes=True)
"""


@pytest.fixture(scope="module")
def walker(tmp_path_factory):
    """A calibrated robot and its gait."""
    regait = Regait(tmp_path_factory.mktemp("walker"))
    legs = tomllib.loads(module.robot("servobot"))["leg"]
    joints = [f"{leg['name']}_{joint}" for leg in legs for joint in ("swing", "lift")]
    lines = (
        f"{joint} = {{channel = {index}, centre = 1500, per_degree = 10, min = 600, max = 2400}}\n"
        for index, joint in enumerate(joints)
    )
    robot = regait.folder / "robot.toml"
    robot.write_text(module.robot("servobot") + "\n[calibration.pulse]\n" + "".join(lines))
    regait("gait", robot, "--out", "gait")
    return regait.folder / "gait", robot


@pytest.fixture(params=["program", "module"])
def start_walk(request, walker):
    """Returns the process and its board, once frames are arriving."""
    gait, robot = walker
    board = boards.Ssc32()
    if request.param == "program":
        command = [Regait.program, "play", gait, "--robot", robot, "--seconds", "600", "--yes"]
        command += ["--driver", "ssc32", "--port", board.port]
    else:
        command = [sys.executable, "-c", PLAY_SCRIPT, gait, robot, board.port]
    environment = os.environ | {"PYTHONPATH": str(Path(module.__file__).parent.parent)}
    processes = []

    def start(closed_descriptors=()):
        def prepare():
            signal.signal(signal.SIGQUIT, signal.SIG_DFL)  # a background shell ignores it
            for descriptor in closed_descriptors:
                os.close(descriptor)

        # A process group of its own, with a parent outside it, can be suspended.
        processes.append(
            subprocess.Popen(command, env=environment, preexec_fn=prepare, process_group=0)
        )
        board.wait_for(lambda: len(board.frames(JOINT_COUNT)) > 5)
        return processes[0], board

    yield start
    for process in processes:
        process.kill()
        process.wait()
    board.unplug()


@pytest.mark.parametrize("number", [signal.SIGQUIT, signal.SIGUSR1])
def test_a_signal_that_would_end_or_suspend_a_walk_releases_the_servos(start_walk, number):
    process, board = start_walk()
    process.send_signal(signal.SIGTSTP)
    process.send_signal(number)
    assert process.wait(timeout=60) >= 0
    board.wait_for(lambda: board.released)


def test_the_port_never_becomes_a_standard_descriptor(start_walk):
    process, board = start_walk(closed_descriptors=(0, 1, 2))
    targets = [os.readlink(f"/proc/{process.pid}/fd/{descriptor}") for descriptor in range(3)]
    assert targets == [os.devnull] * 3
    assert not board.faults


@pytest.mark.parametrize("options", [(), ("--json",)])
def test_a_search_is_saved_when_the_reader_of_its_output_has_left(regait, options):
    read_end, write_end = os.pipe()
    os.close(read_end)
    command = [regait.program, "gait", "servobot", "--out", regait.folder / "out", *options]
    status = subprocess.call(command, stdout=write_end, stderr=write_end)
    os.close(write_end)
    assert status == 0
    regait("score", "out", "--robot", "servobot")


def test_output_that_a_full_disk_loses_is_still_a_failure(regait):
    with open("/dev/full", "w") as full:
        assert subprocess.call([regait.program, "robot", "servobot"], stdout=full) == 1
