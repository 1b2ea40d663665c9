"""Times each command from the command line, Python and C++, at two sizes, with its peak memory."""

import argparse
import contextlib
import functools
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import boards
from program import Regait
from scale_inputs import legged, longer, made, meshed, profile, regait, slow_robot, written
from sketches import write_calibrated_copy

PROGRAM = Regait.program
PYTHON = """
import json, sys, time, regait
call = getattr(regait, sys.argv[1].replace("import", "import_robot"))
began_s = time.perf_counter()
call(**json.loads(sys.argv[2]))
print("call_s", time.perf_counter() - began_s)
"""
# What a person types to calibrate a joint on this channel.
JOINT = "{}\n\n\ny\n+100\n\n-100\n\n"

# A run that takes longer is timed from the command line alone, and a quick one several times.
PATIENCE_S, QUICK_S, REPEATS = 12, 1, 3


@functools.cache
def walker():
    robot = legged(3)
    return {"gait": made("gait", robot, "--rollouts", 1500), "robot": robot}


@functools.cache
def ruler_gait():
    return made("gait", "servobot")


def write_calibrated_robot():
    legs = json.loads(Path(ruler_gait(), "gait.json").read_text())["legs"]
    joints = [f"{leg}_{joint}" for leg in legs for joint in ("swing", "lift")]
    return write_calibrated_copy(Regait(Path()), "servobot", joints)


def cycles(times):
    return walker() | {"gait": longer(walker()["gait"], times)}


def reflexes(**options):
    """The first of these fills the cache."""
    robot, gait = walker()["robot"], walker()["gait"]
    made("learn", robot, "--gait", gait, "--generations", 2, "--trials", 1, "--starts", 1)
    usual = {"terrain": "step=20mm", "trials": 3, "starts": 2, "generations": 2}
    return {"env": robot, "gait": gait} | usual | options


def recovery(trials):
    made(
        "recover",
        walker()["robot"],
        "--gait",
        walker()["gait"],
        "--simulate",
        "none",
        "--trials",
        2,
    )
    return {
        "robot": walker()["robot"],
        "gait": walker()["gait"],
        "trials": trials,
        "simulate": "2:limp",
    }


def stored(trials):
    return {
        "env": "biped",
        "start_from": made("learn", "biped", "--trials", trials),
        "trials": trials + 1,
    }


# The command, what grows, its two sizes, and the options for a size, the positional one first.
CASES = [
    ("gait", "generations", 700, 7000, lambda n: {"robot": "servobot", "generations": n}),
    ("gait", "legs", 4, 8, lambda n: {"robot": {4: "quadruped", 8: "octopod"}[n]}),
    ("gait", "times slower servos", 1, 10, lambda n: {"robot": slow_robot(n)}),
    ("gait", "rollouts", 1000, 10_000, lambda n: {"robot": walker()["robot"], "rollouts": n}),
    ("gait", "legs in physics", 4, 8, lambda n: {"robot": legged(n // 2), "rollouts": 1000}),
    (
        "score",
        "cycles in the loop",
        10,
        100,
        lambda n: {"gait": longer(ruler_gait(), n), "robot": "servobot"},
    ),
    ("score", "cycles in physics", 1, 10, cycles),
    ("import", "triangles a mesh", 5000, 50_000, lambda n: {"file": meshed(n)}),
    ("export", "seconds of CSV", 60, 600, lambda n: walker() | {"to": "csv", "seconds": n}),
    (
        "export",
        "cycles of a sketch",
        1,
        10,
        lambda n: {
            "gait": longer(ruler_gait(), n),
            "robot": write_calibrated_robot(),
            "to": "arduino",
        },
    ),
    (
        "export",
        "trials behind a policy",
        10,
        100,
        lambda n: {"gait": made("learn", "biped", "--trials", n), "to": "c"},
    ),
    ("bridge", "sketch", 1, None, lambda n: {"board": "arduino"}),
    (
        "calibrate",
        "joints",
        1,
        10,
        lambda n: {"robot": None, "typed": "".join(map(JOINT.format, range(n)))},
    ),
    (
        "play",
        "seconds",
        1,
        10,
        lambda n: {
            "gait": ruler_gait(),
            "robot": write_calibrated_robot(),
            "seconds": n,
            "yes": True,
        },
    ),
    ("learn", "biped trials", 20, 200, lambda n: {"env": "biped", "trials": n}),
    ("learn", "stored biped trials", 20, 200, stored),
    (
        "learn",
        "biped trials that all fail",
        20,
        200,
        lambda n: {"env": "biped", "terrain": "step=90mm", "trials": n},
    ),
    ("learn", "biped runs", 4, 40, lambda n: {"env": "biped", "trials": 10, "runs": n}),
    (
        "learn",
        "points of the biped's floor",
        5000,
        50_000,
        lambda n: {"env": "biped", "trials": 10, "terrain": profile(n, 2, 0.005)},
    ),
    ("learn", "reflex trials", 3, 30, lambda n: reflexes(trials=n)),
    ("learn", "metres of route", 1, 10, lambda n: reflexes(terrain=profile(20 * n, n, 0.01))),
    ("recover", "trials", 2, 20, recovery),
    ("reproduce", "hexapod runs", 5, 50, lambda n: {"paper": "hexapod", "runs": n}),
    ("reproduce", "biped runs", 2, 20, lambda n: {"paper": "biped", "runs": n}),
]


def command_line(command, options):
    (_, first), *rest = options.items()
    words = [PROGRAM, command, first, "--quiet"]
    for name, value in rest:
        words.append("--from" if name == "start_from" else f"--{name}")
        words += [] if value is True else [value]
    return words


INTERFACES = {
    "CLI": command_line,
    "Python": lambda command, options: [sys.executable, "-c", PYTHON, command, json.dumps(options)],
    "C++": lambda command, options: [
        PROGRAM.with_name("regait_call_task"),
        command,
        json.dumps(options),
    ],
}


def timed(words, typed=""):
    """Seconds and megabytes. A program that prints a time has timed the call alone."""
    began_s = time.perf_counter()
    done = subprocess.run(
        ["/usr/bin/time", "-f", "%M", "-o", "peak", *map(str, words)],
        input=typed,
        capture_output=True,
        text=True,
        check=False,
    )
    wall_s = time.perf_counter() - began_s
    if done.returncode:
        sys.exit(done.stderr)
    if done.stdout.startswith("call_s"):
        wall_s = float(done.stdout.split()[-1])
    return wall_s, int(Path("peak").read_text()) / 1000


def once(interface, command, given):
    options = dict(given)
    typed = options.pop("typed", "")
    if command == "calibrate":
        options["robot"] = written(regait("robot", "servobot").stdout, ".toml")
    if command in ("calibrate", "play"):
        board = boards.Maestro(limits_us=(500, 2500))
        options |= {"driver": "maestro", "port": board.port}
    elif command != "score":
        options |= {"out": str(Path(tempfile.mkdtemp(dir="."), "out")), "force": True}
    figures = timed(INTERFACES[interface](command, options), typed)
    if "port" in options:
        board.unplug()
    return figures


def best_of(measure):
    first = measure()
    return min([first, *(measure() for _ in range(REPEATS - 1 if first[0] < QUICK_S else 0))])


def cells_for(command, options):
    cells = []
    for interface in INTERFACES:
        slow = cells and cells[0][0] > PATIENCE_S
        cells.append(
            None if slow else best_of(functools.partial(once, interface, command, options))
        )
    return cells


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="run only the rows that hold one of these")
    wanted = parser.parse_args().words or [""]
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        os.environ["XDG_CACHE_HOME"] = folder
        for words in (["--help"], ["robot", "servobot"]):
            wall_s, _ = best_of(functools.partial(timed, [PROGRAM, *words]))
            print(f"regait {words[0]}: {wall_s:.3f} s")
        print(
            "| Command | Size | CLI, s | Python, s | C++, s | CLI, MB | Python, MB |\n"
            + "|---" * 7
            + "|"
        )
        for command, what, *sizes, options_at in CASES:
            if not any(word in f"{command} {what}" for word in wanted):
                continue
            sizes = list(filter(None, sizes))
            pairs = list(
                zip(*(cells_for(command, options_at(size)) for size in sizes), strict=True)
            )
            columns = [
                " → ".join(f"{cell[part]:.3g}" if cell else "…" for cell in pair)
                for part in (0, 1)
                for pair in pairs
            ]
            size = f"{' → '.join(map(str, sizes))} {what}"
            print("|", " | ".join([f"`{command}`", size, *columns[:5]]), "|", flush=True)


if __name__ == "__main__":
    main()
