"""One physics search on one thread, on every core's thread, and on as many ranks."""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from program import Regait, mpirun


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("robot")
    parser.add_argument("--seeds", type=int, default=3)
    given, options = parser.parse_known_args()
    cores = len(os.sched_getaffinity(0))
    ways = {
        "1 thread": ((), 1),
        f"{cores} threads": ((), cores),
        f"{cores} ranks": (mpirun(cores), 1),
    }
    times_s = {way: [] for way in ways}
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(1_000_000, 1_000_000 + given.seeds):
            gaits = set()
            for way, (launcher, threads) in ways.items():
                words = [
                    "gait",
                    given.robot,
                    *options,
                    "--seed",
                    seed,
                    "--threads",
                    threads,
                    "--out",
                    folder,
                ]
                began_s = time.perf_counter()
                subprocess.run(
                    [*launcher, Regait.program, *map(str, words), "--force", "--quiet"], check=True
                )
                times_s[way].append(time.perf_counter() - began_s)
                gaits.add(Path(folder, "gait.json").read_text())
            print(f"seed {seed}: the gaits are {'identical' if len(gaits) == 1 else 'DIFFERENT'}")
    for way, each_s in times_s.items():
        gains = [
            alone_s / this_s for alone_s, this_s in zip(times_s["1 thread"], each_s, strict=True)
        ]
        gain = statistics.median(gains)
        # Karp and Flatt's serial share, which counts waiting too.
        serial = f"; serial share {(cores / gain - 1) / (cores - 1):.1%}" if gain != 1 else ""
        spread = f"({min(gains):.2f} to {max(gains):.2f})"
        print(f"{way}: {statistics.median(each_s):.1f} s, {gain:.2f} times {spread}{serial}")


if __name__ == "__main__":
    main()
