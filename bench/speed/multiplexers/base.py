"""What the measures need of a multiplexer."""

import contextlib
import itertools
import shlex
import subprocess
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from speed.outer import Outer, Size
from speed.player import Player
from support.instance import kill_and_wait
from support.processes import alive
from support.waiting import DEADLINE

Command = Sequence[str | Path]

SIZE = (120, 40)
SCROLLBACK = 10_000
SILENT: Command = ["cat"]


class Multiplexer(ABC):
    """Owns a scratch folder and every process that it starts. Terminals are numbered from 0, as they were opened."""

    def __init__(self, program: Path) -> None:
        self.program = program
        self.cleanup = contextlib.ExitStack()
        self.folder = Path(self.cleanup.enter_context(tempfile.TemporaryDirectory(prefix="bench-")))
        self.env = {"PATH": "/usr/bin:/bin", "HOME": str(self.folder), "SHELL": "/bin/bash", "LANG": "C.UTF-8",
                    "TERM": "xterm-256color", "COLORTERM": "truecolor"}
        self.outer: Outer | None = None
        self._servers: list[int] = []
        self._numbers = itertools.count()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self.cleanup:
            kill_and_wait([pid for pid in self._servers if alive(pid)])  # the programs are hung up on
            if self.outer:
                self.outer.close()

    def start(self, commands: Sequence[Command]) -> None:
        """Opens a terminal of SIZE and SCROLLBACK for each command."""
        self.open_first(commands[0])
        self._servers = self.find_servers()
        for command in commands[1:]:
            self.open(command)

    def pids(self) -> list[int]:
        """All of the multiplexer's own processes, its client among them."""
        return self._servers + ([self.outer.client.pid] if self.outer else [])

    def player(self) -> Player:
        return self.cleanup.enter_context(contextlib.closing(Player(self.folder / f"player-{next(self._numbers)}")))

    def script(self, command: Command) -> Path:
        """The command as a file for `sh`, which needs none of a peer's own quoting."""
        return self.file(f"script-{next(self._numbers)}", f"exec {shlex.join(map(str, command))}".encode())

    def file(self, name: str, content: bytes) -> Path:
        (self.folder / name).write_bytes(content)
        return self.folder / name

    def run(self, *arguments: str | Path) -> str:
        return subprocess.check_output(self.command(*arguments), env=self.env, cwd=self.folder, timeout=DEADLINE,
                                       stdin=subprocess.DEVNULL).decode(errors="replace")

    def start_client(self, *arguments: str | Path, size: Size = SIZE) -> Outer:
        self.outer = Outer(self.command(*arguments), self.env, self.folder, size)
        return self.outer

    def command(self, *arguments: str | Path) -> list[str | Path]:
        return [self.program, *arguments]

    def open_first(self, command: Command) -> None:
        self.open(command)

    @abstractmethod
    def open(self, command: Command) -> None:
        """Opens one more terminal, out of sight."""

    @abstractmethod
    def find_servers(self) -> list[int]:
        """The background processes."""

    @abstractmethod
    def attach(self) -> Outer:
        """Shows terminal 0."""

    @abstractmethod
    def history(self, terminal: int) -> str:
        """The scrollback and the screen."""
