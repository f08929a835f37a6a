"""Hand-offs to the scripted agent, with seeded random faults, in many flows at once."""

import random
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from reliability.judge import see_through_and_judge
from reliability.outcome import Outcome
from support.instance import Flow, Json, Segue
from support.scripted import SIGNALS, ScriptedAgents

STAGES_IN_A_FLOW = 25
FLOWS_AT_ONCE = 30

# Instructions, in which {task} is the stage's id and {ms} a random time. Segue should get past these by itself...
HARMLESS = [
    "{mark} [drop-enter]", "{mark} [placeholder]", "{mark} [placeholder] [drop-enter]", "{mark} [silent: {ms}]",
    "{mark} [wait: 50] [spinner: {ms}]", "{mark} [background: {ms}]", "{mark} [early-stop: {ms}]",
    "{mark} [child] [wait: {ms}]", "{mark} [say: All done.] [wait: {ms}]", "{mark} [quote]", "{mark} [lines: 500]",
    "{mark} [limit: 1]", "{mark} [instant]", "!{mark}", "/status {mark}", "{mark} \\", "{mark} @name", "{mark} :smi",
    "{mark} \x1b[201~\r\x03 rest", "{mark} [slow-read]\n" + "Many words. " * 5000,
]
# ...and these take a person.
HARMFUL = [
    "{mark} [vanish]", "{mark} [ignore-enter]", "{mark} [dialog-on-paste]", "{mark} [dialog-after: update]",
    "{mark} [permission]", "{mark} [permission] [refuse]", "{mark} [wait: interrupt-{task}]",
    "{mark} [wait: draft-{task}]", "{mark} [reply: Which one?]", "{mark} [error]", "{mark} [crash]",
]


def random_stage(task: str, rng: random.Random, harmful: list[str]) -> tuple[Json, str]:
    """A stage, and which kind of fault it has."""
    kind = rng.choices(["no fault", "a fault that needs no person", "a fault that needs a person"], [60, 30, 10])[0]
    scripts = {"a fault that needs no person": HARMLESS, "a fault that needs a person": harmful}
    script = rng.choice(scripts.get(kind, ["{mark}", "{mark} [wait: {ms}]"]))
    return {"id": task, "instruction": script.format(mark=f"[task: {task}]", task=task, ms=rng.randrange(400))}, kind


def close_terminals(flow: Flow) -> None:
    for terminal in flow.segue.json("term", "list"):
        if terminal["flow"] == flow.id:
            flow.segue.run("term", "close", terminal["id"], expect=None)


def run_flow(segue: Segue, number: int, size: int, seed: int) -> Outcome:
    outcome = Outcome()
    rng = random.Random(f"{seed}/{number}")
    stages, kinds = zip(*(random_stage(f"t{index}", rng, HARMFUL) for index in range(size)))
    outcome.counts.update(f"stages with {kind}" for kind in kinds)
    agents = ScriptedAgents(segue, f"agent{number}")
    flow = segue.start(*stages, agent=f"agent{number}-{SIGNALS[number % len(SIGNALS)]}")
    see_through_and_judge(flow, agents, outcome)
    close_terminals(flow)
    return outcome


def run(build: Path, size: int, seed: int) -> Outcome:
    sizes = [min(STAGES_IN_A_FLOW, size - start) for start in range(0, size, STAGES_IN_A_FLOW)]
    total = Outcome()
    with Segue(build) as segue, ThreadPoolExecutor(FLOWS_AT_ONCE) as pool:
        for outcome in pool.map(lambda number: run_flow(segue, number, sizes[number], seed), range(len(sizes))):
            total.add(outcome)
    return total
