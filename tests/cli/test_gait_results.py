"""What `gait` saves, keeps and refuses to save."""

import json
import shutil
import signal

import pytest

import replay
import robot_files
from program import Regait

ALL_MOTIONS = ["forward", "backward", "left", "right"]


@pytest.fixture(scope="module")
def prepared_directory(tmp_path_factory):
    regait = Regait(tmp_path_factory.mktemp("results"))
    regait("import", robot_files.hexapod().save(regait.folder / "hex_source"), "--out", "hex")
    regait("gait", "hex", "--motion", "all", "--rollouts", "400", "--out", "walks")
    dog_file = robot_files.dog().save(regait.folder / "dog_source")
    regait("import", dog_file, "--servo", "sg90", "--out", "dog")
    return regait.folder


@pytest.fixture
def regait(regait, prepared_directory):
    shutil.copytree(prepared_directory, regait.folder, dirs_exist_ok=True)
    return regait


def read_gait(regait, path="walks/gait.json"):
    return json.loads((regait.folder / path).read_text())


def index_motions(gait):
    return {motion["direction"]: motion for motion in gait["frames"]["motions"]}


def interrupt_search(regait, *arguments):
    process = regait.start("gait", *arguments, "--rollouts", "1000000", "--json")
    process.stderr.readline()
    process.send_signal(signal.SIGINT)
    output, errors = process.communicate(timeout=120)
    assert process.returncode == 0, errors
    return json.loads(output)


def import_heavy_dog(regait, payload_kg):
    urdf = robot_files.dog()
    urdf.link("payload", payload_kg, (0.05, 0.05, 0.01))
    urdf.joint("body", "payload", (0, 0, 0))
    regait("import", urdf.save(regait.folder / "heavy_source"), "--servo", "sg90", "--out", "heavy")


def test_refining_one_motion_in_place_keeps_the_others(regait):
    before = index_motions(read_gait(regait))
    options = ("--from", "walks", "--out", "walks", "--force", "--rollouts", "150")
    report = regait.json("gait", "hex", "--motion", "left", *options)
    after = index_motions(read_gait(regait))
    assert list(after) == ALL_MOTIONS
    assert all(after[name] == before[name] for name in ("forward", "backward", "right"))
    assert report["motion"] == "left"
    assert report["evaluations"] <= 150


def test_motions_that_do_not_suit_new_damage_are_kept_in_another_file(regait):
    before = read_gait(regait)
    options = ("--from", "walks", "--out", "walks", "--force", "--rollouts", "800")
    result = regait("gait", "hex", "--damage", "2:locked", *options)
    assert list(index_motions(read_gait(regait))) == ["forward"]
    assert read_gait(regait, "walks/gait.previous.json") == before
    assert "gait.previous.json" in result.stdout


def test_a_cycle_of_activations_is_kept_when_a_turn_replaces_it(regait):
    regait("gait", "hex", "--model", "kinematic", "--out", "out")
    before = read_gait(regait, "out/gait.json")
    regait("gait", "hex", "--motion", "left", "--rollouts", "60", "--out", "out", "--force")
    assert read_gait(regait, "out/gait.previous.json") == before


@pytest.mark.parametrize("start", [(), ("--from", "walks")], ids=["afresh", "in_place"])
def test_a_stopped_search_is_marked_and_saved_beside_the_finished_gait(regait, start):
    before = read_gait(regait), (regait.folder / "walks/report.html").read_text()
    report = interrupt_search(regait, "hex", *start, "--motion", "all", "--out", "walks", "--force")
    assert (read_gait(regait), (regait.folder / "walks/report.html").read_text()) == before
    assert before[0]["origin"]["finished"] is True
    assert report["file"] == "walks/gait.partial.json"
    assert read_gait(regait, report["file"])["origin"]["finished"] is False
    options = ("--robot", "hex", "--to", "csv", "--out", "out", "--skip-checks")
    assert "did not finish" in regait("export", report["file"], *options).stdout


def test_a_motion_that_fails_does_not_discard_the_others(regait):
    # Its legs swing only fore and aft, and so short a search does not find how it turns.
    options = ("--motion", "all", "--rollouts", "700", "--seed", "3", "--out", "out")
    result = regait("gait", "dog", *options, status=1)
    gait = read_gait(regait, "out/gait.json")
    saved = list(index_motions(gait))
    assert "forward" in saved
    assert gait["origin"]["finished"] is False
    for name in ALL_MOTIONS:
        assert (f"no {name} gait" in result.stderr) == (name not in saved)
    assert "--from out/gait.json" in result.stderr


def test_a_gait_that_misses_a_margin_is_not_saved_as_safe(regait):
    import_heavy_dog(regait, 0.3)
    result = regait("gait", "heavy", "--rollouts", "150", "--seed", "1", "--out", "out", status=1)
    assert "no forward gait keeps the safe margins" in result.stderr
    assert "of its stall torque, over 40%" in result.stderr
    assert not (regait.folder / "out/gait.json").exists()


@pytest.mark.parametrize("seed", "012")
def test_a_short_search_either_keeps_every_margin_or_fails(regait, seed):
    process = regait.start("gait", "dog", "--rollouts", "200", "--seed", seed, "--json")
    report = json.loads(process.communicate(timeout=120)[0])
    if process.returncode == 0:
        assert max(load["rms_share"] for load in report["loads"]) <= 0.4
        assert report["clearance_m"] >= 0.04 * 0.12  # its legs are 12 cm long
        assert report["failed_runs"] == 0
    else:
        assert (process.returncode, "no forward gait" in report["error"]) == (1, True)


def test_a_gait_that_veers_is_outside_the_safe_margins(regait):
    gait = read_gait(regait)
    gait["frames"]["motions"] = [forward := index_motions(gait)["forward"]]
    for frame in forward["start"] + forward["loop"] + forward["stop"]:
        for left_hip in (3, 9, 15):
            frame[left_hip] *= 0.8
    (regait.folder / "veering.json").write_text(json.dumps(gait))
    regait("export", "veering.json", "--robot", "hex", "--to", "csv", "--out", "out")
    frames = replay.read_frames(regait.folder / "out")
    assert replay.replay(regait.folder / "hex/scene.xml", *frames, 1)["veer_deg"] > 25
    output = regait("score", "veering.json", "--robot", "hex").stdout
    assert "it veers by" in output
    assert "keeps the safe margins" not in output


def test_the_next_steps_lead_to_the_real_robot(regait):
    text = regait("robot", "quadruped").stdout.replace("\nname =", "\nmass_kg = 0.5\nname =", 1)
    (regait.folder / "mine.toml").write_text(text + '\n[servo]\nname = "mg996r"\n')
    assert "calibrate mine.toml --driver" in regait("gait", "mine.toml", "--out", "out").stdout
    score = regait("score", "out", "--robot", "mine.toml", "--model", "physics").stdout
    assert "made up from the ruler measurements" in score
    assert "improve it" not in score
