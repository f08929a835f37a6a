"""From a key to its echo while attached: quiet, and while 8 other terminals flood."""

import itertools
import random
import statistics
import time
from collections import defaultdict
from collections.abc import Iterator

from speed import texts
from speed.multiplexers import Contender, segue_and_tmux
from speed.outer import Outer
from speed.table import AtMost, FractionOfTmux, Row
from speed.usage import megabytes_read

FLOODS = 8
ROUNDS = 3
QUIET_KEYS = 60
FLOOD_KEYS = 200
ECHO = ["sh", "-c", "stty raw -echo; echo listening; exec cat"]
FLOOD = 'while cat "$0"; do :; done'


def delays(outer: Outer, keys: Iterator[str], count: int) -> list[float]:
    """In milliseconds. The pauses are uneven, so that they keep step with no timer."""
    times = []
    for key in itertools.islice(keys, count):
        time.sleep(random.uniform(0.003, 0.009))
        pressed = time.perf_counter()
        outer.type(key)
        times.append((outer.wait_for(key) - pressed) * 1000)
    return times


def measure(contenders: list[Contender]) -> list[Row]:
    quiet, flooded, intake = (defaultdict[str, list[float]](list) for _ in range(3))
    text = texts.made_up(texts.mixed, 4_000_000)
    for contender in segue_and_tmux(contenders) * ROUNDS:
        keys = map(chr, itertools.count(0x4E00))  # each is new, so that a redraw is never taken for an echo
        with contender.instance() as multiplexer:
            multiplexer.start([ECHO])
            outer = multiplexer.attach()
            outer.wait_for("listening")
            quiet[contender.name] += delays(outer, keys, QUIET_KEYS)
            file = multiplexer.file("text", text)
            for _ in range(FLOODS):
                multiplexer.open(["sh", "-c", FLOOD, file])
            read, start = megabytes_read(multiplexer.pids()), time.perf_counter()
            flooded[contender.name] += delays(outer, keys, FLOOD_KEYS)
            intake[contender.name].append((megabytes_read(multiplexer.pids()) - read) / (time.perf_counter() - start))
            assert all("INFO" in multiplexer.history(1 + each) for each in range(FLOODS)), "a terminal did not flood"

    def percentile(samples: dict[str, list[float]], rank: int) -> dict[str, float]:
        return {name: statistics.quantiles(each, n=100)[rank - 1] for name, each in samples.items()}

    return [Row("Key to echo, quiet, median (ms)", percentile(quiet, 50), AtMost(1)),
            Row(f"Key to echo, {FLOODS} floods, median (ms)", percentile(flooded, 50), FractionOfTmux(2)),
            Row(f"Key to echo, {FLOODS} floods, p99 (ms)", percentile(flooded, 99), FractionOfTmux(2)),
            Row("The floods, taken in meanwhile (MB per s of the clock)", percentile(intake, 50))]
