import csv
import json
import os
import shlex
import shutil
import sys

import pytest

import boards
import damaged_robot
import replay
import robot_files
from browser import Report, chromium
from program import Regait, mpirun
from pulse_calibration import add_calibration


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """A hexapod of 12 servos, its gait, and the cache, which two ranks have prepared."""
    folder = tmp_path_factory.mktemp("recover")
    regait = Regait(folder)
    urdf = robot_files.hexapod()
    urdf.parts = [
        part.replace('"revolute"', '"fixed"')
        if part.startswith('<joint name="j_') and part[16] == "2"
        else part
        for part in urdf.parts
    ]
    regait("import", urdf.save(folder / "source"), "--out", "robot")
    regait("gait", "robot", "--rollouts", "2000", "--out", "given")
    words = ("recover", "robot", "--gait", "given", "--trial-command", "false")
    cache = os.environ | {"XDG_CACHE_HOME": str(folder / "cache")}
    done = regait(*words, launcher=mpirun(2), env=cache, status=1)
    assert done.stderr.count("Preparing") == done.stderr.count("Trial 1 of") == 1
    return folder


@pytest.fixture
def recover(regait, home):
    def run(*options, **more):
        words = ("recover", home / "robot", "--gait", home / "given", *options, "--json")
        return regait(*words, env=os.environ | {"XDG_CACHE_HOME": str(home / "cache")}, **more)

    return run


def hidden(home, faults):
    return shlex.join([sys.executable, damaged_robot.__file__, str(home / "robot"), "7", faults])


def trials_in(folder):
    with open(folder / "trials.csv", newline="") as file:
        return list(csv.DictReader(file))


def test_it_names_the_leg_and_walks_straight_and_a_kill_loses_nothing(regait, home, recover):
    options = ("--trial-command", hidden(home, "2:limp"), "--trials", "4")
    result = json.loads(recover(*options, "--out", "whole").stdout)
    assert result["trials"] == 4
    assert result["damaged_legs"] == ["right_middle"]
    robot = damaged_robot.DamagedRobot(home / "robot", 7, "2:limp")
    regait("export", "whole", "--robot", home / "robot", "--to", "csv", "--out", "kept.csv")
    kept = (regait.folder / "kept.csv").read_text()
    assert kept == (regait.folder / f"whole/trial-{result['best_trial']}.csv").read_text()
    before, after = (
        robot.walk(*replay.read_frames(regait.folder / name))
        for name in ("whole/trial-1.csv", "kept.csv")
    )
    assert after["forward_m"] > 1.3 * before["forward_m"]
    assert abs(after["turn_deg"]) < 20 < abs(before["turn_deg"])

    with chromium() as browser:
        report = Report(browser, regait.folder / result["report"])
        plotted = report.chart("each trial went")["series"]["measured"]
        measured = [
            float(row["forward_m"])
            for row in trials_in(regait.folder / "whole")
            if row["forward_m"]
        ]
        assert [point["y"] for point in plotted] == pytest.approx(measured, abs=1e-3)
        assert "right_middle ✕" in report.chart("floor: After")["rows"]
        assert report.problems == []

    killer = regait.folder / "killer.sh"
    once = 'case "$1" in *-2.csv) mkdir killed && kill -9 $REGAIT && exit;; esac'
    killer.write_text(f'{once}; {options[1]} "$1"\n')
    options = ("--trial-command", f"REGAIT=$PPID sh {killer}", "--trials", "4")
    recover(*options, status=-9)
    resumed = json.loads(recover(*options).stdout)
    assert (resumed["resumed_trials"], resumed["prepare_s"] < 2) == (1, True)
    assert (regait.folder / resumed["file"]).read_text() == (
        regait.folder / result["file"]
    ).read_text()


def test_typed_readings_undo_and_never_a_gait_that_measured_worse(regait, home, recover):
    typed = [
        "what",
        "120",
        "9 cm",
        "",
        "",
        "undo",
        "1,2 m",
        "10cm right",
        "8° left",
        "0.3",
        "",
        "",
        "",
    ]
    done = recover("--trials", "2", "--out", "out", input="\n".join(typed) + "\n")
    assert "cannot read 'what'" in done.stderr
    assert "120 m is further than this robot can have gone" in done.stderr
    rows = [
        (row["forward_m"], row["left_m"], row["turn_deg"])
        for row in trials_in(regait.folder / "out")
    ]
    assert rows == [("1.2", "-0.1", "8"), ("0.3", "", "")]
    kept, given = (
        json.loads((folder / "gait.json").read_text())
        for folder in (regait.folder / "out", home / "given")
    )
    assert kept["frames"] == given["frames"]
    _, frames = replay.read_frames(regait.folder / "out/trial-1.csv")
    assert list(frames[-1]) == pytest.approx(given["frames"]["stand"], abs=1e-3)
    assert (
        "another robot, gait or damage"
        in recover("--simulate", "none", "--out", "out", status=2).stderr
    )


def test_a_failed_or_garbled_trial_is_not_a_distance_of_zero(regait, recover):
    def statuses():
        return [(row["status"], row["forward_m"]) for row in trials_in(regait.folder / "out")]

    def run(command, **more):
        return recover("--trial-command", command, "--trials", "3", "--out", "out", **more)

    assert "status 3" in run("exit 3 #", status=1).stderr
    assert "forward_m" in run('echo \'{"forward_m": "far"}\' #', status=1).stderr
    assert statuses() == [("failed", ""), ("garbled", ""), ("garbled", "")]
    result = json.loads(run("echo ready; echo '{\"forward_m\": 0.5}' #").stdout)
    assert statuses()[3:] == [("measured", "0.5")]
    assert (result["trials"], result["speed_m_s"]) == (3, 0.1)


def test_a_simulated_sound_robot_is_called_sound(recover):
    result = json.loads(recover("--simulate", "none", "--trials", "2").stdout)
    assert result["damaged_legs"] == []
    assert result["speed_m_s"] == pytest.approx(result["true_speed_m_s"], rel=0.2)
    again = json.loads(recover("--simulate", "none", "--trials", "1").stdout)
    assert (again["resumed_trials"], again["file"] == result["file"]) == (0, False)


def test_a_trial_can_be_played_over_serial(regait):
    regait("gait", "servobot", "--out", "gait")
    (regait.folder / "mine.toml").write_text(regait("robot", "servobot").stdout)
    add_calibration(regait.folder / "mine.toml")
    board = boards.Ssc32()
    link = ("--driver", "ssc32", "--port", board.port, "--trials", "1", "--seconds", "2")
    assert "guesses" in regait("recover", "servobot", "--gait", "gait", *link, status=2).stderr
    result = regait.json("recover", "mine.toml", "--gait", "gait", *link, input="\n20cm\n")
    board.unplug()
    assert len(board.frames(12)) > 100
    assert board.released
    assert 0.06 < result["speed_m_s"] < 0.1


def test_a_saved_recovery_of_format_1_resumes(regait, root):
    shutil.copytree(root / "tests/fixtures/recovery-format-1", regait.folder / "run")
    result = regait.json(
        "recover", "servobot", "--gait", "run/given.json", "--trials", "1", "--out", "run"
    )
    assert (result["resumed_trials"], result["turn_deg"] > 0) == (1, True)
    assert "export will refuse it" in (regait.folder / result["report"]).read_text()
