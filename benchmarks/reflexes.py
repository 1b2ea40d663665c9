"""Reflexes on hard ground, beside fixed gaits and the paper's learners: for docs/figures.md."""

import argparse
import statistics
import tempfile

from physics import FIRST_SEED, regait


def spread(values, form=".2f"):
    values = list(values)
    return f"{statistics.median(values):{form}} ({min(values):{form}} to {max(values):{form}})"


def show_default(result):
    runs = result["runs"]
    print(f"  {result['limit_s']:.1f} s allowed; solved {sum(run['solved'] for run in runs)}")
    print(f"  trials {spread((run['trials'] for run in runs), 'g')}")
    for key in ("frozen_success", "as_built_success"):
        values = [run[key] for run in runs]
        print(f"  {key} mean {statistics.mean(values):.3f}, {spread(values)}")
    for key in ("time_s", "known_share_flat", "speed_share_flat", "widest_turn_deg"):
        print(f"  {key} {spread(run['frozen'][key] for run in runs)}")
    for score in result["baselines"]:
        figures = [score[key] for key in ("name", "success", "time_s", "widest_turn_deg")]
        print("  {}: {:.2f} through, {:.1f} s, {:.0f} degrees".format(*figures))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("robot")
    parser.add_argument("gait")
    parser.add_argument("terrains", nargs="+")
    parser.add_argument("--damage", action="append", default=[])
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--starts", type=int, default=20)
    parser.add_argument("--paper-trials", type=int, default=30, help="0 leaves those methods out")
    arguments = parser.parse_args()
    for terrain in arguments.terrains:
        with tempfile.TemporaryDirectory() as folder:
            words = [
                *("learn", arguments.robot, "--gait", arguments.gait, "--terrain", terrain),
                *(word for damage in arguments.damage for word in ("--damage", damage)),
                *("--runs", arguments.seeds, "--seed", FIRST_SEED, "--out", folder),
            ]
            print(arguments.robot, terrain)
            show_default(regait(*words, "--trials", 30, "--starts", arguments.starts))
            for method in ("sarsa", "two-step") if arguments.paper_trials else ():
                options = "--method", method, "--trials", arguments.paper_trials, "--starts", 2
                runs = regait(*words, *options)["runs"]
                trials = spread((run["trials"] for run in runs), "g")
                print(
                    f"  {method}: solved {sum(run['solved'] for run in runs)}, trials {trials}",
                    flush=True,
                )


if __name__ == "__main__":
    main()
