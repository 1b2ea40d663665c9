"""What `export` refuses, and what it tells the user to do with its output."""

import json
import re
import shlex

import pytest
import yaml


@pytest.mark.parametrize("outputs", ["arduino", "arduino-pca9685"])
def test_no_sketch_is_built_on_a_nominal_calibration(regait, outputs):
    regait("gait", "servobot", "--out", "gait")
    words = "export", "gait", "--robot", "servobot", "--to", outputs, "--out", "walker"
    message = regait(*words, "--skip-checks", status=2).stderr
    assert "regait robot servobot > mine.toml" in message
    assert "calibrate mine.toml" in message
    assert not (regait.folder / "walker").exists()


def test_a_c_file_says_whether_its_calibration_is_nominal(regait, hexapod):
    regait("gait", "servobot", "--out", "gait")
    regait("export", "gait", "--robot", "servobot", "--to", "c", "--out", "nominal.c")
    regait("export", hexapod.gait, "--robot", hexapod.robot, "--to", "c", "--out", "measured.c")
    assert "calibration is nominal" in (regait.folder / "nominal.c").read_text().split("*/")[0]
    assert "nominal" not in (regait.folder / "measured.c").read_text()


def test_a_c_file_for_feetech_servos_says_to_clear_their_acceleration_limit(regait, hexapod):
    words = "export", hexapod.gait, "--robot", hexapod.robot, "--to", "c", "--skip-checks"
    regait(*words, "--servos", "feetech", "--out", "feetech.c")
    assert "register 85" in (regait.folder / "feetech.c").read_text().split("*/")[0]


def test_turns_are_printed_in_degrees_a_second_as_score_prints_them(regait, hexapod):
    words = "export", hexapod.gait, "--robot", hexapod.robot, "--to", "c", "--out", "gait.c"
    printed = regait(*words).stdout
    assert re.search(r"forward +[\d.]+ m/s", printed)
    scored = regait("score", hexapod.gait, "--robot", hexapod.robot).stdout
    for direction in ("left", "right"):
        pattern = rf"(?m)^ *{direction}\b.*?([\d.]+) ?(?:°/s|deg/s|degrees)"
        expected_deg_s = float(re.search(pattern, scored)[1])
        assert float(re.search(pattern, printed)[1]) == pytest.approx(expected_deg_s, rel=0.15)


def test_the_ros_command_publishes_the_file_once(regait, hexapod):
    words = "export", hexapod.gait, "--robot", hexapod.bare, "--to", "ros2", "--out", "a walk.yaml"
    notes = regait.json(*words)["notes"]
    text = (regait.folder / "a walk.yaml").read_text()
    for source, file in (("\n".join(notes), "a walk.yaml"), (text, "FILE")):
        command = shlex.split(re.search(r"ros2 topic pub .*", source)[0])
        assert "--once" in command
        assert command[-3:] == ["trajectory_msgs/msg/JointTrajectory", "--yaml-file", file]
    assert "allow_partial_joints_goal" in text
    # --yaml-file publishes each YAML document as a message, and rejects unknown fields.
    (message,) = yaml.safe_load_all(text)
    assert set(message) == {"joint_names", "points"}


def test_a_ros_trajectory_has_no_joint_of_a_locked_leg(regait, hexapod):
    words = "--robot", hexapod.bare, "--to", "ros2", "--damage", "0:locked", "--skip-checks"
    assert "locked" in regait("export", hexapod.gait, *words, "--out", "a.yaml", status=2).stderr
    gait = json.loads(hexapod.gait.read_text())
    motion, stand = gait["frames"]["motions"][0], gait["frames"]["stand"]
    for frame in motion["start"] + motion["loop"] + motion["stop"]:
        frame[:3] = stand[:3]
    (regait.folder / "held.json").write_text(json.dumps(gait))
    regait("export", "held.json", *words, "--out", "a.yaml")
    message = yaml.safe_load((regait.folder / "a.yaml").read_text())
    assert message["joint_names"] == hexapod.joints[3:]
    for point, frame in zip(message["points"], [stand, *motion["start"]], strict=False):
        assert point["positions"] == pytest.approx(frame[3:], abs=1e-4)
