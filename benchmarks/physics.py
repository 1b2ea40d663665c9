"""Gaits in physics, exported and replayed on as-built robots: the tables of docs/figures.md."""

import argparse
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # idle threads would count as the peer's CPU time

import replay
from sine_cma import SineGait

PROGRAM = Path(__file__).resolve().parent.parent / "build/bin/regait"
FIRST_SEED = 1_000_000
SETTINGS = {
    "default": "",
    "fast": "--pace fast",
    "fast, 3500 rollouts": "--pace fast --rollouts 3500",
    "fast, 1300 rollouts": "--pace fast --rollouts 1300",
    "paper's method": "--method paper",
}


def regait(*words):
    command = [PROGRAM, *map(str, words), "--json", "--quiet", "--force"]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def replayed(folder, motion, seed):
    table = folder / "gait.csv"
    # The paper's method may save a gait that the pre-flight check refuses.
    options = ("--to", "csv", "--motion", motion, "--skip-checks", "--out", table)
    regait("export", folder, "--robot", folder, *options)
    return replay.replay(folder / "scene.xml", *replay.read_frames(table), seed=seed)


def timed(work, *arguments):
    began_s, before = time.perf_counter(), os.times()
    result = work(*arguments)
    cpu_s = sum(os.times()[:4]) - sum(before[:4])
    return result, {"wall_s": time.perf_counter() - began_s, "cpu_s": cpu_s}


def show(label, runs):
    speeds = [run["speed_m_s"] for run in runs]
    figures = " ".join(f"{key} {value:.3g}" for key, value in replay.medians(runs).items())
    print(f"{label}: {min(speeds):.3f} to {max(speeds):.3f} m/s; medians: {figures}", flush=True)


def race(folder, seeds):
    peer = SineGait(folder)
    runs = []
    for seed in seeds:
        frames, times = timed(peer.search, seed)
        runs.append(replay.replay(peer.scene, peer.joints, frames, seed=seed) | times)
    show("pycma, 7040 rollouts", runs)
    for label, options in SETTINGS.items():
        runs = []
        for seed in seeds:
            words = ("gait", folder, "--seed", seed, "--out", folder, *options.split())
            report, times = timed(regait, *words)
            run = replayed(folder, "forward", seed) | times
            runs.append(run | {"report_error": abs(report["speed_m_s"] / run["speed_m_s"] - 1)})
        show(label, runs)


def every_motion(folder, label):
    report = regait("gait", folder, "--motion", "all", "--seed", FIRST_SEED, "--out", folder)
    print(f"{label}: {report['search_s']:.0f} s")
    for motion in report["motions"]:
        show(f"  {motion['motion']}", [replayed(folder, motion["motion"], FIRST_SEED)])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--race", metavar="URDF", help="the PhantomX, against pycma, over 5 seeds")
    parser.add_argument("files", nargs="*", help="robot files to import and walk in four ways")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if arguments.race:
            regait("import", arguments.race, "--servo", "ax-12a", "--out", folder)
            race(folder, range(FIRST_SEED, FIRST_SEED + 5))
        for file in arguments.files:
            regait("import", file, "--out", folder)
            every_motion(folder, Path(file).name)


if __name__ == "__main__":
    main()
