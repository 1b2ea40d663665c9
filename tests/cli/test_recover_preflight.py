"""Every gait that `recover` offers or keeps passes the pre-flight check, for its diagnosis."""

import json
import math
import os
import re

import numpy as np
import pytest

import boards
import replay
import robot_files
from program import Regait
from pulse_calibration import add_calibration, get_leg_joints


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """A calibrated quadruped, `dog`, and its gait, `given`."""
    regait = Regait(tmp_path_factory.mktemp("preflight"))
    urdf = robot_files.dog().save(regait.folder / "source")
    regait("import", urdf, "--servo", "sg90", "--out", "dog")
    add_calibration(regait.folder / "dog/robot.toml")
    regait("gait", "dog", "--rollouts", "2000", "--out", "given")
    return regait.folder


@pytest.fixture
def recover(regait, home):
    def run_recover(*options, gait=home / "given", **more):
        words = ("recover", home / "dog", "--gait", gait, "--out", "out", "--json", *options)
        return regait(*words, env=os.environ | {"XDG_CACHE_HOME": str(home / "cache")}, **more)

    return run_recover


def read_leg_angles(gait_path, home, leg):
    """The leg's joint angles in every frame that is played, from standing and back to it."""
    frames = json.loads(gait_path.read_text())["frames"]
    columns = [
        frames["joints"].index(name) for name in get_leg_joints(home / "dog/robot.toml")[leg]
    ]
    rows = [frames["stand"]]
    for motion in frames["motions"]:
        rows += motion["start"] + motion["loop"] * 2 + motion["stop"] + [frames["stand"]]
    return np.array(rows)[:, columns]


def read_origin(gait_path):
    return json.loads(gait_path.read_text())["origin"]


def save_edited_gait(regait, home, edit_frames):
    gait = json.loads((home / "given/gait.json").read_text())
    edit_frames(gait["frames"])
    (regait.folder / "edited.json").write_text(json.dumps(gait))
    return regait.folder / "edited.json"


def fold_left_legs(frames):
    """Slowly, and within the limits, so that only the simulation can refuse it."""
    folded = np.array(frames["stand"])
    for index, name in enumerate(frames["joints"]):
        folded[index] += -0.9 * ("left_shin" in name)
    ramp = np.linspace(frames["stand"], folded, 30).tolist()
    frames["motions"][0] |= {"start": ramp, "loop": [ramp[-1]] * 25, "stop": ramp[::-1]}


def add_jerk(frames):
    frames["motions"][0]["loop"][3][0] += 0.5


@pytest.mark.parametrize("route", ["prompt", "command", "simulate", "port"])
def test_a_gait_that_does_not_walk_is_refused_before_any_work(regait, home, recover, route):
    board = boards.Ssc32()
    options = {
        "prompt": (),
        "command": ("--trial-command", "touch walked"),
        "simulate": ("--simulate", "none"),
        "port": ("--driver", "ssc32", "--port", board.port, "--yes"),
    }[route]
    gait = save_edited_gait(regait, home, fold_left_legs)
    error = recover(*options, "--trials", "1", gait=gait, input="", status=2).stderr
    board.unplug()
    assert "is not walking" in error
    assert board.log == []
    assert [path.name for path in regait.folder.iterdir()] == ["edited.json"]


def test_skip_checks_waives_only_the_simulation(regait, home, recover):
    options = ("--skip-checks", "--trials", "1", "--trial-command", "touch walked")
    recover(*options, gait=save_edited_gait(regait, home, add_jerk), status=2)
    assert not (regait.folder / "walked").exists()
    recover(*options, gait=save_edited_gait(regait, home, fold_left_legs), status=1)
    assert (regait.folder / "walked").exists()


def test_a_leg_that_is_found_locked_is_never_driven_again(regait, home, recover):
    # One reading may not identify the fault, but what is kept must pass the check.
    recover("--simulate", "0:locked", "--trials", "1")
    regait("export", "out", "--robot", home / "dog", "--to", "csv", "--out", "first.csv")
    result = json.loads(recover("--simulate", "0:locked", "--trials", "3").stdout)
    assert result["damage"] == ["right_front:locked"]
    gait_path = regait.folder / result["file"]
    origin = read_origin(gait_path)
    assert (origin["damage"], origin["finished"]) == (["right_front:locked"], True)
    assert origin["robot_digest"] == read_origin(home / "given/gait.json")["robot_digest"]
    assert np.ptp(read_leg_angles(gait_path, home, "right_front"), axis=0).max() < 1e-3

    robot = ("--robot", home / "dog")
    for path in sorted((regait.folder / "out").glob("trial-*.json")):
        regait("export", path, *robot, "--to", "csv", "--out", "trial.csv", "--force")
    regait("export", "out", *robot, "--to", "arduino", "--out", "sketch")
    board = boards.Ssc32()
    link = ("--driver", "ssc32", "--port", board.port, "--yes", "--seconds", "0.5")
    regait("play", "out", *robot, *link)
    board.unplug()
    driven = {channel for _, goals in board.log for channel, goal in goals.items() if goal}
    leg_joints = get_leg_joints(home / "dog/robot.toml")
    assert driven == set(range(len(leg_joints["right_front"]), sum(map(len, leg_joints.values()))))


def test_a_leg_that_is_declared_locked_is_held_in_the_given_gait(regait, home, recover):
    recover("--damage", "left_rear:locked", "--trials", "1", "--skip-checks", input="10 cm\n")
    options = ("--robot", home / "dog", "--to", "csv", "--skip-checks")
    regait("export", "out", *options, "--out", "kept.csv")
    regait("export", home / "given", *options, "--out", "given.csv")
    leg_joints = get_leg_joints(home / "dog/robot.toml")["left_rear"]
    for name, moves in (("given.csv", True), ("out/trial-1.csv", False), ("kept.csv", False)):
        joints, frames = replay.read_frames(regait.folder / name)
        angles = frames[:, [joints.index(joint) for joint in leg_joints]]
        assert (np.ptp(angles, axis=0).max() > 1e-3) == moves


def test_a_gait_that_fails_only_for_declared_damage_is_skipped(regait, home, recover):
    done = recover("--damage", "right_front:locked", "--simulate", "none", "--trials", "1")
    assert "The given gait is skipped" in done.stderr
    assert json.loads(done.stdout)["before_speed_m_s"] is None
    regait("export", "out", "--robot", home / "dog", "--to", "csv", "--out", "kept.csv")


def test_a_weak_leg_is_kept_within_its_speed_and_its_use_is_reported(regait, home, recover):
    def compute_speed_fraction(gait_path):
        step_rad = np.abs(np.diff(read_leg_angles(gait_path, home, "left_rear"), axis=0)).max()
        return step_rad / 0.02 / (0.3 * math.radians(60) / 0.1)  # an SG90 turns 60 degrees in 0.1 s

    options = ("--damage", "left_rear:weak=30%", "--trials", "1", "--skip-checks")
    result = json.loads(recover(*options, input="30 cm\n").stdout)
    speed_fraction = compute_speed_fraction(regait.folder / result["file"])
    assert speed_fraction <= 1 < compute_speed_fraction(home / "given/gait.json")
    assert compute_speed_fraction(regait.folder / "out/trial-1.json") <= 1
    page = (regait.folder / result["report"]).read_text()
    reported = re.search(r"left_rear at \d+% of the stall torque and (\d+)% of the no-load", page)
    assert int(reported[1]) == pytest.approx(100 * speed_fraction, abs=1)
