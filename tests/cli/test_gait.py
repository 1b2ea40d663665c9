import json
import resource
import shlex
import signal

import pytest

QUICK = ("--generations", "50")


def servobot_distance_m(lines):
    """Plays exported activations on servobot, from the model's rules and in no C++."""
    marker = lines.index("loop")
    words = lines[:marker] + lines[marker + 1 :] * 300
    place, heading, total_mm = [0] * 6, [-1] * 6, 0
    for word in (int(line, 2) for line in words[:300]):
        travel = []
        for leg in range(6):
            sign = 1 if word >> (2 * leg + 1) & 1 else -1
            moved = abs(min(48, max(0, place[leg] + 12 * sign)) - place[leg])
            place[leg] += sign * moved
            if moved and sign != heading[leg]:
                moved, heading[leg] = moved - 2, sign
            travel.append(sign * moved)
        down = {leg for leg in range(6) if not word >> (2 * leg) & 1}
        if not any(need <= down for need in ({0, 5}, {1, 4}, {2, 3}, {0, 3, 4}, {1, 2, 5})):
            down = set(range(6))
        feet = [travel[leg] for leg in down]
        progress = (sum(feet) / len(feet) + min(feet)) / 2
        static = all(down & pair for pair in ({0, 2}, {2, 4}, {4, 5}, {5, 3}, {3, 1}, {1, 0}))
        total_mm += progress if static or progress <= 0 else progress / 2
    return total_mm / 1000


@pytest.mark.parametrize("method", ["best", "paper"])
def test_the_exported_gait_walks_as_far_as_was_reported(regait, method):
    made = regait.json("gait", "servobot", "--method", method)
    assert made["evaluations"] > 0
    assert made["speed_m_s"] > 0.05
    scored = regait.json("score", made["file"], "--robot", "servobot")
    assert scored["speed_m_s"] == made["speed_m_s"]
    regait("export", made["file"], "--robot", "servobot", "--to", "activations", "--out", "a.txt")
    lines = (regait.folder / "a.txt").read_text().splitlines()
    assert servobot_distance_m(lines) == pytest.approx(30 * made["speed_m_s"])


def test_the_terminal_shows_progress_footfalls_speed_and_commands_that_work(regait):
    text = regait("robot", "quadruped").stdout.replace('"quadruped"', '"../it\'s $(mine)"')
    (regait.folder / "my robot;.toml").write_text(text)
    done = regait("gait", "my robot;.toml", *QUICK)
    assert "generation" in done.stderr
    assert "left_rear" in done.stdout
    assert "###" in done.stdout
    assert "Speed: 0.0" in done.stdout
    commands = [line for line in done.stdout.splitlines() if line.startswith("  regait ")]
    assert len(commands) == 2
    for command in commands:
        regait(*shlex.split(command)[1:])
    assert (regait.folder / "runs/it-s-mine-1/activations.txt").exists()


def test_quiet_prints_nothing(regait):
    done = regait("gait", "octopod", "--quiet", *QUICK)
    assert done.stdout + done.stderr == ""


@pytest.mark.parametrize("second", ["best", "paper"])
@pytest.mark.parametrize("first", ["best", "paper"])
def test_carrying_on_after_damage_beats_the_earlier_gait(regait, first, second):
    regait("gait", "servobot", "--method", first, "--out", "healthy")
    damage = ("--damage", "right_front:throw=50%")
    before = regait.json("score", "healthy", "--robot", "servobot", *damage)
    after = regait.json(
        "gait", *damage, "servobot", "--from", "healthy", "--method", second, "--pace", "fast"
    )
    assert after["before_speed_m_s"] == before["speed_m_s"]
    assert after["speed_m_s"] > before["speed_m_s"]


def test_the_paper_method_carries_on_from_its_whole_population(regait):
    paper = ("gait", "servobot", "--method", "paper")
    regait(*paper, "--out", "a")
    regait(*paper, "--from", "a", "--generations", "0", "--out", "b")
    first, second = (json.loads((regait.folder / name / "gait.json").read_text()) for name in "ab")
    assert len(first["population"]) == 64
    assert second["population"] == first["population"]


def test_forgotten_damage_is_pointed_out(regait):
    regait("gait", "servobot", "--damage", "0:missing", "--out", "a", *QUICK)
    assert "--damage right_front:missing" in regait("score", "a", "--robot", "servobot").stdout


def test_the_same_seed_writes_the_same_file_on_any_thread_count(regait):
    for threads in ("1", "2", "64"):
        regait("gait", "octopod", "--seed", "9", "--threads", threads, "--out", threads, *QUICK)
    assert len({path.read_text() for path in regait.folder.glob("*/gait.json")}) == 1


def test_an_earlier_result_is_replaced_only_when_asked(regait):
    files = [regait.json("gait", "servobot", *QUICK)["file"] for _ in range(2)]
    assert files == ["runs/servobot-1/gait.json", "runs/servobot-2/gait.json"]
    first = regait.folder / files[0]
    saved = first.read_text()
    again = ("gait", "octopod", "--out", "runs/servobot-1", *QUICK)
    assert "--force" in regait(*again, status=2).stderr
    regait("export", first, "--robot", "servobot", "--to", "activations", "--out", first, status=2)
    assert first.read_text() == saved
    regait(*again, "--force")
    assert first.read_text() != saved


def test_a_failed_write_keeps_the_earlier_result(regait):
    def allow_only_tiny_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    command = ("gait", "servobot", "--out", ".", "--force", *QUICK)
    regait(*command)
    saved = (regait.folder / "gait.json").read_text()
    done = regait(*command, "--seed", "1", status=1, preexec_fn=allow_only_tiny_files)
    assert "could not be written" in done.stderr
    assert (regait.folder / "gait.json").read_text() == saved
    assert not list(regait.folder.glob(".*"))


@pytest.mark.parametrize("method", ["best", "paper"])
def test_ctrl_c_keeps_the_best_gait_so_far(regait, method):
    run = regait.start("gait", "servobot", "--method", method, "--generations", "9999999", "--json")
    run.stderr.readline()
    run.stderr.readline()
    run.send_signal(signal.SIGINT)
    made = json.loads(run.communicate(timeout=60)[0])
    assert run.returncode == 0
    assert made["interrupted"]
    assert regait.json("score", made["file"], "--robot", "servobot")["speed_m_s"] > 0.05


def test_a_robot_that_cannot_walk_fails_and_writes_nothing(regait):
    locked = [word for leg in range(4) for word in ("--damage", f"{leg}:locked")]
    assert "no gait walks" in regait("gait", "quadruped", *locked, status=1).stderr
    assert not list(regait.folder.iterdir())


@pytest.mark.parametrize(
    ("args", "remedy"),
    [
        ("gait servbot", "did you mean 'servobot'"),
        ("gait absent.toml", "absent.toml: cannot be read"),
        ("gait servobot --damage left_fornt:missing", "did you mean 'left_front'"),
        ("gait quadruped --damage 0:missing --damage 1:limp", "cannot stand"),
        ("gait servobot --method papr", "did you mean 'paper'"),
        ("gait servobot --generations -5", "generations is -5"),
        ("gait servobot --seed -1", "whole number"),
        ("gait servobot --sed 1", "did you mean '--seed'"),
        ("gait servobot --from absent.json", "absent.json"),
        ("gait servobot --out /dev/null/x", "choose another --out"),
        ("giat servobot", "did you mean 'gait'"),
        ("gait", "regait gait --help"),
        ("reproduce hexapod --runs 0", "runs is 0"),
    ],
)
def test_bad_input_exits_2_with_a_remedy_and_writes_nothing(regait, args, remedy):
    done = regait(*args.split(), "--json", status=2)
    assert remedy in done.stderr
    assert remedy in json.loads(done.stdout)["error"]
    assert not list(regait.folder.iterdir())


def test_damage_marked_in_the_file_is_shown_and_not_asked_for_again(regait):
    text = regait("robot", "servobot").stdout.replace("# damage =", "damage =")
    (regait.folder / "marked.toml").write_text(text)
    regait("gait", "servobot", "--damage", "0:throw=25%", "--out", "a", *QUICK)
    scored = regait.json("score", "a", "--robot", "marked.toml")
    assert scored["damage"] == ["right_front:throw=25%"]
    assert scored["damage_left_out"] == []


def test_legs_that_only_drag_are_not_drawn_as_pushing(regait):
    text = regait("robot", "quadruped").stdout.replace("= 65", "= 40").replace("= -65", "= -90")
    (regait.folder / "nose_heavy.toml").write_text(text)
    assert (
        "left_front never leaves the floor"
        in regait("gait", "nose_heavy.toml", "--out", "out").stdout
    )
    # It tips over in physics, so it is not called safe, and only its activations are exported.
    assert json.loads((regait.folder / "out/gait.json").read_text())["origin"]["pace"] == "none"
    export = ("export", "out", "--robot", "nose_heavy.toml", "--out", "file", "--to")
    assert "it falls" in regait(*export, "csv", status=2).stderr
    regait(*export, "activations")
    regait("gait", "servobot", "--out", "a", *QUICK)
    printed = regait("score", "a", "--robot", "servobot", "--damage", "1:locked").stdout
    assert "#" not in next(line for line in printed.splitlines() if "1 left_front" in line)
