"""regait.learn on Gymnasium tasks: the tables of docs/figures.md."""

import argparse
import os
import statistics
import time

os.environ["OMP_NUM_THREADS"] = "1"  # idle threads would count as CPU time

import regait
from control_tasks import OTHER_TASKS, TASKS, coupled_masses, fresh_returns, mean_return

FIRST_SEED = 2_000_000
FIRST_PEER_SEED = 1_000_000


def learned(task, seed):
    """Tests the frozen policy after each episode until it passes, off the clock, and at the end."""
    env = task.make()
    learner = regait.Learner(env.observation_space, env.action_space, task.controller, seed=seed)
    run = {"solved": False, "whole_cpu_s": 0.0}
    for episode in range(1, task.trials + 1):
        began_s = time.process_time()
        learner.run(env)
        if not run["solved"] or episode == task.trials:
            policy = learner.policy()
        run["whole_cpu_s"] += time.process_time() - began_s
        if not run["solved"]:
            run |= {"episodes": episode, "cpu_s": run["whole_cpu_s"]}
            run["solved"] = not policy.is_known_only and mean_return(task, policy) >= task.target
    kept = []

    def act(batch):
        decisions = [policy.decide(seen) for seen in batch]
        kept.extend(is_known for _, is_known in decisions)
        return [action for action, _ in decisions]

    run["return"] = fresh_returns(task.make, act).mean()
    return run | {"passes": run["return"] >= task.target, "known_share": statistics.mean(kept)}


def show(label, runs):
    figures = []
    for key in runs[0]:
        values = [run[key] for run in runs]
        if key in ("solved", "passes"):
            figures.append(f"{key} {sum(values)}/{len(runs)}")
        else:
            middle = statistics.median(values)
            figures.append(f"{key} {middle:.3g} ({min(values):.3g} to {max(values):.3g})")
    print(f"  {label}: {', '.join(figures)}", flush=True)


def main():
    tasks = TASKS | OTHER_TASKS | {f"masses-{n}": coupled_masses(n) for n in (2, 4, 8, 16)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", nargs="*", default=list(TASKS), help=", ".join(tasks))
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument(
        "--peers", type=int, default=0, metavar="SEEDS", help="also Stable-Baselines3"
    )
    arguments = parser.parse_args()
    for name in arguments.tasks:
        task = tasks[name]
        print(f"{name}: the controller earns {mean_return(task, task.controller):.3g}")
        show("regait", [learned(task, FIRST_SEED + seed) for seed in range(arguments.seeds)])
        if arguments.peers:
            import baselines  # only here, because it needs PyTorch

            for label, variant in baselines.variants(name):
                seeds = range(FIRST_PEER_SEED, FIRST_PEER_SEED + arguments.peers)
                show(label, [baselines.train(task, *variant, seed) for seed in seeds])


if __name__ == "__main__":
    main()
