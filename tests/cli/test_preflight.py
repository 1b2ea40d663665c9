"""What play and the exports refuse, and the damage that they take from a gait."""

import csv
import json
import shutil

import pytest

import boards
import robot_files
from program import Regait

TARGETS = ("csv", "ros2", "c", "arduino", "arduino-pca9685")
LEFT_REAR_CHANNELS = {15, 16, 17}


def read_json(path):
    return json.loads(path.read_text())


@pytest.fixture(scope="module")
def prepared_directory(tmp_path_factory):
    """`hex` with the gaits `walk` and `locked`; `tall` is `hex` with a mast that topples it."""
    regait = Regait(tmp_path_factory.mktemp("preflight"))
    regait("import", robot_files.hexapod().save(regait.folder / "hex_source"), "--out", "hex")
    regait("gait", "hex", "--rollouts", "200", "--out", "walk")
    regait("gait", "hex", "--damage", "left_rear:locked", "--rollouts", "800", "--out", "locked")
    tall = robot_files.hexapod()
    tall.link("mast", 3, (0.02, 0.02, 0.02))
    tall.joint("body", "mast", (0, 0.12, 0.9))
    regait("import", tall.save(regait.folder / "tall_source"), "--out", "tall")
    joints = read_json(regait.folder / "walk/gait.json")["frames"]["joints"]
    for robot in ("hex", "tall"):
        robot_files.add_calibration(regait.folder / robot / "robot.toml", joints)
    return regait.folder


@pytest.fixture
def regait(regait, prepared_directory):
    shutil.copytree(prepared_directory, regait.folder, dirs_exist_ok=True)
    return regait


def expect_every_output_refused(regait, gait, *options):
    """Returns the messages."""
    messages = []
    for target in TARGETS:
        result = regait(
            "export", gait, *options, "--to", target, "--out", "out", "--quiet", status=2
        )
        messages.append(result.stderr)
        assert not (regait.folder / "out").exists()
    board = boards.Ssc32()
    link = ("--driver", "ssc32", "--port", board.port)
    messages.append(regait("play", gait, *options, *link, "--yes", status=2).stderr)
    board.unplug()
    assert board.log == []
    return messages


def edit_gait(regait, edit):
    gait = read_json(regait.folder / "walk/gait.json")
    edit(gait)
    (regait.folder / "edited.json").write_text(json.dumps(gait))
    return "edited.json"


def test_a_gait_that_falls_is_refused_unless_the_simulation_is_skipped(regait):
    assert regait.json("score", "walk", "--robot", "tall")["failed_runs"] > 10
    for message in expect_every_output_refused(regait, "walk", "--robot", "tall"):
        assert "it falls" in message
        assert "made for another robot" in message
    options = ("--robot", "tall", "--to", "csv", "--out", "out", "--skip-checks")
    assert "made for another robot" in regait("export", "walk", *options).stdout


def test_a_calibration_does_not_make_it_another_robot(regait):
    result = regait("export", "walk", "--robot", "hex", "--to", "csv", "--out", "out")
    assert "another robot" not in result.stdout


def test_a_gait_that_never_lifts_its_feet_is_refused(regait):
    def stand_still(gait):
        for section in ("start", "loop", "stop"):
            gait["frames"]["motions"][0][section] = [gait["frames"]["stand"]]

    gait = edit_gait(regait, stand_still)
    result = regait("export", gait, "--robot", "hex", "--to", "csv", "--out", "out", status=2)
    assert "never lifts" in result.stderr
    assert "keeps the safe margins" not in regait("score", gait, "--robot", "hex").stdout


@pytest.mark.parametrize(
    ("section", "index"), [("start", 0), ("loop", 0), ("loop", 5), ("loop", -1), ("stop", -1)]
)
def test_a_step_over_the_no_load_speed_is_refused_even_without_the_simulation(
    regait, section, index
):
    def add_step(gait):
        # The URDF gives 6 rad/s, or 0.12 rad a frame.
        gait["frames"]["motions"][0][section][index][4] += 0.25

    gait = edit_gait(regait, add_step)
    for message in expect_every_output_refused(regait, gait, "--robot", "hex", "--skip-checks"):
        assert "'j_b1'" in message
        assert "no-load speed" in message


def test_slower_servos_refuse_an_unedited_gait(regait):
    robot_file = regait.folder / "hex/robot.toml"
    robot_file.write_text(
        robot_file.read_text().replace("# seconds_per_60_deg = 0.14", "seconds_per_60_deg = 0.5")
    )
    for message in expect_every_output_refused(regait, "walk", "--robot", "hex"):
        assert "no-load speed" in message


def test_a_gait_that_moves_a_locked_leg_is_refused_even_without_the_simulation(regait):
    options = ("--robot", "hex", "--damage", "left_rear:locked", "--skip-checks")
    for message in expect_every_output_refused(regait, "walk", *options):
        assert "locked in leg 'left_rear'" in message
    marked = edit_gait(regait, lambda gait: gait["origin"].update(damage=["left_rear:locked"]))
    for message in expect_every_output_refused(regait, marked, "--robot", "hex", "--skip-checks"):
        assert "locked in leg 'left_rear'" in message


def test_the_leg_that_a_gait_marks_as_locked_is_never_enabled(regait):
    board = boards.Ssc32()
    link = ("--driver", "ssc32", "--port", board.port)
    regait("play", "locked", "--robot", "hex", *link, "--yes", "--seconds", "0.1")
    board.unplug()
    enabled = {channel for _, goals in board.log for channel, goal in goals.items() if goal}
    assert enabled == set(range(18)) - LEFT_REAR_CHANNELS
    regait("export", "locked", "--robot", "hex", "--to", "c", "--out", "gait.c")
    source = (regait.folder / "gait.c").read_text()
    assert "j_e0" in source
    assert "j_f0" not in source


def test_a_limp_leg_is_held_still_in_a_csv_file(regait):
    options = ("--robot", "hex", "--damage", "left_rear:limp", "--skip-checks")
    regait("export", "walk", *options, "--to", "csv", "--out", "out")
    with open(regait.folder / "out", newline="") as file:
        columns = list(zip(*list(csv.reader(file))[1:], strict=True))[1:]
    assert {index for index, column in enumerate(columns) if len(set(column)) == 1} >= (
        LEFT_REAR_CHANNELS
    )


def test_other_damage_to_the_same_leg_does_not_hide_the_gaits_own(regait):
    score = regait.json("score", "locked", "--robot", "hex", "--damage", "left_rear:weak=90%")
    assert score["damage_left_out"] == ["left_rear:locked"]


def test_a_recorded_violation_stops_every_output(regait):
    violation = "a foot lifts only 1.0 mm, under 8.0 mm"
    gait = edit_gait(regait, lambda gait: gait["origin"].update(violations=[violation]))
    for message in expect_every_output_refused(regait, gait, "--robot", "hex"):
        assert violation in message


def test_a_built_in_robot_drives_no_port(regait):
    regait("gait", "servobot", "--generations", "50", "--out", "simple")
    board = boards.Ssc32()
    link = ("--driver", "ssc32", "--port", board.port)
    result = regait("play", "simple", "--robot", "servobot", *link, "--yes", status=2)
    board.unplug()
    assert "regait robot servobot > mine.toml" in result.stderr
    assert board.log == []


@pytest.mark.parametrize(
    "arguments",
    [
        "hex --pace fast --rollouts 400",
        "hex --model kinematic",
        "octopod",
        "servobot --damage 5:throw=25%",
        "quadruped --damage 0:missing",
    ],
)
def test_what_gait_saves_passes_the_check(regait, arguments):
    robot, *options = arguments.split()
    saved = regait.json("gait", robot, *options, "--out", "new")
    assert max((load["speed_share"] for load in saved.get("loads", [])), default=0) <= 1
    regait("export", "new", "--robot", robot, "--to", "csv", "--out", "out")


def test_a_slow_leg_does_not_make_a_long_start(regait):
    options = ("--damage", "2:weak=20%")
    regait("gait", "servobot", *options, "--out", "weak")
    report = regait.json(
        "export", "weak", "--robot", "servobot", *options, "--to", "csv", "--out", "out"
    )
    assert report["start_ticks"] * report["tick_ms"] < 3000
