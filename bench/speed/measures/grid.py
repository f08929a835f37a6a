"""CPU of server and client with 9 visible panes that each redraw at 30 Hz."""

import os
import random
import statistics
import time
from collections import defaultdict

from speed import texts
from speed.multiplexers import Contender, segue_and_tmux
from speed.multiplexers.base import Multiplexer
from speed.multiplexers.segue import Segue
from speed.outer import Outer
from speed.player import open_pipe
from speed.table import FractionOfTmux, Row
from speed.usage import cpu_seconds

PANES = 9
HERTZ = 30
SECONDS = 3
ROUNDS = 3
OUTER_SIZE = (240, 66)
FIRST_STAMP = 0x4E00


def frame(dice: random.Random, number: int) -> bytes:
    """Twelve rows of new text that fit in a pane, and a character that no other frame has."""
    rows = (f"\x1b[{row};1H{texts.rgb(dice)}│ {dice.choice(texts.WORDS)}\x1b[0m "
            f"{' '.join(texts.words(dice, 2, 6)):.30}\x1b[K" for row in range(2, 14))
    return f"\x1b[?2026h\x1b[H{chr(FIRST_STAMP + number)}{''.join(rows)}\x1b[?2026l".encode()


def show_tiled(multiplexer: Multiplexer) -> Outer:
    if isinstance(multiplexer, Segue):
        outer = multiplexer.start_client(size=OUTER_SIZE)
        outer.wait_for("Grid")
        outer.type("\0g")
        return outer
    for window in range(1, PANES):
        multiplexer.run("join-pane", "-s", f":{window}", "-t", ":0", ";", "select-layout", "-t", ":0", "tiled")
    return multiplexer.start_client("attach", size=OUTER_SIZE)


def animate(contender: Contender, frames: list[bytes]) -> tuple[float, float]:
    """The share of a core that was used, and of the frames that were shown. The panes are evenly out of step."""
    with contender.instance() as multiplexer:
        paths = [str(multiplexer.folder / f"pane-{pane}") for pane in range(PANES)]
        pipes = [open_pipe(path) for path in paths]
        for pipe in pipes:
            multiplexer.cleanup.callback(os.close, pipe)
        multiplexer.start([["cat", path] for path in paths])
        outer = show_tiled(multiplexer)
        for pane, pipe in enumerate(pipes):
            os.write(pipe, chr(FIRST_STAMP + len(frames) + pane).encode())
            outer.wait_for(chr(FIRST_STAMP + len(frames) + pane))

        cpu, start = cpu_seconds(multiplexer.pids()), time.perf_counter()
        for number, each in enumerate(frames):
            time.sleep(max(0, start + number / PANES / HERTZ - time.perf_counter()))
            os.write(pipes[number % PANES], each)
        time.sleep(0.1)  # for the last frames
        cpu = cpu_seconds(multiplexer.pids()) - cpu
        shown = set(map(ord, outer.take())).intersection(range(FIRST_STAMP, FIRST_STAMP + len(frames)))
    return cpu / SECONDS, len(shown) / len(frames)


def measure(contenders: list[Contender]) -> list[Row]:
    dice = random.Random(0)
    frames = [frame(dice, number) for number in range(PANES * HERTZ * SECONDS)]
    results = defaultdict(list)
    for contender in segue_and_tmux(contenders) * ROUNDS:
        results[contender.name].append(animate(contender, frames))
    cpu, shown = ({name: 100 * statistics.median(each[column] for each in rounds) for name, rounds in results.items()}
                  for column in range(2))
    return [Row(f"{PANES} visible panes at {HERTZ} Hz (% of a core)", cpu, FractionOfTmux(2)),
            Row("Their frames that were shown (%)", shown)]
