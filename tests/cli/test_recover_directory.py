"""`recover` neither misreads a reading, nor loses or reuses one."""

import csv
import json
import resource
import shutil
import signal
import subprocess

import pytest

import boards
from program import Regait
from pulse_calibration import add_calibration

RECOVER = ("recover", "robot.toml", "--gait", "given", "--trials", "1")


def print_reading(text='{"forward_m": 0.21}'):
    return ("--trial-command", f"printf '{text}\\n' #")


@pytest.fixture(scope="module")
def finished_run(tmp_path_factory):
    regait = Regait(tmp_path_factory.mktemp("finished"))
    path = regait.folder / "robot.toml"
    path.write_text(regait("robot", "servobot").stdout)
    add_calibration(path)
    regait("gait", "robot.toml", "--out", "given")
    regait(*RECOVER, *print_reading(), "--out", "out")
    return regait.folder


@pytest.fixture
def regait(finished_run, tmp_path):
    """Runs beside robot.toml, and a recovery of one trial in `out`."""
    shutil.copytree(finished_run, tmp_path, dirs_exist_ok=True)
    return Regait(tmp_path)


def read_files(directory):
    return {path: path.read_bytes() for path in directory.rglob("*") if path.is_file()}


def read_trials(directory):
    with open(directory / "trials.csv", newline="") as file:
        return [
            (row["status"], row["forward_m"], row["left_m"], row["turn_deg"])
            for row in csv.DictReader(file)
        ]


def edit_robot(regait, old, new):
    path = regait.folder / "robot.toml"
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def test_a_fall_printed_as_a_number_is_not_kept_as_a_walk(regait):
    reading = print_reading('{"fell": 1, "forward_m": 0.3}')
    regait(*RECOVER, *reading, "--out", "new", status=1)
    assert read_trials(regait.folder / "new") == [("fell", "", "", "")]
    assert not (regait.folder / "new/gait.json").exists()


def test_a_reading_in_other_units_before_a_log_line_is_read_whole(regait):
    reading = '{"forward_m": 0.2, "left_cm": 3, "turn_rad": 0.1, "volts": 6}\\n{"log": "done"}'
    done = regait(*RECOVER, *print_reading(reading), "--out", "new")
    assert read_trials(regait.folder / "new") == [("measured", "0.2", "0.03", "5.72958")]
    assert "'volts'" in done.stderr


def test_output_without_a_reading_is_not_called_a_file(regait):
    error = regait(*RECOVER, *print_reading('{"metres": 1}'), "--out", "new", status=1).stderr
    assert """it printed '{"metres": 1}'""" in error
    assert "make the file again" not in error


def test_a_typed_length_that_is_probably_centimetres_is_asked_again(regait):
    done = regait(*RECOVER, "--out", "new", input="2\n0.35\n3\n3 cm\nskip\n\n")
    assert "3 cm or 3 m" in done.stderr
    assert read_trials(regait.folder / "new") == [("measured", "0.35", "0.03", "")]


def test_a_robot_that_has_not_walked_cannot_have_fallen(regait):
    board = boards.Ssc32()
    link = ("--driver", "ssc32", "--port", board.port)
    regait(*RECOVER, *link, "--out", "new", input="fell\nquit\n", status=1)
    board.unplug()
    assert board.log == []
    assert read_trials(regait.folder / "new") == []


@pytest.mark.parametrize(
    ("old", "new"),
    [("\nname = ", "\nmass_kg = 0.4\nname = "), ("centre = 1500", "centre = 1510")],
    ids=["mass", "calibration"],
)
def test_readings_of_the_robot_before_an_edit_are_not_reused(regait, old, new):
    before = read_files(regait.folder / "out")
    edit_robot(regait, old, new)
    error = regait(*RECOVER, *print_reading(), "--out", "out", status=2).stderr
    assert "recovery.json" in error
    assert "--force" in error
    assert read_files(regait.folder / "out") == before


def test_a_comment_in_the_robot_file_does_not_stop_a_resume(regait):
    edit_robot(regait, "\n", "\n# repainted\n")
    assert regait.json(*RECOVER, *print_reading(), "--out", "out")["resumed_trials"] == 1


def test_a_resume_does_not_replace_an_edited_gait(regait):
    path = regait.folder / "out/gait.json"
    gait = json.loads(path.read_text())
    gait["origin"]["method"] = "tuned by hand"
    path.write_text(json.dumps(gait))
    before = read_files(regait.folder / "out")
    assert "gait.json" in regait(*RECOVER, *print_reading(), "--out", "out", status=2).stderr
    assert read_files(regait.folder / "out") == before


def test_a_gait_that_is_saved_during_the_run_is_not_replaced(regait):
    command = "echo mine > new/gait.json; echo '{\"forward_m\": 0.2}' #"
    regait(*RECOVER, "--trial-command", command, "--out", "new", status=1)
    assert (regait.folder / "new/gait.json").read_text() == "mine\n"
    assert read_trials(regait.folder / "new") == [("measured", "0.2", "", "")]


def test_force_replaces_the_earlier_run_whole_or_not_at_all(regait):
    output_directory = regait.folder / "out"
    (output_directory / "trial-2.csv").write_text("of the earlier run")
    before = read_files(output_directory)
    forced = (*RECOVER, "--out", "out", "--force", "--seconds", "3")
    regait(*forced, input="quit\n", status=1)
    assert read_files(output_directory) == before
    assert "without --force" in regait(*forced, input="fell\n", status=1).stderr
    assert read_trials(output_directory) == [("fell", "", "", "")]
    names = {path.name for path in read_files(output_directory)}
    assert names == {"recovery.json", "trials.csv", "trial-1.csv", "trial-1.json"}


def test_two_runs_at_once_never_share_a_directory(regait):
    for options in ((), ("--out", "shared")):
        first = regait.start(*RECOVER, *options, "--json", stdin=subprocess.PIPE)
        assert any("Mark where" in line for line in first.stderr)
        if options:
            assert "in use" in regait(*RECOVER, *options, input="0.2\n", status=2).stderr
        else:
            regait(*RECOVER, input="fell\n", status=1)
        first.communicate("fell\n")
    directories = [*(regait.folder / "runs").iterdir(), regait.folder / "shared"]
    assert [read_trials(path) for path in directories] == [[("fell", "", "", "")]] * 3


def test_a_reading_that_cannot_be_saved_is_printed(regait):
    process = regait.start(
        *RECOVER,
        *("--out", "new"),
        stdin=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGXFSZ, signal.SIG_IGN),
    )
    assert any("Mark where" in line for line in process.stderr)
    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (100, 100))
    _, error = process.communicate("0.337\n4 cm right\n12\n")
    assert process.returncode == 1
    assert "0.337 m forward, 0.04 m right, turned 12 degrees left" in error.splitlines()[-1]


def test_quit_after_the_distance_keeps_it_and_offers_no_further_trial(regait):
    done = regait(*RECOVER, "--out", "new", input="0.2\nquit\nundo\n")
    assert "last trial" not in done.stderr
    assert read_trials(regait.folder / "new") == [("measured", "0.2", "", "")]
