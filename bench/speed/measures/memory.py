"""Memory for 50 terminals with 9,000 mixed lines each."""

import re

from speed import texts
from speed.multiplexers import Contender
from speed.table import FractionOfTmux, Row
from speed.usage import memory_mib

TERMINALS = 50
LINES = 9000


def filled(contender: Contender) -> float:
    with contender.instance() as multiplexer:
        file = multiplexer.file("text", texts.mixed_lines(LINES))
        players = [multiplexer.player() for _ in range(TERMINALS)]
        multiplexer.start([player.command for player in players])
        for player in players:
            player.play(file)
        used = memory_mib(multiplexer.pids())
        kept = len(re.findall(r"#\d+#", multiplexer.history(1)))
        assert kept == LINES, f"{contender.name} kept {kept} lines"
        return used


def measure(contenders: list[Contender]) -> list[Row]:
    figures = {each.name: filled(each) for each in contenders}
    return [Row(f"Memory, {TERMINALS} terminals of {LINES:,} lines (MiB)", figures, FractionOfTmux(6))]
