"""Waiting for a condition. The deadline is generous, since it is only ever reached by a test that fails."""

import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

DEADLINE = 90.0


def wait_for(probe: Callable[[], T | None], what: str | Callable[[], str], timeout: float = DEADLINE) -> T:
    """Returns the first true value that `probe` gives. `what` names it if there is none in time."""
    deadline = time.monotonic() + timeout
    interval = 0.005
    while not (value := probe()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {timeout:g} s for {what if isinstance(what, str) else what()}")
        time.sleep(interval)
        interval = min(interval * 1.5, 0.1)
    return value
