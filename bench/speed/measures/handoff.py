"""The gap between chained `run` stages, beside a tmux script of send-keys and wait-for."""

import itertools
import shlex
import statistics
import subprocess
from collections import Counter, defaultdict

from speed.multiplexers import Contender, segue_and_tmux
from speed.multiplexers.base import SILENT, Multiplexer
from speed.multiplexers.segue import Segue
from speed.table import SEGUE, FractionOfTmux, Row
from support.flows import flow_text
from support.waiting import DEADLINE

STAGES = 100
ROUNDS = 5
STAGE = "echo $EPOCHREALTIME >>stamps"


def run_flow(segue: Segue) -> dict[str, int]:
    """Returns what the journal cost."""
    segue.start([SILENT])
    segue.run("run", segue.file("flow.toml", flow_text(*[{"run": STAGE}] * STAGES).encode()))
    status = segue.status()
    return {name: status[name] for name in ("commits", "sync_microseconds")}


def run_script(tmux: Multiplexer) -> None:
    tmux.start([["bash", "--norc"]])
    client = shlex.join(map(str, tmux.command()))
    step = f"{client} send-keys {shlex.quote(f'{STAGE}; {client} wait-for -S done')} Enter; {client} wait-for done\n"
    subprocess.run(["bash", "-e", tmux.file("script", step.encode() * STAGES)], env=tmux.env, check=True,
                   timeout=DEADLINE)


def measure(contenders: list[Contender]) -> list[Row]:
    gaps = defaultdict[str, list[float]](list)
    journal = Counter[str]()
    for contender in segue_and_tmux(contenders) * ROUNDS:
        with contender.instance() as multiplexer:
            if isinstance(multiplexer, Segue):
                journal.update(run_flow(multiplexer))
            else:
                run_script(multiplexer)
            stamps = [float(each) * 1000 for each in (multiplexer.folder / "stamps").read_text().split()]
        assert len(stamps) == STAGES, f"{contender.name} ran {len(stamps)} stages"
        gaps[contender.name] += (later - earlier for earlier, later in itertools.pairwise(stamps))
    medians = {name: statistics.median(each) for name, each in gaps.items()}
    sync_share = journal["sync_microseconds"] / 1000 / (STAGES * ROUNDS) / statistics.mean(gaps[SEGUE])
    return [Row("Gap between chained stages, median (ms)", medians, FractionOfTmux(2)),
            Row("Share of the gap spent in fsync (%)", {SEGUE: 100 * sync_share}),
            Row("Synced commits for each stage", {SEGUE: journal["commits"] / (STAGES * ROUNDS)})]
