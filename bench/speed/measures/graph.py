"""Large flows and a long history: lint, the cost of a stage, and status."""

import json
import statistics
import time
from collections.abc import Callable
from pathlib import Path

from speed.multiplexers import Contender
from speed.multiplexers.segue import Segue
from speed.table import SEGUE, AtMost, Row
from support.flows import flow_text

SMALL, LARGE = 500, 5000
PAST_FLOWS = 1000


def chain(count: int) -> str:
    return flow_text(*[{"run": "true"}] * count)


def fan_out(count: int) -> str:
    return flow_text({"for_each": list(range(count)), "run": "true"})


def agents(count: int) -> str:
    """Each stage has a role and a pattern, and quotes the stage half as far along."""
    later = ({"instruction": f"Go on from {{{{stages.{number // 2}.output}}}}", "role": "analyst",
              "until": f"^done {number}$"} for number in range(2, count + 1))
    return flow_text({"instruction": "Begin."}, *later, agent="claude")


def milliseconds(segue: Segue, *arguments: str | Path, rounds: int) -> float:
    times = []
    for _ in range(rounds):
        start = time.perf_counter()
        segue.run(*arguments)
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times)


def stage_costs(segue: Segue, name: str, shape: Callable[[int], str]) -> list[Row]:
    """`run` exits 0 only if every stage was done."""
    small, large = (milliseconds(segue, "run", segue.file("flow.toml", shape(count).encode()), rounds=rounds) / count
                    for count, rounds in ((SMALL, 3), (LARGE, 1)))
    return [Row(f"{name} of {LARGE:,}, for each stage (ms)", {SEGUE: large}),
            Row(f"The same, against one of {SMALL}", {SEGUE: large / small}, AtMost(1.5))]


def history(segue: Segue) -> list[Row]:
    file = segue.file("short.toml", chain(3).encode())
    for _ in range(PAST_FLOWS):
        segue.run("run", file)
    segue.run("server", "restart")
    assert len(json.loads(segue.run("status", "--json"))) == PAST_FLOWS
    return [Row(f"`segue {' '.join(command)}` with {PAST_FLOWS:,} past flows (ms)",
                {SEGUE: milliseconds(segue, *command, rounds=50)}, AtMost(10))
            for command in (["status"], ["status", "--json"], ["status", "f500"])]


def lints(segue: Segue) -> list[Row]:
    return [Row(f"Lint of {LARGE:,} {name} (ms)",
                {SEGUE: milliseconds(segue, "lint", segue.file("flow.toml", shape(LARGE).encode()), rounds=9)},
                AtMost(100))
            for name, shape in (("commands", chain), ("agent stages", agents))]


def runs(segue: Segue) -> list[Row]:
    return stage_costs(segue, "A chain", chain) + stage_costs(segue, "A fan-out", fan_out)


def measure(contenders: list[Contender]) -> list[Row]:
    [contender] = (each for each in contenders if each.name == SEGUE)
    rows = []
    for part in (lints, runs, history):
        with contender.instance() as segue:
            assert isinstance(segue, Segue)
            segue.start([["cat"]])
            rows += part(segue)
    return rows
