"""A machine that fails, and files that are cut short, too new or too large."""

import os
import re
import resource
import signal
import time

import pytest

import robot_files
from program import ROOT

FIXTURES = ROOT / "tests/fixtures"
MIB = 1 << 20

# Each format's fixture, and a command that reads it as FILE.
READERS = {
    "robot-calibrated-format-1.toml": "gait FILE --generations 5",
    "biped-format-1.toml": "learn biped --body FILE --trials 1",
    "gait-format-1.json": "score FILE --robot servobot",
    "gait-reflexes-format-2.json": "score FILE --robot servobot",
    "policy-network-format-2.json": "export FILE --to c",
    "trials-format-2.json": "learn biped --from FILE",
}


def capped(**limits):
    def cap():
        for name, most in limits.items():
            resource.setrlimit(getattr(resource, f"RLIMIT_{name.upper()}"), (most, most))

    return cap


def refusal(regait, command, name):
    """Within 5 s of CPU and 1 GiB, it must name the file and write nothing."""
    words = [name if word == "FILE" else word for word in command.split()]
    done = regait(*words, "--out", "out", status=2, preexec_fn=capped(cpu=5, data=1024 * MIB))
    assert name in done.stderr
    assert not (regait.folder / "out").exists()
    return done.stderr


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("name", READERS)
def test_a_file_from_a_newer_release_asks_for_an_update(regait, name):
    text = re.sub(r'(format"?\s*[:=]\s*)\d', r"\g<1>99", (FIXTURES / name).read_text(), count=1)
    (regait.folder / name).write_text(text)
    assert "update regait" in refusal(regait, READERS[name], name)


@pytest.mark.parametrize("name", READERS)
def test_a_file_that_was_cut_short_is_refused(regait, name):
    text = (FIXTURES / name).read_text().rstrip()
    # A TOML file that is cut after a number may still be a whole one.
    for size in (0, 5, text.rindex(" ")):
        (regait.folder / name).write_text(text[:size])
        refusal(regait, READERS[name], name)


def urdf(inside):
    return f'<robot name="r">{inside}</robot>'


def gait_with(loop):
    return re.sub(
        r'"loop": \[.*?\]',
        f'"loop": [{loop}]',
        (FIXTURES / "gait-format-1.json").read_text(),
        flags=re.DOTALL,
    )


PAST_THE_LIMITS = [
    ("gait FILE", lambda: "# note\n" * 40_000, "256 KiB"),
    ("gait FILE", lambda: "a" + ".a" * 6000 + "=1", "5000 dots"),
    ("score FILE --robot servobot", lambda: " " * 17 * MIB, "16384 KiB"),
    ("score FILE --robot servobot", lambda: "[" * 15 * MIB, "32 deep"),
    ("score FILE --robot servobot", lambda: '/*"*/' + "[" * 15 * MIB, "32 deep"),
    (
        "score FILE --robot servobot",
        lambda: gait_with(",".join(['{"activation": "00000000", "ticks": 40000}'] * 2)),
        "60000",
    ),
    ("export FILE --to c", lambda: "[" * 60 * MIB, "32 deep"),
    ("learn biped --terrain FILE", lambda: "x_m,height_m\n" + "0,0\n" * 3 * MIB, "8192 KiB"),
    ("learn biped --terrain FILE", lambda: "x_m,height_m\n0,0\n101,0\n", "100"),
    ("import FILE", lambda: urdf(" " * 33 * MIB), "32768 KiB"),
    ("import FILE", lambda: urdf("<a>" * MIB + "</a>" * MIB), "200 levels"),
    (
        "import FILE",
        lambda: urdf("".join(f'<link name="{n}"/>' for n in range(2001))),
        "2000 links",
    ),
]


@pytest.mark.parametrize(("command", "make", "limit"), PAST_THE_LIMITS)
def test_input_past_a_limit_is_refused_quickly_with_the_limit(regait, command, make, limit):
    (regait.folder / "large.txt").write_text(make())
    assert limit in refusal(regait, command, "large.txt")


def test_a_huge_log_or_mesh_is_refused_unread(regait):
    robot_files.hexapod(mesh="../my meshes/").save(regait.folder)
    for name, size in (("log.json", 1025 * MIB), ("my meshes/body.stl", 257 * MIB)):
        with open(regait.folder / name, "wb") as file:
            file.truncate(size)
    assert "over the limit" in refusal(regait, "learn biped --from FILE", "log.json")
    assert "256" in refusal(regait, "import FILE", "urdf/robot.urdf")


WRITERS = [
    "gait servobot --generations 5 --out out",
    "import urdf/robot.urdf --out out",
    "learn biped --trials 1 --out out",
    "bridge arduino --out out",
]


@pytest.mark.parametrize("command", WRITERS)
def test_a_full_disk_leaves_the_earlier_results_as_they_were(regait, command):
    robot_files.hexapod().save(regait.folder)
    regait(*command.split())
    before = contents(regait.folder)
    done = regait(*command.split(), "--force", status=1, preexec_fn=capped(fsize=100))
    assert "could not be written" in done.stderr
    after = contents(regait.folder)
    assert {path: text for path, text in after.items() if path.suffix != ".checkpoint"} == before


def test_a_search_whose_page_did_not_fit_is_finished_by_the_same_command(regait):
    command = ("gait", "servobot", "--model", "physics", "--rollouts", "200", "--out", "out")
    done = regait(*command, status=1, preexec_fn=capped(fsize=MIB // 2))
    assert "report.html: could not be written" in done.stderr
    assert [path.suffix for path in (regait.folder / "out").iterdir()] == [".checkpoint"]
    assert "(resumed)" in regait(*command).stderr
    assert sorted(os.listdir(regait.folder / "out")) == ["gait.json", "report-data", "report.html"]


@pytest.mark.parametrize("command", WRITERS)
def test_a_folder_that_cannot_be_written_is_refused_before_any_work(regait, command):
    robot_files.hexapod().save(regait.folder)
    (regait.folder / "out").mkdir(mode=0o555)
    # Root may write anywhere until it gives that right up.
    unprivileged = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    done = regait(*command.split(), launcher=unprivileged, status=2)
    assert "cannot be written" in done.stderr


def test_a_kill_during_a_save_leaves_each_file_old_or_new(regait):
    command = ("gait", "servobot", "--generations", "5", "--out", "out", "--force")
    out = regait.folder / "out"
    regait(*command)
    old = (out / "gait.json").read_text()
    regait(*command, "--seed", "1")
    new = (out / "gait.json").read_text()
    for _ in range(20):
        (out / "gait.json").write_text(old)
        before = set(os.listdir(out))
        with regait.start(*command, "--seed", "1") as process:
            while process.poll() is None and set(os.listdir(out)) <= before:
                pass
            process.kill()
        assert (out / "gait.json").read_text() in (old, new)
        assert (out / "report.html").read_text().rstrip().endswith("</html>")


def test_a_killed_search_goes_on_from_its_checkpoint_and_a_spoiled_one_is_passed_over(regait):
    command = ("gait", "servobot", "--method", "paper", "--generations", "20000")
    regait(*command, "--out", "whole")
    with regait.start(*command, "--out", "killed") as process:
        process.stderr.readline()
        # A checkpoint falls due by the clock, so this needs no long search.
        process.send_signal(signal.SIGSTOP)
        time.sleep(3.1)
        process.send_signal(signal.SIGCONT)
        while not (kept := list(regait.folder.glob("killed/*.checkpoint"))):
            assert process.poll() is None
        process.kill()
    (regait.folder / "spoiled").mkdir()
    (regait.folder / "spoiled" / kept[0].name).write_bytes(kept[0].read_bytes()[:-9])
    for folder, starts_afresh in (("killed", False), ("spoiled", True)):
        done = regait(*command, "--out", folder)
        assert done.stderr.startswith("generation 0 of") == starts_afresh
        assert ("(resumed)" in done.stderr) != starts_afresh
        assert (regait.folder / folder / "gait.json").read_text() == (
            regait.folder / "whole/gait.json"
        ).read_text()
    assert not list(regait.folder.glob("*/*.checkpoint"))
