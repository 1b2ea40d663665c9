"""The OpenCat export, against what Petoi's firmware does with a skill."""

import json
import math
import re
import signal
import subprocess
import sys
import tomllib

import pytest

import robot_files
from petoi_board import PetoiBoard
from program import Regait

LEGS = ("front_left", "front_right", "hind_right", "hind_left")
JOINTS = [f"j_{leg}_{part}" for part in ("thigh", "shin") for leg in LEGS]  # channels 8 to 15
NYBOARD, ESP32 = "N_260806", "B02_250712"


@pytest.fixture(scope="module")
def dog(tmp_path_factory):
    """A directory with `dog`, built like a Bittle, and its `gait`."""
    regait = Regait(tmp_path_factory.mktemp("opencat"))
    regait("import", robot_files.dog().save(regait.folder / "source"), "--out", "dog")
    regait("gait", "dog", "--rollouts", "1000", "--out", "gait")
    return regait.folder


def export_skill(regait, gait, robot, *options, status=0):
    words = "export", gait, "--robot", robot, "--to", "opencat", "--out", "skill.h", "--force"
    done = regait(*words, "--json", *options, status=status)
    if status == 0:
        return json.loads(done.stdout)
    assert not list(regait.folder.glob("skill*"))
    return done.stderr


def read_skill(regait):
    """Returns the array's numbers."""
    body = (regait.folder / "skill.h").read_text().split("{")[1]
    return [int(number) for number in re.findall(r"-?\d+", body)]


def write_calibration(robot, name, centres):
    lines = [
        f"{joint} = {{ channel = {8 + index}, centre = {centre}, per_degree = 1, min = -250, "
        "max = 250 }\n"
        for index, (joint, centre) in enumerate(zip(JOINTS, centres, strict=False))
    ]
    text = (robot / "robot.toml").read_text() + "\n[calibration.opencat]\n" + "".join(lines)
    (robot / name).write_text(text)
    return robot / name


def write_swaying_gait(regait, robot, frame_count=20, amplitude_deg=3):
    """Every joint follows a sine about the standing pose. It needs --skip-checks."""
    keyframe = re.search(r'<key name="stand"[^>]*qpos="([^"]*)"', (robot / "scene.xml").read_text())
    stand = [float(number) for number in keyframe[1].split()[7:]]
    legs = tomllib.loads((robot / "robot.toml").read_text())["leg"]
    loop = [
        [
            angle + math.radians(amplitude_deg) * math.sin(2 * math.pi * index / frame_count)
            for angle in stand
        ]
        for index in range(frame_count)
    ]
    frames = {
        "frame_ms": 20,
        "joints": [joint for leg in legs for joint in leg["joints"]],
        "stand": stand,
        "motions": [{"direction": "forward", "start": [], "loop": loop, "stop": []}],
    }
    gait = {
        "kind": "regait gait",
        "format": 1,
        "legs": [leg["name"] for leg in legs],
        "frames": frames,
    }
    (regait.folder / "sway.json").write_text(json.dumps(gait))
    return "sway.json"


def import_cat(regait):
    """The dog with its hind knees bending forward, as a Nybble's do."""
    urdf = robot_files.dog()
    urdf.parts = [
        part.replace('lower="-2.6" upper="-0.5"', 'lower="0.5" upper="2.6"')
        if part.startswith('<joint name="j_hind')
        else part
        for part in urdf.parts
    ]
    regait("import", urdf.save(regait.folder / "source"), "--out", "cat")
    return regait.folder / "cat"


def run_script(regait, board, *options):
    words = sys.executable, regait.folder / "skill_play.py", board.port, *options
    return subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def preprocess_skill(regait, *macros):
    words = "cc", "-E", *(f"-D{macro}" for macro in macros), regait.folder / "skill.h"
    return subprocess.run(words, capture_output=True, text=True, check=False).stderr


def test_a_nybble_is_refused_until_its_zeros_are_calibrated(regait):
    cat = import_cat(regait)
    gait = write_swaying_gait(regait, cat)
    message = export_skill(regait, gait, cat, "--skip-checks", status=2)
    assert "like a Nybble" in message
    assert "[calibration.opencat]" in message
    calibrated = write_calibration(cat, "calibrated.toml", [0] * 4 + [90, 90, -90, -90])
    export_skill(regait, gait, calibrated, "--skip-checks")
    # Like Petoi's own standing pose for a Nybble, the hind angles are the front ones negated.
    first = read_skill(regait)[4:12]
    assert first[2:4] + first[6:8] == pytest.approx([-a for a in first[0:2] + first[4:6]], abs=2)
    assert preprocess_skill(regait, "NYBBLE") == ""
    assert "a Nybble's zeros" in preprocess_skill(regait, "BITTLE")
    # A Bittle's zeros put the hind knees past a Nybble's limit.
    for file in regait.folder.glob("skill*"):
        file.unlink()
    mistaken = write_calibration(cat, "mistaken.toml", [0] * 4 + [90] * 4)
    message = export_skill(regait, gait, mistaken, "--skip-checks", status=2)
    assert re.search(r"-120 to 60 on channel 1[45] of a Nybble", message)


@pytest.mark.parametrize("robot", ["quadruped", "copy.toml"])
def test_a_built_in_or_ruler_robot_is_refused_until_it_is_calibrated(regait, robot):
    (regait.folder / "copy.toml").write_text(regait("robot", "quadruped").stdout)
    regait("gait", robot, "--out", "gait")
    assert "[calibration.opencat]" in export_skill(regait, "gait", robot, status=2)


@pytest.mark.parametrize(
    ("channel", "limit_deg", "limits"),
    [(8, 80, "-200 to 80"), (10, -80, "-80 to 200"), (13, -80, "-80 to 200")],
)
def test_an_angle_that_the_firmware_would_clamp_is_refused(regait, dog, channel, limit_deg, limits):
    gait = write_swaying_gait(regait, dog / "dog")
    frames = json.loads((regait.folder / gait).read_text())["frames"]
    stand_deg = math.degrees(frames["stand"][frames["joints"].index(JOINTS[channel - 8])])
    centres = [0] * 4 + [90] * 4
    for margin_deg, status in ((2, 2), (4, 0)):  # the amplitude is 3
        centres[channel - 8] = limit_deg - math.copysign(margin_deg, limit_deg) - stand_deg
        robot = write_calibration(dog / "dog", "shifted.toml", centres)
        result = export_skill(regait, gait, robot, "--skip-checks", status=status)
        if status != 0:
            assert f"{limits} on channel {channel} of a Bittle" in result
            remedy = tomllib.loads(result[result.index("\n[calibration.opencat]") :])
            line = remedy["calibration"]["opencat"][JOINTS[channel - 8]]
            assert f"{line['min']} to {line['max']}" == limits


def test_the_firmware_never_mirrors_the_skills_name(regait, dog):
    export_skill(regait, dog / "gait", dog / "dog")
    name = re.search(r"int8_t (\w+)\[\]", (regait.folder / "skill.h").read_text())[1]
    assert name.endswith("L")
    assert len(name) < 10  # CMD_LEN


def test_an_esp32_skill_keeps_the_gaits_cycle_time_at_11_ms_a_frame(regait, dog):
    made = export_skill(regait, dog / "gait", dog / "dog", "--max-frames", "127")
    loop = json.loads((dog / "gait/gait.json").read_text())["frames"]["motions"][0]["loop"]
    assert made["tick_ms"] == 11
    assert 11 * read_skill(regait)[0] == pytest.approx(20 * len(loop), abs=5.5)
    assert preprocess_skill(regait, "BITTLE", "ESP32") == ""
    assert "for an ESP32" in preprocess_skill(regait, "BITTLE", "__AVR__")
    export_skill(regait, dog / "gait", dog / "dog")
    assert preprocess_skill(regait, "BITTLE", "__AVR__") == ""
    assert "timed for a NyBoard" in preprocess_skill(regait, "BITTLE", "ESP32")
    assert "a Bittle's zeros" in preprocess_skill(regait, "NYBBLE", "__AVR__")


@pytest.mark.parametrize(("max_frames", "expected_count"), [("126", 125), ("127", 127)])
def test_no_byte_of_a_skill_ends_its_upload(regait, dog, max_frames, expected_count):
    gait = write_swaying_gait(regait, dog / "dog", frame_count=63, amplitude_deg=10)
    frames = json.loads((regait.folder / gait).read_text())["frames"]
    knee_deg = math.degrees(frames["stand"][frames["joints"].index(JOINTS[4])])
    robot = write_calibration(dog / "dog", "high.toml", [0] * 4 + [126 - knee_deg] * 4)
    options = "--frame-ms", "10", "--max-frames", max_frames, "--skip-checks"
    export_skill(regait, gait, robot, *options)
    count, _, _, ratio, *angles = numbers = read_skill(regait)
    assert (count, len(angles), ratio * angles[4]) == (expected_count, 8 * expected_count, 126)
    assert 126 not in numbers


def test_a_skill_that_is_too_fast_or_does_not_walk_once_resampled_is_refused(regait, dog):
    # Two frames of 200 ms leave nothing of a stride.
    message = export_skill(regait, dog / "gait", dog / "dog", "--frame-ms", "200", status=1)
    assert "nothing was saved" in message
    # A triangle wave of 120 ms at 98 % of the no-load speed, which 2 frames play in 100 ms.
    gait = write_swaying_gait(regait, dog / "dog")
    saved = json.loads((regait.folder / gait).read_text())
    robot = dog / "dog"  # its servos make 6 rad/s
    step_rad = 0.98 * 6 * 0.02
    saved["frames"]["motions"][0]["loop"] = [
        [angle + step_rad * steps for angle in saved["frames"]["stand"]]
        for steps in (0, 1, 2, 3, 2, 1)
    ]
    (regait.folder / gait).write_text(json.dumps(saved))
    message = export_skill(regait, gait, robot, "--frame-ms", "50", "--skip-checks", status=2)
    assert re.search(r"at 1[12]\d% of its servo's no-load speed", message)
    export_skill(regait, gait, robot, "--frame-ms", "60", "--skip-checks")


@pytest.mark.parametrize(
    ("model", "version", "options"),
    [("Bittle", NYBOARD, ()), ("Bittle X", ESP32, ("--max-frames", "127"))],
)
def test_the_script_plays_the_gait_without_balancing_and_rests_on_a_signal(
    regait, dog, model, version, options
):
    export_skill(regait, dog / "gait", dog / "dog", *options)
    with (
        PetoiBoard(model, version) as board,
        run_script(regait, board, "--seconds", "60") as script,
    ):
        assert board.gait_started.wait(50)
        script.send_signal(signal.SIGINT)
        assert (script.communicate(timeout=50)[1], script.returncode) == ("", 0)
    first, gait, last = (entry for entry in board.log if entry[0] == "K")
    assert gait == ("K", read_skill(regait), False)
    assert first[1] == last[1]
    frames = json.loads((dog / "gait/gait.json").read_text())["frames"]
    expected_stand = [
        math.degrees(frames["stand"][frames["joints"].index(joint)]) + 90 * ("shin" in joint)
        for joint in JOINTS
    ]
    assert last[1] == pytest.approx([1, 0, 0, 1] + [0] * 8 + expected_stand, abs=3)
    assert [entry[:2] for entry in board.log[-2:]] == [("k", b"rest"), ("d", b"")]


@pytest.mark.parametrize(
    ("model", "version", "expected"),
    [("Nybble", NYBOARD, "This is a Nybble"), ("Bittle X", ESP32, "--max-frames 127")],
)
def test_the_script_moves_no_other_model_or_board(regait, dog, model, version, expected):
    export_skill(regait, dog / "gait", dog / "dog")
    with PetoiBoard(model, version) as board, run_script(regait, board) as script:
        assert expected in script.communicate(timeout=50)[1]
        assert script.returncode == 1
    assert [token for token, _, _ in board.log] == ["?"]


def test_an_existing_script_is_replaced_only_with_force(regait, dog):
    (regait.folder / "skill_play.py").write_text("mine")
    words = "export", dog / "gait", "--robot", dog / "dog", "--to", "opencat", "--out", "skill.h"
    assert "--force" in regait(*words, status=2).stderr
    assert [file.read_text() for file in regait.folder.iterdir()] == ["mine"]


def test_a_locked_leg_is_held_still_by_the_skill_and_the_script(regait, dog):
    gait = write_swaying_gait(regait, dog / "dog", amplitude_deg=10)
    options = "--damage", "0:locked", "--skip-checks"
    assert "locked" in export_skill(regait, gait, dog / "dog", *options, status=2)
    saved = json.loads((regait.folder / gait).read_text())
    frames = saved["frames"]
    for frame in frames["motions"][0]["loop"]:
        frame[:2] = frames["stand"][:2]
    (regait.folder / gait).write_text(json.dumps(saved))
    locked_columns = [JOINTS.index(joint) for joint in frames["joints"][:2]]
    partial = write_calibration(dog / "dog", "partial.toml", [0] * 4 + [90] * 4)
    partial.write_text(re.sub(rf"(?m)^{frames['joints'][0]} = .*\n", "", partial.read_text()))
    assert "drives all eight" in export_skill(regait, gait, partial, *options, status=2)
    export_skill(regait, gait, dog / "dog", *options)
    angles = read_skill(regait)[4:]
    assert [column for column in range(8) if len(set(angles[column::8])) == 1] == locked_columns
    with (
        PetoiBoard("Bittle", NYBOARD) as board,
        run_script(regait, board, "--seconds=0.1") as script,
    ):
        assert "left standing" in script.communicate(timeout=50)[0]
    assert {token for token, _, _ in board.log} == {"?", "K", "G"}
    for stand in (data[12:] for token, data, _ in board.log if token == "K" and data[0] == 1):
        assert all(stand[column] == angles[column] for column in locked_columns)
