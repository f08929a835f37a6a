"""Output taken in through a real PTY, for each CPU second of all of a multiplexer's processes."""

import contextlib
import statistics
import time
from collections import defaultdict
from pathlib import Path

from speed import texts
from speed.multiplexers import Contender
from speed.multiplexers.base import SILENT, Multiplexer
from speed.player import Player
from speed.table import Row, TimesBestPeer
from speed.usage import cpu_seconds

BYTES = 4_000_000
ROUNDS = 5
END = "the end of the output"


def samples() -> dict[str, bytes]:
    return {
        "plain log": texts.made_up(texts.plain, BYTES),
        "24-bit colour": texts.made_up(texts.colour, BYTES),
        "in-place redraw": texts.made_up(texts.redraw, BYTES),
        "CJK and emoji": texts.made_up(texts.wide, BYTES),
        "a compiler's log": texts.repeated(texts.compiler_log(), BYTES),
        "`git log -p --color`": texts.repeated(texts.git_log(), BYTES),
        "100 kB lines": texts.made_up(texts.long_line, BYTES),
        "a recorded agent": texts.agent_session(BYTES),
    }


def play(multiplexer: Multiplexer, player: Player, file: Path) -> tuple[float, float]:
    """Megabytes for each CPU second, and for each second by the clock."""
    cpu, clock = cpu_seconds(multiplexer.pids()), time.perf_counter()
    player.play(file)
    clock, cpu = time.perf_counter() - clock, cpu_seconds(multiplexer.pids()) - cpu
    megabytes = file.stat().st_size / 1e6
    return megabytes / cpu, megabytes / clock


def rates(contenders: list[Contender], text: bytes) -> dict[str, list[tuple[float, float]]]:
    results = defaultdict(list)
    with contextlib.ExitStack() as stack:
        running = []
        for contender in contenders:
            multiplexer = stack.enter_context(contender.instance())
            player = multiplexer.player()
            multiplexer.start([SILENT, player.command])
            player.play(multiplexer.file("scrollback", texts.mixed_lines(11_000)))
            file = multiplexer.file("text", text + f"\n{END}\n".encode())
            running.append((contender.name, multiplexer, player, file))
        for name, multiplexer, player, file in running * ROUNDS:
            results[name].append(play(multiplexer, player, file))
        for name, multiplexer, _, _ in running:
            assert END in multiplexer.history(1), f"{name} does not show {END}"
    return results


def measure(contenders: list[Contender]) -> list[Row]:
    results = {title: rates(contenders, text) for title, text in samples().items()}

    def medians(title: str, column: int) -> dict[str, float]:
        return {name: statistics.median(each[column] for each in rounds) for name, rounds in results[title].items()}

    return [*(Row(f"Output, {title} (MB per CPU s)", medians(title, 0), TimesBestPeer(2)) for title in results),
            Row("Output, plain log (MB per s of the clock)", medians("plain log", 1))]
