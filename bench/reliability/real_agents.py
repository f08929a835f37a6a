"""The real agent CLIs, judged by what the mock model received and by which of its commands ran."""

import itertools
import random
import statistics
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from reliability.outcome import Outcome
from support.instance import Flow, Json, Segue
from support.offline import PROGRAMS, RealAgents, interrupt, press, trust_hooks

# What happens in a turn, how often in a hundred, and the script that brings it about.
KINDS = {
    "plain": (70, ""),
    "permission given": (10, "[run: touch {task}]"),
    "permission refused": (6, "[run: touch {task}]"),
    "interrupt": (7, "[wait: never]"),
    "API error": (7, "[error: 400]"),
}
TARGET_MS = 50
ADD_A_FILE = {"claude": " [run: touch FILE]", "codex": ' [tool: exec_command {"cmd": "touch FILE"}]'}


def start(segue: Segue, name: str, stages: list[Json], **keys: str) -> Flow:
    flow = segue.start(*stages, agent=name, **keys)
    if name == "codex":
        trust_hooks(flow, stages[0]["id"])
    return flow


def play_persons_part(flow: Flow, agents: RealAgents, task: str, kind: str, outcome: Outcome) -> None:
    """Returns once the stage should be able to finish by itself."""
    agents.model.wait_turn(f"[task: {task}]")
    terminal = flow.terminal(task)
    if kind == "interrupt":
        terminal.wait_state("working")
        interrupt(terminal)
    flow.wait_state(task, "needs_you")
    outcome.counts["stages that asked for a person"] += 1
    if kind.startswith("permission"):
        outcome.check(not (flow.segue.project / task).exists(), "dialogs answered", task)
        press(flow, task, "Enter" if kind == "permission given" else "Escape")
    if kind != "permission given":
        flow.wait_state(task, "needs_you", "400|mock model failed" if kind == "API error" else "interrupt|refus")
        flow.segue.run("return", flow, task, "-m", f"Go on. [reply: Finished {task} at last.]")


def converse(build: Path, name: str, size: int, seed: int) -> Outcome:
    outcome = Outcome()
    picks = random.Random(f"{seed}/{name}").choices(list(KINDS), [weight for weight, _ in KINDS.values()], k=size)
    kinds = {f"t{number}": kind for number, kind in enumerate(picks)}
    stages = [{"id": task, "instruction": f"Work. [task: {task}] [reply: Finished {task}.] " +
               KINDS[kind][1].format(task=task)} for task, kind in kinds.items()]
    with Segue(build) as segue, RealAgents(segue.env, segue.project) as agents:
        flow = start(segue, name, stages, permissions="ask")
        for task, kind in kinds.items():
            try:
                if kind != "plain":
                    play_persons_part(flow, agents, task, kind, outcome)
                stage = flow.wait_state(task, "done")
            except (TimeoutError, AssertionError) as error:
                ended = flow.stage(task)["state"] == "done"
                outcome.check(False, "false done" if ended else "lost silently",
                              f"{name}, {kind}: {error}\n{flow.terminal(task).screen()}")
                return outcome
            outcome.counts.update([f"turns with {name}", f"turns: {kind}"])
            reply = f"Finished {task}." if kind in ("plain", "permission given") else f"Finished {task} at last."
            outcome.check(reply in stage["output"] and "[reply" not in stage["output"], "false done", (name, stage))

        for task, kind in kinds.items():
            arrivals = sum(prompt.count(f"[task: {task}]") for prompt in agents.model.prompts())
            outcome.check(arrivals <= 1, "doubled", (name, task, kind))
            outcome.check(arrivals >= 1, "lost silently", (name, task, kind))
            outcome.check((segue.project / task).exists() == (kind == "permission given"), "dialogs answered",
                          (name, task, kind))
    return outcome


def turns(build: Path, size: int, seed: int) -> Outcome:
    total = Outcome()
    with ThreadPoolExecutor() as pool:
        for conversation in [pool.submit(converse, build, name, size, seed) for name in PROGRAMS]:
            total.add(conversation.result())
    return total


def fill_repository(segue: Segue, files: int) -> None:
    """Commits that many files of 4 kB, twenty to a folder."""
    for number in range(files):
        file = segue.project / f"part-{number // 400}" / f"module-{number // 20}" / f"file-{number}.js"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"line {number:4}\n" * 400)
    segue.git("add", ".")
    segue.git("commit", "-qm", "Fill", "--allow-empty")


def gaps_ms(build: Path, name: str, size: int, files: int) -> list[float]:
    """From the CLI's report that its turn has ended to the next paste, both as seen at its own PTY. With `files` in
    the repository, each turn adds one."""
    with Segue(build) as segue, RealAgents(segue.env, segue.project) as agents:
        fill_repository(segue, files)
        log, program = segue.root / "tap.log", agents.home / "bin" / name
        real = program.resolve()
        program.unlink()
        program.write_text(f'#!/bin/sh\nexec {sys.executable} {Path(__file__).with_name("tap.py")} {log} {real} "$@"\n')
        program.chmod(0o755)
        work = ADD_A_FILE[name] if files else ""
        stages = [{"id": f"t{number}", "instruction": f"Turn {number}.{work}".replace("FILE", f"new-{number}")}
                  for number in range(size + 1)]
        flow = start(segue, name, stages, permissions="edit")
        flow.wait(timeout=600)
        assert not files or f"new-{size}" in segue.out("diff", flow, f"t{size}"), "the snapshots missed a change"
        events = [line.split() for line in log.read_text().splitlines()]
    return [(float(after[1]) - float(before[1])) * 1000 for before, after in itertools.pairwise(events)
            if (before[0], after[0]) == ("ended", "written")]


def latency(build: Path, size: int, _seed: int, files: int = 0) -> Outcome:
    too_slow = f"agents with a median over {TARGET_MS} ms"
    outcome = Outcome((too_slow,))
    for name in ("claude", "codex"):
        gaps = gaps_ms(build, name, size, files)
        median = statistics.median(gaps)
        outcome.figures[name] = f"median {median:.1f} ms, longest {max(gaps):.1f} ms, of {len(gaps)}"
        outcome.check(median < TARGET_MS, too_slow, name)
    return outcome
