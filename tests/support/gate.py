"""A point in a shell stage at which it stops until the test lets it go on."""

import shlex
from pathlib import Path

from support.waiting import wait_for


class Gate:
    """As text it is the command that waits."""

    def __init__(self, path: Path) -> None:
        self._opened = path
        self._reached = path.with_suffix(".reached")

    def __str__(self) -> str:
        script = 'echo $$ >> "$1"; until [ -e "$2" ]; do sleep 0.02; done'
        return shlex.join(["sh", "-c", script, "gate", str(self._reached), str(self._opened)])

    def visitors(self) -> list[int]:
        """The pid of each process that has reached it."""
        return [int(pid) for pid in self._reached.read_text().split()] if self._reached.exists() else []

    def wait_reached(self, count: int = 1) -> int:
        """Returns the pid of the `count`th visitor."""
        return wait_for(lambda: self.visitors()[count - 1:], f"visitor {count} at {self._opened.name}")[0]

    def open(self) -> None:
        self._opened.touch()
