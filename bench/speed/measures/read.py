"""`segue term read` as a whole process, beside `tmux capture-pane`."""

import contextlib
import os
import statistics
import time
from collections import defaultdict

from speed import texts
from speed.multiplexers import Contender, segue_and_tmux
from speed.multiplexers.base import Command, Multiplexer
from speed.multiplexers.segue import Segue
from speed.table import FractionOfTmux, Row

LINES = 100
ROUNDS = 300


def read_command(multiplexer: Multiplexer) -> Command:
    if isinstance(multiplexer, Segue):
        return multiplexer.command("term", "read", multiplexer.terminals[0])
    return multiplexer.command("capture-pane", "-p")


def milliseconds(multiplexer: Multiplexer) -> float:
    command = read_command(multiplexer)
    reader, writer = os.pipe()
    with open(reader, "rb") as output:
        start = time.perf_counter()
        os.waitpid(os.posix_spawn(command[0], tuple(command), multiplexer.env,
                                  file_actions=[(os.POSIX_SPAWN_DUP2, writer, 1)]), 0)
        elapsed = time.perf_counter() - start
        os.close(writer)
        assert f"#{LINES - 1}#".encode() in output.read(), f"{command} did not print the screen"
    return elapsed * 1000


def measure(contenders: list[Contender]) -> list[Row]:
    times = defaultdict(list)
    with contextlib.ExitStack() as stack:
        running = [(each.name, stack.enter_context(each.instance())) for each in segue_and_tmux(contenders)]
        for _, multiplexer in running:
            player = multiplexer.player()
            multiplexer.start([player.command])
            player.play(multiplexer.file("text", texts.mixed_lines(LINES)))
        for name, multiplexer in running * ROUNDS:
            times[name].append(milliseconds(multiplexer))
    figures = {name: statistics.median(each) for name, each in times.items()}
    return [Row("Reading a screen, whole process (ms)", figures, FractionOfTmux(1))]
