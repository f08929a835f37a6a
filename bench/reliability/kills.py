"""kill -9 of the server while flows of commands, checks and agents' turns run."""

import itertools
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from reliability.handoffs import close_terminals, random_stage
from reliability.judge import see_through_and_judge
from reliability.outcome import ZEROS, Outcome
from support import processes
from support.faults import Faults
from support.instance import Json, Segue, kill_and_wait
from support.scripted import SIGNALS, ScriptedAgents
from support.waiting import wait_for

KILL_ZEROS = (*ZEROS, "flows that ended wrong", "agents that died")
DIALOGS = ["{mark} [permission]", "{mark} [dialog-on-paste]", "{mark} [dialog-after: update]"]
FLOWS_AT_ONCE = 6
# Of a server, in seconds. A new server starts its waits afresh, so a few must live long enough to see one out.
USUAL_LIFE = 0.4
LONG_LIFE = 2.5


def run_flow(segue: Segue, name: str, signals: str, more: list[Json]) -> Outcome:
    """A command; a turn whose check fails once; an approval; `more` turns; a command. Each command leaves a trace."""
    outcome = Outcome(KILL_ZEROS)
    agents = ScriptedAgents(segue, name)
    trace = agents.folder / "trace"
    flow = segue.start(
        {"id": "first", "run": f"echo first >> {trace}; export KEPT=kept; seq 200"},
        {"id": "checked", "instruction": "[task: checked]", "approval": True,
         "verify": f"echo check >> {trace}; test $(grep -c check {trace}) -gt 1"},
        *more,
        {"id": "last", "run": f"echo $KEPT >> {trace}", "terminal": "first"},
        agent=f"{name}-{signals}")
    see_through_and_judge(flow, agents, outcome)

    status = flow.status()
    left = trace.read_text().split()
    outcome.counts["flows"] += 1
    outcome.check(status["state"] == "done" and left == ["first", "check", "check", "kept"] and
                  status["stages"][0]["output"].split() == [str(number) for number in range(1, 201)] and
                  sum("The check" in prompt for prompt in agents.prompts()) == 1,
                  "flows that ended wrong", f"{left} {status['stages'][:2]}\n{segue.out('log', flow)}")
    starts = agents.events("start")
    # Once a flow has ended, Segue may close its terminals to make room for those of newer flows.
    lives = processes.alive(starts[0]["pid"])
    journal = segue.out("log", flow)
    outcome.check(len(starts) == 1 and (lives or "newer flows took its place" in journal), "agents that died",
                  f"{starts}\n{journal}")
    close_terminals(flow)
    return outcome


def server_of(keeper: int) -> int:
    """Found through /proc, so that a server can be killed before it is able to answer."""
    return wait_for(lambda: [child for child in processes.children(keeper) if processes.alive(child) and
                             processes.status(child).get("Name") == "segue-server"], "the next server")[0]


def at_random(build: Path, size: int, seed: int) -> Outcome:
    total = Outcome(KILL_ZEROS)
    numbers = itertools.count()
    over = threading.Event()

    def keep_busy() -> list[Outcome]:
        outcomes = []
        while not over.is_set():
            number = next(numbers)
            rng = random.Random(f"{seed}/{number}")
            more = [random_stage(f"t{index}", rng, DIALOGS)[0] for index in range(8)]
            outcomes.append(run_flow(segue, f"agent{number}", SIGNALS[number % len(SIGNALS)], more))
        return outcomes

    with Segue(build) as segue, ThreadPoolExecutor(FLOWS_AT_ONCE) as pool:
        segue.run("status")
        [keeper] = set(segue.pids()) - {segue.server_pid()}
        workers = [pool.submit(keep_busy) for _ in range(FLOWS_AT_ONCE)]
        moments = random.Random(seed)
        try:
            for _ in range(size):
                if moments.random() < 0.8:
                    segue.server_pid()  # most lives count from the server's first answer, the rest from its start
                time.sleep(LONG_LIFE if moments.random() < 0.05 else moments.uniform(0, USUAL_LIFE))
                kill_and_wait([server_of(keeper)])
                total.counts["kills"] += 1
        finally:
            over.set()
        for outcome in itertools.chain.from_iterable(worker.result() for worker in workers):
            total.add(outcome)
    return total


def sweep(build: Path, signals: str, first: int, stride: int) -> Outcome:
    """Runs the flow in a fresh instance for each step, until it ends before that step."""
    total = Outcome(KILL_ZEROS)
    for step in itertools.count(first, stride):
        with Segue(build) as segue:
            faults = Faults(segue, kill_at_step=step)
            total.add(run_flow(segue, f"step{step}", signals, []))
            if faults.disarm():
                break
        total.counts["kills"] += 1
    return total


def at_each_step(build: Path, stride: int, seed: int) -> Outcome:
    total = Outcome(KILL_ZEROS)
    rng = random.Random(seed)
    with ThreadPoolExecutor() as pool:
        for sweeping in [pool.submit(sweep, build, signals, rng.randint(1, stride), stride) for signals in SIGNALS]:
            total.add(sweeping.result())
    return total
