"""500 live terminals with 1,024 descriptors: what one costs then, over what it costs among 100."""

import contextlib
import resource
from collections.abc import Iterator
from dataclasses import dataclass

from speed import texts
from speed.multiplexers import Contender
from speed.multiplexers.base import SILENT, Multiplexer
from speed.table import SEGUE, AtMost, Row
from speed.usage import cpu_seconds, memory_mib

FEW, MANY = 100, 500
DESCRIPTORS = 1024
LINES = 200


@dataclass(frozen=True)
class Cost:
    cpu: float
    memory: float


@contextlib.contextmanager
def more_descriptors() -> Iterator[None]:
    """For the players' pipes."""
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (limits[1], limits[1]))
    yield
    resource.setrlimit(resource.RLIMIT_NOFILE, limits)


def used(multiplexer: Multiplexer) -> Cost:
    return Cost(cpu_seconds(multiplexer.pids()), memory_mib(multiplexer.pids()))


def cost_of_each(contender: Contender, count: int) -> Cost:
    """Each terminal is opened, prints and is read back."""
    with contender.instance() as multiplexer:
        multiplexer.start([SILENT])
        for pid in multiplexer.pids():
            resource.prlimit(pid, resource.RLIMIT_NOFILE, (DESCRIPTORS, DESCRIPTORS))
        file = multiplexer.file("text", texts.mixed_lines(LINES))
        players = [multiplexer.player() for _ in range(count)]
        before = used(multiplexer)
        for player in players:
            multiplexer.open(player.command)
        for number, player in enumerate(players, 1):
            player.play(file)
            assert f"#{LINES - 1}#" in multiplexer.history(number), f"{contender.name} lost terminal {number}"
        after = used(multiplexer)
    return Cost((after.cpu - before.cpu) / count, (after.memory - before.memory) / count)


def measure(contenders: list[Contender]) -> list[Row]:
    with more_descriptors():
        few, many = (cost_of_each(contenders[0], count) for count in (FEW, MANY))
    title = f"for each of {MANY} terminals, over that for each of {FEW}"
    return [Row(f"CPU {title}", {SEGUE: many.cpu / few.cpu}, AtMost(1.25)),
            Row(f"Memory {title}", {SEGUE: many.memory / few.memory}, AtMost(1.25))]
