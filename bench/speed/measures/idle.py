"""Wake-ups with 50 silent terminals."""

import contextlib
import time

from speed.multiplexers import Contender
from speed.multiplexers.base import SILENT
from speed.table import AtMost, Row
from speed.usage import context_switches

TERMINALS = 50
SETTLING_SECONDS = 3
SECONDS = 10


def measure(contenders: list[Contender]) -> list[Row]:
    with contextlib.ExitStack() as stack:
        running = {each.name: stack.enter_context(each.instance()) for each in contenders}
        for multiplexer in running.values():
            multiplexer.start([SILENT] * TERMINALS)
        time.sleep(SETTLING_SECONDS)
        before = {name: context_switches(each.pids()) for name, each in running.items()}
        time.sleep(SECONDS)
        figures = {name: context_switches(each.pids()) - before[name] for name, each in running.items()}
    return [Row(f"Wake-ups in {SECONDS} s, {TERMINALS} silent terminals", figures, AtMost(0))]
