"""Input that has two meanings, or none, is refused and never guessed at."""

import re

import pytest

from program import ROOT

FIXTURES = ROOT / "tests/fixtures"
JSON_READERS = {
    "gait-format-1.json": "score FILE --robot servobot",
    "policy-network-format-2.json": "export FILE --to c --out out.c",
    "trials-format-2.json": "learn biped --from FILE",
}


def get_refusal(regait, command, name, text):
    (regait.folder / name).write_text(text)
    return regait(*command.replace("FILE", name).split(), status=2).stderr


@pytest.mark.parametrize("name", JSON_READERS)
@pytest.mark.parametrize("spelling", ["format", "FORMAT", r"\u0066ormat"])
def test_a_doubled_json_key_is_refused_with_both_lines(regait, name, spelling):
    text = (FIXTURES / name).read_text()
    first_line = text[: text.index('"format"')].count("\n") + 1
    text = text.rstrip().removesuffix("}") + f', "{spelling}": 1}}'
    message = get_refusal(regait, JSON_READERS[name], name, text)
    assert f"{name}:{len(text.splitlines())}: " in message
    assert f"twice, first as 'format' on line {first_line}; keep one" in message


def test_a_doubled_key_in_a_list_item_is_refused_with_its_path(regait):
    text = (FIXTURES / "gait-format-1.json").read_text()
    text = text.replace('"ticks": 3', '"ticks": 3, "Ticks": 4')
    message = get_refusal(regait, "score FILE --robot servobot", "gait.json", text)
    assert "gait.json:9: the key 'loop[1].Ticks' is given twice" in message


def test_a_key_in_a_comment_or_a_string_is_not_doubled(regait):
    text = (FIXTURES / "gait-format-1.json").read_text()
    text = text.replace('"tick_ms"', '/* "legs": */ // "legs": "\n"tick_ms"')
    (regait.folder / "gait.json").write_text(text.replace("rex.toml", r"\", \"robot\": \"\\"))
    regait("score", "gait.json", "--robot", FIXTURES / "robot-format-1.toml")


@pytest.mark.parametrize(
    ("command", "fixture", "addition"),
    [
        ("gait FILE", "robot-format-1.toml", 'NAME = "other"'),
        ("gait FILE", "robot-format-1.toml", "[[Leg]]"),
        ("gait FILE", "robot-format-1.toml", "[calibration.pulse]\n[calibration.Pulse]"),
        ("learn biped --body FILE", "biped-format-1.toml", "Leg_Length_cm = 80"),
    ],
)
def test_toml_keys_that_differ_only_in_case_are_refused(regait, command, fixture, addition):
    text = f"{(FIXTURES / fixture).read_text()}\n{addition}\n"
    message = get_refusal(regait, command, "mine.toml", text)
    assert re.search(r"mine.toml:\d+: .* are the same key", message)


def test_a_doubled_csv_heading_is_refused(regait):
    text = "x_m,height_m,HEIGHT_M\n0,0,0\n1,0,1\n"
    message = get_refusal(regait, "learn biped --terrain FILE", "floor.csv", text)
    assert "floor.csv:1: two columns give height" in message


def test_joints_on_a_leg_without_a_scene_are_refused(regait):
    text = (FIXTURES / "robot-format-1.toml").read_text() + 'joints = ["a", "b", "c"]\n'
    message = get_refusal(regait, "gait FILE", "mine.toml", text)
    assert f"mine.toml:{len(text.splitlines())}: joints" in message
    assert "rl_swing and rl_lift; remove joints" in message


@pytest.mark.parametrize("path", ["quadruped/robot.toml", "Octopod/robot.toml", "servobot"])
def test_a_built_in_name_that_is_also_a_robot_path_is_refused(regait, path):
    name = path.split("/")[0]
    (regait.folder / path).parent.mkdir(exist_ok=True)
    (regait.folder / path).write_text((FIXTURES / "robot-format-1.toml").read_text())
    message = regait("gait", name, status=2).stderr
    assert f"give ./{path} for yours, or for the built-in one rename ./{name}" in message
    assert regait.json("gait", f"./{path}", "--generations", "20")["robot"] == "rex"


def test_an_unrelated_path_does_not_hide_a_built_in_robot(regait):
    regait("gait", "servobot", "--generations", "20", "--out", "servobot")
    regait("score", "servobot", "--robot", "servobot")
    (regait.folder / "octopod").write_bytes(b"\x7fELF\0")
    assert regait.json("gait", "octopod", "--generations", "20")["robot"] == "octopod"


@pytest.mark.parametrize(
    ("command", "choice"),
    [
        ("import robot.urdf --servo lx-16a", "ax-12a"),
        ("import robot.urdf --servo ax-13a", "ax-12a"),
        ("import robot.urdf --servo sts3250", "sts3215"),
        ("gait mine.toml", "play_mm"),
        ("export gait.json --robot servobot --to esp32 --out out", "csv"),
        ("gait servobot --terrain flat", "--threads"),
        ("gait hexapod", "octopod"),
        ("gait servobot --damage left:missing", "left_rear"),
    ],
)
def test_a_name_that_is_no_typo_gets_the_choices_and_no_suggestion(regait, command, choice):
    text = (FIXTURES / "robot-format-1.toml").read_text() + "coxa_mm = 30\n"
    message = get_refusal(regait, command, "mine.toml", text)
    assert "did you mean" not in message
    assert choice in message.partition("choose one of")[2]
