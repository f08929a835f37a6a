"""Segue, with its default settings."""

import json
from pathlib import Path
from typing import Any

from speed.multiplexers.base import SIZE, Command, Multiplexer
from speed.outer import Outer


class Segue(Multiplexer):
    def __init__(self, program: Path) -> None:
        super().__init__(program)
        self.env["SEGUE_HOME"] = str(self.folder / "segue")
        self.terminals: list[str] = []

    def status(self) -> Any:
        return json.loads(self.run("server", "status", "--json"))

    def open(self, command: Command) -> None:
        self.terminals.append(self.run("term", "new", "--size", "{}x{}".format(*SIZE), "--", *command).strip())

    def find_servers(self) -> list[int]:
        return list(self.status()["pids"])

    def attach(self) -> Outer:
        return self.start_client("attach", self.terminals[0])

    def history(self, terminal: int) -> str:
        return self.run("term", "read", self.terminals[terminal], "--history")
