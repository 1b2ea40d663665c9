import os

import pytest

from program import mpirun


@pytest.mark.parametrize(
    ("command", "file"),
    [
        ("gait servobot --model physics --rollouts 300", "gait.json"),
        ("learn biped --runs 3 --trials 3", "trials.csv"),
    ],
)
def test_ranks_print_one_report_and_save_what_one_process_does(regait, command, file):
    alone = regait.json(*command.split(), "--out", "alone")
    assert regait.json(*command.split(), launcher=mpirun(2)).keys() == alone.keys()
    (folder,) = (regait.folder / "runs").iterdir()
    assert (folder / file).read_text() == (regait.folder / "alone" / file).read_text()


def test_a_refusal_on_the_first_rank_is_said_once_and_ends_them_all(regait):
    regait("gait", "servobot", "--out", "taken")
    done = regait("gait", "servobot", "--out", "taken", launcher=mpirun(3), status=2)
    assert done.stderr.count("regait: ") == done.stderr.count("already exists") == 1


def test_ranks_that_read_different_robots_are_refused(regait):
    for folder, name in (("a", "servobot"), ("b", "octopod")):
        (regait.folder / folder).mkdir()
        (regait.folder / folder / "mine.toml").write_text(regait("robot", name).stdout)
    first = (*mpirun(1), "-wdir", regait.folder / "a", regait.program, "gait", "mine.toml")
    both = (*first, ":", "-np", "1", "-wdir", regait.folder / "b")
    assert "rank 1 has other input" in regait("gait", "mine.toml", launcher=both, status=2).stderr


def test_ranks_with_different_commands_each_run_their_own(regait):
    first = (*mpirun(1), regait.program, "gait", "servobot", "--out", "a")
    regait("gait", "servobot", "--out", "b", launcher=(*first, ":", "-np", "1"))
    assert sorted(os.listdir(regait.folder)) == ["a", "b"]
