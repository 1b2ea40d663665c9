"""Importing again keeps what the user added, and never a calibration that no longer holds."""

import re
import shutil
import tomllib

import pytest

import robot_files
from program import Regait

LEGS = [f"{end}_{side}" for end in ("front", "hind") for side in ("left", "right")]
JOINTS = [f"j_{leg}_{link}" for leg in LEGS for link in ("thigh", "shin")]
CALIBRATION = {
    joint: {"channel": index, "centre": 1400 + index, "per_degree": -5.5, "min": 500, "max": 2500}
    for index, joint in enumerate(JOINTS)
}
BOARD = {"baud": 57600, "pca9685_clock_mhz": [25.6, 26.1]}


def format_calibration():
    lines = (
        f"{joint} = {{ {', '.join(f'{key} = {value}' for key, value in numbers.items())} }}\n"
        for joint, numbers in CALIBRATION.items()
    )
    return "\n[calibration.pulse]\n" + "".join(lines)


@pytest.fixture(scope="module")
def imported_dog(tmp_path_factory):
    regait = Regait(tmp_path_factory.mktemp("dog"))
    regait("import", robot_files.dog().save(regait.folder), "--servo", "mg90s", "--out", "dog")
    return regait.folder


@pytest.fixture
def robot_file(regait, imported_dog):
    shutil.copytree(imported_dog, regait.folder, dirs_exist_ok=True)
    return regait.folder / "dog/robot.toml"


@pytest.fixture
def calibrated_file(robot_file):
    robot_file.write_text(robot_file.read_text() + format_calibration())
    return robot_file


def import_again(regait, *options):
    """Returns the new robot file, and what was printed."""
    printed = regait("import", "urdf/robot.urdf", "--out", "dog", "--force", *options).stdout
    return tomllib.loads((regait.folder / "dog/robot.toml").read_text()), printed


def edit_joint(regait, joint, old, new):
    urdf = regait.folder / "urdf/robot.urdf"
    (line,) = (line for line in urdf.read_text().splitlines() if f'name="{joint}"' in line)
    assert old in line
    urdf.write_text(urdf.read_text().replace(line, line.replace(old, new)))


def test_the_calibration_board_damage_and_settings_survive_each_import(regait, calibrated_file):
    text = calibrated_file.read_text()
    text = text.replace("\nscene =", "\ncontact_tolerance_mm = 3\nbalance_margin_mm = 4\nscene =")
    text = text.replace('name = "mg90s"\n', 'name = "mg90s"\ndelay_ms = 25\nspeed_rad_s = 7\n')
    text = text.replace('"left_rear"\n', '"left_rear"\ndamage = ["weak=80%", "throw=50%"]\n')
    text += "[board]  # measured\nbaud = 57600\npca9685_clock_mhz = [25.6, 26.1]\n"
    calibrated_file.write_text(text)
    # Facing backward, the same leg has the opposite name.
    for options, damaged_leg in (((), "left_rear"), (("--forward", "-x"), "right_front")):
        robot, printed = import_again(regait, *options)
        assert robot["calibration"] == {"pulse": CALIBRATION}
        assert robot["board"] == BOARD
        assert robot["servo"] == {"name": "mg90s", "delay_ms": 25, "speed_rad_s": 7}
        assert (robot["contact_tolerance_mm"], robot["balance_margin_mm"]) == (3, 4)
        (leg,) = (leg for leg in robot["leg"] if "damage" in leg)
        assert (leg["name"], leg["joints"][0]) == (damaged_leg, "j_hind_left_thigh")
        assert leg["damage"] == ["weak=80%", "throw=50%"]
        assert "kept settings" in printed
    assert (regait.folder / "dog/backup-1/robot.toml").read_text() == text


def test_another_servo_replaces_the_preset_and_keeps_the_calibration(regait, calibrated_file):
    robot, _ = import_again(regait, "--servo", "mg996r")
    assert (robot["servo"], robot["calibration"]) == ({"name": "mg996r"}, {"pulse": CALIBRATION})


@pytest.mark.parametrize(
    ("joint", "old", "new"),
    [
        ("j_front_left_thigh", '<axis xyz="0 1 0"', '<axis xyz="0 -1 0"'),
        ("j_front_left_thigh", 'rpy="0 0 0"', 'rpy="0 0.2 0"'),
        ("j_hind_right_shin", 'rpy="0 0 0"', 'rpy="0 -0.1 0"'),
    ],
)
def test_only_a_joint_whose_sign_or_zero_changed_loses_its_line(
    regait, calibrated_file, joint, old, new
):
    edit_joint(regait, joint, old, new)
    robot, printed = import_again(regait)
    expected = {name: numbers for name, numbers in CALIBRATION.items() if name != joint}
    assert robot["calibration"] == {"pulse": expected}
    assert re.search(rf"zero or sign has changed\s+\({joint}\)", printed)
    (comment,) = re.findall(r"^# (.*per_degree.*)", calibrated_file.read_text(), re.MULTILINE)
    assert tomllib.loads(comment) == {joint: CALIBRATION[joint]}


def test_a_renamed_joint_keeps_its_line_under_the_new_name(regait, calibrated_file):
    edit_joint(regait, "j_hind_left_shin", "j_hind_left_shin", "knee 3")
    expected = dict(CALIBRATION)
    expected["knee 3"] = expected.pop("j_hind_left_shin")
    assert import_again(regait)[0]["calibration"] == {"pulse": expected}


def test_names_that_moved_to_other_legs_keep_no_line(regait, calibrated_file):
    urdf = regait.folder / "urdf/robot.urdf"
    exchanged = {"_left": "_right", "_right": "_left"}
    urdf.write_text(re.sub("_left|_right", lambda side: exchanged[side[0]], urdf.read_text()))
    assert "calibration" not in import_again(regait)[0]
    assert calibrated_file.read_text().count("per_degree") == len(JOINTS)


def test_a_mesh_robot_with_sprawled_legs_keeps_its_calibration(regait):
    source = robot_files.hexapod(mesh="../my meshes/").save(regait.folder)
    regait("import", source, "--out", "dog")
    joints = [f"j_{leg}{index}" for leg in "abcdef" for index in range(3)]
    with open(regait.folder / "dog/robot.toml", "a") as file:
        file.write("[calibration.feetech]\n")
        for index, joint in enumerate(joints):
            file.write(f"{joint} = {{id={index}, centre=2048, per_degree=11, min=0, max=4095}}\n")
    robot, _ = import_again(regait, "--forward", "-x", "--servo", "ds3218")
    assert sorted(robot["calibration"]["feetech"]) == joints


@pytest.mark.parametrize(
    ("name", "addition"), [("scene.xml", "<!-- mine -->"), ("robot.toml", "[calibration.pulse")]
)
def test_edits_that_cannot_be_carried_over_are_backed_up(regait, robot_file, name, addition):
    path = robot_file.with_name(name)
    edited = path.read_text() + addition
    path.write_text(edited)
    assert "dog/backup-1" in import_again(regait)[1]
    assert (regait.folder / "dog/backup-1" / name).read_text() == edited


def test_files_that_were_never_edited_are_simply_replaced(regait, robot_file):
    assert "name" not in import_again(regait)[0]["servo"]
    assert {path.name for path in robot_file.parent.iterdir()} == {"robot.toml", "scene.xml"}
