"""The command line: one run by name, or all of them."""

import argparse
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from reliability import handoffs, kills, real_agents, soak
from reliability.outcome import Outcome
from support.instance import build_folder
from support.offline import enter_sandbox


class Run(NamedTuple):
    summary: str
    size: int
    start: Callable[[Path, int, int], Outcome]  # given the build, the size and the seed
    offline: bool = False


RUNS = {
    "handoffs": Run("SIZE hand-offs to the scripted agent, with random faults", 10_000, handoffs.run),
    "kills": Run("SIZE kills of the server at random moments", 500, kills.at_random),
    "steps": Run("a kill at every SIZEth step between journal and effect", 1, kills.at_each_step),
    "agents": Run("SIZE turns with each real CLI, with permissions, interrupts and errors", 100, real_agents.turns,
                  offline=True),
    "latency": Run("SIZE hand-offs each with Claude Code and Codex, timed", 50, real_agents.latency, offline=True),
    "snapshots": Run("the same, in a repository of 5,000 files that each turn adds to", 50,
                     partial(real_agents.latency, files=5000), offline=True),
    "soak": Run("SIZE seconds of terminals opening and closing", 1200, soak.run),
}


def main() -> int:
    listing = "\n".join(f"  {name:10}{run.summary} ({run.size})" for name, run in RUNS.items())
    parser = argparse.ArgumentParser(
        formatter_class=argparse.RawDescriptionHelpFormatter, epilog=f"runs, with their full size:\n{listing}",
        description="Measures build/release, or $SEGUE_BUILD. Exits 1 if a promise was broken.")
    parser.add_argument("run", nargs="?", choices=RUNS, help="all of them if none is named")
    parser.add_argument("--size", type=int)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if not options.run:
        if options.size:
            parser.error("--size needs a run")
        return max(subprocess.call([sys.executable, *sys.argv, name]) != 0 for name in RUNS)

    run, build = RUNS[options.run], build_folder("release")
    if run.offline:
        enter_sandbox(build)
    outcome = run.start(build, options.size or run.size, options.seed)
    print(f"{options.run}\n{outcome}", flush=True)
    return 1 if outcome.broken else 0
