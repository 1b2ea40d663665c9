"""Fuzzes each parser under the address and undefined-behaviour sanitizers. ./dev fuzz runs it."""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import robot_files
from program import ROOT


def contents(*patterns):
    return [path.read_text() for pattern in patterns for path in sorted(ROOT.glob(pattern))]


SEEDS = {
    "specs": [
        *("0:missing", "left_rear:throw=25%", "5:short=60,5 %", "1:weak=20%", "offset=0.04"),
        *("push=6", "flat", "slope=20cm", "ramp=5deg", "step=20mm", "rough=0.4in"),
    ],
    "readings": [
        *("1,2 m", "30 cm back", "about 4 ft to the left", "-8°", "8 deg ccw", '{"fell": true}'),
        'chatter\n{"forward_m": 1.2, "left_m": -0.1, "turn_deg": null}',
    ],
    "replies": ["\0\1", "..+", "\0\0", "\x20\0\0\0\0"],
    "terrain": ["x_m,height_m\n0,0\n1,0.1\n1,0.2\n", 'Sill\r\n"X (cm)";Height mm\r\n0;0\r\n5,5;2'],
    "robot": contents("robots/*.toml", "tests/fixtures/**/*.toml"),
    "gait": contents("tests/fixtures/gait-*.json"),
    "logs": contents(
        *(f"tests/fixtures/**/{name}*.json" for name in ("policy", "trials", "recovery"))
    ),
    "urdf": [robot_files.hexapod(rows=(0.1, -0.1)).text(), robot_files.dog().text()],
}


def words_of(seeds):
    """A dictionary for libFuzzer: the seeds' own words, and numbers at the edges."""
    words = {word for seed in seeds for word in re.findall(r"[a-z][a-z_]{2,30}", seed)}
    words |= {"1e308", "1e-320", "-0", "nan", "inf", "4294967296", "65536", "null", "[]", "{}"}
    return "".join(f'"{word}"\n' for word in sorted(words))


def fuzz(program, parser, limit):
    kept = program.parent.parent / "corpus" / parser
    kept.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(SEEDS[parser]):
        (kept / f"seed-{number}").write_text(seed)
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "words").write_text(words_of(SEEDS[parser]))
        options = ["-dict=words", "-timeout=60", f"-artifact_prefix={kept}-", *limit]
        options += ["-max_len=2000"] if parser == "replies" else []
        done = subprocess.run(
            [program, *options, kept],
            cwd=scratch,
            env=os.environ | {"REGAIT_PARSER": parser},
            capture_output=True,
            check=False,
        )
    lines = done.stderr.decode(errors="replace").splitlines()
    print(f"{parser}:", "\n".join(lines[-60:] if done.returncode else lines[-1:]), flush=True)
    return done.returncode == 0


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("parsers", nargs="*", help=f"of {', '.join(SEEDS)} (default: all)")
    parser.add_argument("--seconds", type=int, default=600, help="for each parser")
    parser.add_argument("--runs", type=int, help="this many seeded inputs, in place of a time")
    given = parser.parse_intermixed_args()
    limit = (
        [f"-runs={given.runs}", "-seed=1"] if given.runs else [f"-max_total_time={given.seconds}"]
    )
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        clean = list(
            pool.map(lambda name: fuzz(given.program, name, limit), given.parsers or SEEDS)
        )
    sys.exit(not all(clean))


if __name__ == "__main__":
    main()
