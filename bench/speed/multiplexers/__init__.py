"""Segue and its peers. Each runs with a scratch home, a socket and a configuration of its own."""

import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from speed import build
from speed.multiplexers.base import Multiplexer
from speed.multiplexers.screen import Screen
from speed.multiplexers.segue import Segue
from speed.multiplexers.tmux import Tmux
from speed.multiplexers.zellij import Zellij
from speed.table import SEGUE

# With the option that prints the version.
PEERS: list[tuple[str, type[Multiplexer], str]] = [
    ("tmux", Tmux, "-V"), ("screen", Screen, "-v"), ("Zellij", Zellij, "-V")]


@dataclass(frozen=True)
class Contender:
    name: str
    kind: type[Multiplexer]
    program: Path

    def instance(self) -> Multiplexer:
        return self.kind(self.program)


def installed() -> list[Contender]:
    """Segue, and then each version of each peer on the PATH."""
    found = {SEGUE: Contender(SEGUE, Segue, build.FOLDER / "segue")}
    for title, kind, option in PEERS:
        for program in (Path(folder, title.lower()) for folder in os.get_exec_path()):
            if program.is_file():
                said = subprocess.run([program, option], capture_output=True, text=True).stdout
                name = " ".join([title, re.findall(r"\d[\w.]*", said)[0]])
                found.setdefault(name, Contender(name, kind, program))
    return list(found.values())


def segue_and_tmux(contenders: list[Contender]) -> list[Contender]:
    return [each for each in contenders if each.kind in (Segue, Tmux)]
