"""Terminals and flows come and go for a long time, while the memory and descriptors of Segue's processes are read."""

import random
import statistics
import time
from pathlib import Path

from reliability.handoffs import close_terminals
from reliability.outcome import Outcome
from support import processes
from support.instance import Segue
from support.scripted import SIGNALS, ScriptedAgents

ROUND = 0.5  # seconds, at least
ALLOWED_GROWTH_KIB = 2048


def one_round(segue: Segue, rng: random.Random) -> None:
    """Four terminals: one that floods and exits, one closed while it runs, and a flow's shell and agent."""
    flood = segue.new_terminal("--size", f"{rng.randint(40, 200)}x{rng.randint(10, 60)}", "--", "seq", 20_000)
    idle = segue.new_terminal("--", "cat")
    flow = segue.start({"run": "seq 1000", "verify": "true"}, {"instruction": "[lines: 100]"},
                       agent=f"scripted-{rng.choice(SIGNALS)}")
    flow.wait()
    segue.run("term", "wait", flood, "--exit")
    for terminal in (flood, idle):
        segue.run("term", "close", terminal)
    close_terminals(flow)


def run(build: Path, seconds: int, seed: int) -> Outcome:
    outcome = Outcome(("processes whose memory grew", "processes whose descriptors grew"))
    rng = random.Random(seed)
    with Segue(build) as segue:
        ScriptedAgents(segue)
        one_round(segue, rng)
        samples: dict[int, list[tuple[int, int]]] = {pid: [] for pid in segue.pids()}
        end = time.monotonic() + seconds
        while (started := time.monotonic()) < end:
            one_round(segue, rng)
            time.sleep(max(0, started + ROUND - time.monotonic()))
            outcome.counts.update({"terminals": 4, "flows": 1})
            for pid, series in samples.items():
                series.append((processes.resident_kib(pid), processes.descriptors(pid)))
        for pid, series in samples.items():
            compare(processes.status(pid)["Name"], series, outcome)
    return outcome


def compare(name: str, series: list[tuple[int, int]], outcome: Outcome) -> None:
    """The second quarter of the run against the last. The first is left for caches to fill."""
    quarter = max(1, len(series) // 4)
    early, late = series[quarter:2 * quarter], series[-quarter:]
    memory = [statistics.median_low(kib for kib, _ in part) for part in (early, late)]
    descriptors = [min(count for _, count in part) for part in (early, late)]
    outcome.figures[f"{name}, resident KiB"] = "{} to {}".format(*memory)
    outcome.figures[f"{name}, descriptors"] = "{} to {}".format(*descriptors)
    outcome.check(memory[1] - memory[0] <= ALLOWED_GROWTH_KIB, "processes whose memory grew", name)
    outcome.check(descriptors[1] <= descriptors[0], "processes whose descriptors grew", name)
