"""What `learn ROBOT` reports and saves, beyond the reflexes themselves."""

import csv
import json
import os

import pytest

from program import Regait


@pytest.fixture(scope="module")
def run_learn(tmp_path_factory, hexapod):
    regait = Regait(tmp_path_factory.mktemp("reflex-validation"))

    def run_command(name, *options):
        arguments = "learn", hexapod.robot, "--gait", hexapod.gait, "--generations", "1", *options
        environment = os.environ | {"XDG_CACHE_HOME": str(regait.folder)}
        return regait.json(*arguments, "--out", name, env=environment), regait.folder / name

    return run_command


def test_on_flat_ground_a_draw_returns_the_gait_with_its_origin(run_learn, hexapod):
    # In 2 s no loop can turn by 10 degrees, so every trial succeeds.
    options = "--terrain", "flat", "--seconds", "2", "--trials", "3", "--starts", "2"
    report, output_directory = run_learn("flat", *options)
    (run,) = report["runs"]
    assert (run["base_success"], run["handed_back"]) == (1, True)
    policy = json.loads((output_directory / "policy.json").read_text())
    assert policy["table"] == {"type": "known_only"}
    saved = json.loads((output_directory / "gait.json").read_text())
    assert saved["origin"] == json.loads(hexapod.gait.read_text())["origin"]


def test_each_run_has_the_bipeds_keys_and_a_baseline_as_built(run_learn, regait):
    options = "--terrain", "step=1mm", "--trials", "1", "--starts", "2", "--runs", "2"
    report, output_directory = run_learn("step", *options)
    (biped_run,) = regait.json("learn", "biped", "--trials", "1")["runs"]
    with (output_directory / "trials.csv").open() as file:
        rows = list(csv.DictReader(file))
    for run, row in zip(report["runs"], rows, strict=True):
        assert biped_run.keys() <= run.keys()
        assert run["falls_run"] == int(row["fell"])
        # One trial validates no policy, so the gait is scored twice on the same robots.
        assert run["base_as_built_success"] == run["as_built_success"]
        assert report["base_as_built"]["time_s"] == run["as_built"]["time_s"]
        assert report["base_as_built"]["time_s"] != run["frozen"]["time_s"]
        assert run["selection_success"] is not None
