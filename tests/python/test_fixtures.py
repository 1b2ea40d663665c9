"""Every saved file in tests/fixtures opens, from the program and from the module."""

import json
import shutil

import numpy as np
import pytest
from gymnasium.spaces import Box

import regait as module
from program import ROOT

FIXTURES = ROOT / "tests/fixtures"
FILES = sorted(str(path.relative_to(FIXTURES)) for path in FIXTURES.rglob("*") if path.is_file())


def write_robot_with_legs(regait, legs):
    """The built-in robot with as many legs, renamed."""
    text = module.robot({4: "quadruped", 6: "servobot", 8: "octopod"}[len(legs)])
    header, *blocks = text.split("\n[[leg]]")
    renamed = (
        block.replace("\nname = ", f"\nname = {json.dumps(leg)} # ")
        for block, leg in zip(blocks, legs, strict=True)
    )
    (regait.folder / "robot.toml").write_text("\n[[leg]]".join([header, *renamed]))
    return "robot.toml"


def make_action_space(saved):
    corners = np.array(saved.get("actions") or np.transpose(saved["control_ranges"]), np.float64)
    return Box(corners.min(axis=0), corners.max(axis=0), dtype=np.float64)


def open_robot(regait, path):
    printed = regait.json("gait", path, "--generations", "20")
    assert module.gait(path, generations=20).speed_m_s == printed["speed_m_s"]


def open_biped(regait, path):
    regait("learn", "biped", "--body", path, "--trials", "1", "--out", "out")
    result = module.learn("biped", body=path, trials=1)
    assert result.files["learner.json"] == (regait.folder / "out/learner.json").read_text()


def open_gait(regait, path):
    saved = json.loads(path.read_text())
    gait = module.Gait.load(path)
    assert gait.legs == saved["legs"]
    robot = write_robot_with_legs(regait, saved["legs"])
    joints = saved.get("frames", {}).get("joints", [])
    assert not joints or gait.joints == joints
    if all(joint.endswith(("_swing", "_lift")) for joint in joints):
        assert module.score(path, robot) == regait.json("score", path, "--robot", robot)
    else:
        # No robot has these joints. They are compared only once the whole file has been read.
        message = regait("score", path, "--robot", robot, status=2).stderr
        assert "joints" in message
        assert joints[0] in message


def open_policy(regait, path):
    saved = json.loads(path.read_text())
    action_space = make_action_space(saved)
    policy = module.Policy.load(path, action_space, lambda _: action_space.low)
    assert policy(np.zeros(saved["inputs"])) in action_space
    if saved["table"]["type"] == "tiles":
        # The program finds this out only once it has read the whole table.
        assert "no C form" in regait("export", path, "--to", "c", "--out", "c", status=2).stderr
        return
    policy.export_c("module.c")
    regait("export", path, "--to", "c", "--out", "program.c")
    assert (regait.folder / "module.c").read_text() == (regait.folder / "program.c").read_text()


def open_trials(regait, path):
    saved = json.loads(path.read_text())
    action_space = make_action_space(saved)
    observation_space = Box(-np.inf, np.inf, (saved["inputs"],))
    learner = module.Learner.load(path, observation_space, action_space, lambda _: action_space.low)
    assert [episode.steps for episode in learner.episodes] == [
        len(trial["steps"]) for trial in saved["trials"]
    ]
    # The program resumes only the biped's trials, which it checks once it has read them all.
    assert "is not the biped's" in regait("learn", "biped", "--from", path, status=2).stderr


def open_recovery(regait, path):
    trial_count = len(json.loads(path.read_text())["trials"])
    for output in ("program", "module"):
        shutil.copytree(path.parent, regait.folder / output)
    gait = path.with_name("given.json")
    printed = regait.json(
        "recover", "servobot", "--gait", gait, "--trials", str(trial_count), "--out", "program"
    )
    result = module.recover("servobot", gait, trials=trial_count, out="module")
    assert printed["resumed_trials"] == result.resumed_trials == trial_count


OPENERS = {
    "robot": open_robot,
    "biped": open_biped,
    "regait gait": open_gait,
    "regait policy": open_policy,
    "regait trials": open_trials,
    "regait recovery": open_recovery,
}


@pytest.mark.parametrize("name", FILES)
def test_a_fixture_opens_from_the_program_and_the_module(regait, monkeypatch, name):
    monkeypatch.chdir(regait.folder)
    monkeypatch.setenv("XDG_CACHE_HOME", str(regait.folder / "cache"))
    path = FIXTURES / name
    is_json = path.suffix == ".json"
    kind = json.loads(path.read_text())["kind"] if is_json else path.name.split("-")[0]
    OPENERS[kind](regait, path)
