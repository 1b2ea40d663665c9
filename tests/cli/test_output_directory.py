"""A run's results are replaced as a set, and two runs never use one output directory."""

import itertools
import os
import resource
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

import robot_files

GAIT = ("gait", "servobot", "--generations", "5", "--out", "out")
IMPORT = ("import", "urdf/robot.urdf", "--out", "out")
ENDLESS_GAIT = ("gait", "servobot", "--method", "paper", "--generations", "1000000", "--threads=1")


@pytest.fixture(scope="module")
def kill_library(tmp_path_factory):
    library = tmp_path_factory.mktemp("preload") / "kill_at_call.so"
    source = Path(__file__).with_name("kill_at_call.c")
    subprocess.run(["gcc", "-shared", "-fPIC", "-o", library, source], check=True)
    return library


def read_results(directory):
    """Leaves out the page, which says how long the run took, and hidden entries."""
    paths = (path.relative_to(directory) for path in directory.rglob("*") if path.is_file())
    return {
        str(path): (directory / path).read_bytes()
        for path in paths
        if path.suffix not in (".html", ".checkpoint") and not str(path).startswith(".")
    }


def kill_at_each_call(regait, kill_library, command):
    """Yields after each kill, having started from the present contents of `out` each time."""
    output, backup = regait.folder / "out", regait.folder / "backup"
    output.mkdir(exist_ok=True)
    shutil.copytree(output, backup)
    for call_index in itertools.count(1):
        shutil.rmtree(output)
        shutil.copytree(backup, output)
        environment = {
            **os.environ,
            "LD_PRELOAD": str(kill_library),
            "KILL_AT_CALL": str(call_index),
            "ASAN_OPTIONS": "verify_asan_link_order=0",
        }
        with regait.start(*command, env=environment) as process:
            process.communicate()
        if process.returncode != -signal.SIGKILL:
            assert process.returncode == 0
            assert call_index > 2
            return
        yield


def test_a_killed_import_leaves_the_next_reader_the_old_robot_or_the_new(regait, kill_library):
    robot_files.hexapod().save(regait.folder)
    output = regait.folder / "out"
    replace = (*IMPORT, "--servo", "ds3218", "--force")
    regait(*replace)
    new = read_results(output)
    regait(*IMPORT, "--servo", "mg996r", "--force")
    old = read_results(output)
    assert all(old[name] != new[name] for name in ("robot.toml", "scene.xml"))
    outcomes = []
    for _ in kill_at_each_call(regait, kill_library, replace):
        regait("gait", "out", "--model", "kinematic", "--generations", "5")
        outcomes.append([old, new].index(read_results(output)))
    assert outcomes[0] == 0
    assert outcomes[-1] == 1


def test_a_killed_search_leaves_the_next_reader_the_old_results_or_the_new(regait, kill_library):
    output = regait.folder / "out"
    replace = (*GAIT, "--damage", "2:missing", "--force")
    regait(*replace)
    new = read_results(output)
    regait(*GAIT, "--force")
    old = read_results(output)
    for _ in kill_at_each_call(regait, kill_library, replace):
        regait("score", "out", "--robot", "servobot")
        is_new = [old, new].index(read_results(output))
        assert ("2:missing" in (output / "report.html").read_text()) == is_new


@pytest.mark.parametrize("command", [GAIT, IMPORT])
def test_the_same_command_succeeds_after_a_kill_during_its_save(regait, kill_library, command):
    robot_files.hexapod().save(regait.folder)
    output = regait.folder / "out"
    regait(*command)
    expected = sorted(output.rglob("*")), read_results(output)
    shutil.rmtree(output)
    for _ in kill_at_each_call(regait, kill_library, command):
        regait(*command)
        assert (sorted(output.rglob("*")), read_results(output)) == expected
    assert "already exists" in regait(*command, status=2).stderr


def test_another_command_does_not_replace_the_results_of_a_killed_one(regait, kill_library):
    for _ in kill_at_each_call(regait, kill_library, GAIT):
        if (regait.folder / "out/gait.json").exists():
            assert "already exists" in regait(*GAIT, "--seed", "1", status=2).stderr
            return
    pytest.fail("no kill came after gait.json was published")


def test_a_page_that_does_not_fit_leaves_the_old_gait_beside_the_old_page(regait):
    regait(*GAIT)
    output = regait.folder / "out"
    old = read_results(output), (output / "report.html").read_text()
    done = regait(
        *GAIT,
        *("--damage", "2:missing", "--force"),
        status=1,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 19, 1 << 19)),
    )
    assert "free some space" in done.stderr
    assert (read_results(output), (output / "report.html").read_text()) == old
    assert len(list(output.glob("*.checkpoint"))) == 1
    assert not list(output.glob(".*"))


def test_the_old_pages_data_is_removed_and_the_users_files_are_kept(regait):
    regait("learn", "biped", "--trials", "1", "--out", "out")
    data = regait.folder / "out/report-data"
    old_names = set(os.listdir(data))
    user_files = [data / "mine.csv", data.parent / "notes.txt"]
    for path in user_files:
        path.write_text("mine")
    regait(*GAIT, "--force")
    regait(*GAIT[:-1], "fresh")
    expected_names = set(os.listdir(regait.folder / "fresh/report-data"))
    assert old_names - expected_names
    assert set(os.listdir(data)) == expected_names | {"mine.csv"}
    assert [path.read_text() for path in user_files] == ["mine", "mine"]


def test_a_directory_in_use_is_refused_before_any_work_and_a_kill_releases_it(regait):
    robot_files.hexapod().save(regait.folder)
    (regait.folder / "link").symlink_to("out")
    with regait.start(*ENDLESS_GAIT, "--out", "out") as process:
        try:
            process.stderr.readline()
            process.send_signal(signal.SIGSTOP)
            for command in (GAIT, (*GAIT[:-1], "link/", "--force"), IMPORT):
                (message,) = regait(*command, status=2).stderr.splitlines()
                assert "in use by another run" in message
        finally:
            process.kill()
    regait(*GAIT)
    names = {
        path.name for path in (regait.folder / "out").iterdir() if path.suffix != ".checkpoint"
    }
    assert names == {"gait.json", "report-data", "report.html"}


def test_a_run_that_saves_nothing_leaves_no_directory(regait):
    robot_files.hexapod().save(regait.folder)
    regait(*IMPORT[:-1], "new/nested/out", "--up", "sideways", status=2)
    assert not (regait.folder / "new").exists()
