"""`calibrate` with a simulated person at a joint whose true angle the test knows."""

import ctypes
import math
import os
import re
import resource
import shutil
import signal
import subprocess
import tomllib

import pytest

import boards
import robot_files

CENTRE_US = 1500


def import_with_range(regait, low_deg, high_deg):
    """A hexapod whose first joint, j_a0, has the given end stops."""
    stops = f'lower="{math.radians(low_deg)}" upper="{math.radians(high_deg)}"'
    text = robot_files.hexapod().text().replace('lower="-1.5" upper="1.5"', stops, 1)
    (regait.folder / "robot.urdf").write_text(text)
    regait("import", "robot.urdf", "--out", "robot")
    return regait.folder / "robot/robot.toml"


def read_prompt(run):
    """The console's text up to its next question, or "" at its end."""
    text = ""
    while not re.search(r"(\]:|us:|Enter\.|\[y/n\]|\? \[\d+\]) $", text):
        if not (character := run.stderr.read(1)):
            return ""
        text += character
    return text


def calibrate_first_joint(regait, robot, board, per_degree, middle_deg):
    """Follows each instruction, and jogs on past each limit. Returns the angles that were asked."""
    run = regait.start("calibrate", robot, *board.link, "--joint", "j_a0", stdin=subprocess.PIPE)
    answers, asked_deg, pulse_us, pulse_before_test_us = [], [], CENTRE_US, None

    def plan_jogs(start_us, goal_us):
        count = max(1, math.ceil(abs(goal_us - start_us) / 400))
        return [f"{start_us + (goal_us - start_us) * (n + 1) / count:.0f}" for n in range(count)]

    while prompt := read_prompt(run):
        if found := re.search(r"at (\S+) us: $", prompt):
            pulse_us = float(found[1])
        if "middle of its travel" in prompt:
            answers = plan_jogs(pulse_us, CENTRE_US + per_degree * middle_deg)
        elif found := re.search(r"turned (\d+) degrees from there, (either way|with .)", prompt):
            asked_deg.append(int(found[1]))
            sign = -1 if found[2] == "with -" else 1
            answers = plan_jogs(pulse_us, CENTRE_US + sign * abs(per_degree) * asked_deg[-1])
        elif "Jog until" in prompt:
            answers = plan_jogs(pulse_us, CENTRE_US)
        elif found := re.search(r"Jog with (.)", prompt):
            answers = [f"{found[1]}400"] * 3
        elif "Watch the leg" in prompt:
            pulse_before_test_us = board.goals[0]
        elif "Did the" in prompt:
            answers = ["y" if (board.goals[0] - pulse_before_test_us) * per_degree > 0 else "n"]
        run.stdin.write((answers.pop(0) if answers else "") + "\n")
        run.stdin.flush()
    run.communicate()
    assert run.returncode == 0
    return asked_deg


@pytest.mark.parametrize(
    ("low_deg", "high_deg", "per_degree"),
    [(-31, 31, 11), (-6, 70, -7.5), (-70, 6, 10), (-1, 60, -10)],
)
def test_no_jog_passes_an_end_stop_and_each_requested_jog_fits(
    regait, plug, low_deg, high_deg, per_degree
):
    robot = import_with_range(regait, low_deg, high_deg)
    board = plug(boards.Maestro, limits_us=(500, 2500))
    asked_deg = calibrate_first_joint(regait, robot, board, per_degree, (low_deg + high_deg) / 2)
    angles_deg = [(goals[0] - CENTRE_US) / per_degree for _, goals in board.log if goals[0]]
    assert low_deg - 0.1 <= min(angles_deg) < low_deg + 0.5
    assert high_deg - 0.5 < max(angles_deg) <= high_deg + 0.1
    assert 20 <= asked_deg[0] <= max(-low_deg, high_deg)
    saved = tomllib.loads(robot.read_text())["calibration"]["pulse"]["j_a0"]
    assert (saved["centre"], saved["per_degree"]) == pytest.approx(
        (CENTRE_US, per_degree), abs=0.03
    )


def test_a_scale_test_that_reaches_the_end_stop_asks_for_the_angle(regait, plug):
    robot = import_with_range(regait, -31, 31)
    board = plug(boards.Maestro)
    answers = "0\n\n+450\n\n\n\ny\n+400\n\n-400\n\n"
    done = regait("calibrate", robot, *board.link, input=answers)
    assert "How many degrees has it turned? [31]" in done.stderr
    assert all(1190 <= goals[0] <= 1810 for _, goals in board.log if goals[0])
    assert tomllib.loads(robot.read_text())["calibration"]["pulse"]["j_a0"]["per_degree"] == 10


def test_a_wrong_scale_or_limit_is_asked_again_without_restarting_the_joint(regait, hexapod, plug):
    robot = hexapod.bare.with_name("retried.toml")
    robot.write_text(hexapod.bare.read_text())
    board = plug(boards.Maestro)
    scale = "", "+450", ""  # first accepted without a jog
    upper = "1400", "", "1700", ""  # first below the standing pose
    lower = "1600", "", "1300", ""  # first above it
    answers = "\n".join(("0", "", *scale, "", "y", *upper, *lower, ""))
    done = regait("calibrate", robot, *board.link, input=answers)
    assert done.stderr.count("That cannot be right") == 3
    assert done.stderr.count("1 of 18") == 1
    assert tomllib.loads(robot.read_text())["calibration"]["pulse"] == {
        "j_a0": {"channel": 0, "centre": 1500, "per_degree": 10, "min": 1300, "max": 1700}
    }


def test_a_joint_that_cannot_be_saved_is_printed(regait, hexapod, plug):
    def forbid_file_growth():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))

    robot = hexapod.bare.with_name("full_disk.toml")
    robot.write_text(hexapod.bare.read_text())
    board = plug(boards.Dynamixel2)
    done = regait(
        *("calibrate", robot, *board.link, "--protocol", "2"),
        input="4\n2000\n\n\ny\n\n-300\n\n",
        preexec_fn=forbid_file_growth,
        status=1,
    )
    assert "could not be written" in done.stderr
    assert "--out" not in done.stderr
    assert tomllib.loads(done.stderr.splitlines()[-1]) == {
        "j_a0": {"id": 4, "centre": 2000, "per_degree": 11.378, "min": 1700, "max": 2114}
    }
    assert robot.read_text() == hexapod.bare.read_text()
    board.wait_for(lambda: board.released)


def test_an_unwritable_directory_is_refused_without_advising_out(regait, hexapod, plug):
    def drop_permission_override():
        ctypes.CDLL(None).prctl(24, 1)  # PR_CAPBSET_DROP, CAP_DAC_OVERRIDE

    directory = shutil.copytree(hexapod.bare.parent, regait.folder / "read_only")
    os.chmod(directory, 0o555)
    board = plug(boards.Maestro)
    done = regait(
        "calibrate", directory, *board.link, preexec_fn=drop_permission_override, status=2
    )
    os.chmod(directory, 0o755)
    assert "calibrate a copy" in done.stderr
    assert "--out" not in done.stderr
