"""tmux, with one window for each terminal and no status line."""

from pathlib import Path

from speed.multiplexers.base import SCROLLBACK, SIZE, Command, Multiplexer
from speed.outer import Outer

CONFIG = f"""
set -g history-limit {SCROLLBACK}
set -g status off
set -g automatic-rename off
set -as terminal-features *:RGB
"""


class Tmux(Multiplexer):
    def command(self, *arguments: str | Path) -> list[str | Path]:
        return [self.program, "-S", self.folder / "socket", *arguments]

    def open_first(self, command: Command) -> None:
        config = self.file("tmux.conf", CONFIG.encode())
        self.run("-f", config, "new-session", "-d", "-x", str(SIZE[0]), "-y", str(SIZE[1]), *command)

    def open(self, command: Command) -> None:
        self.run("new-window", "-d", *command)

    def find_servers(self) -> list[int]:
        return [int(self.run("display-message", "-p", "#{pid}"))]

    def attach(self) -> Outer:
        return self.start_client("attach")

    def history(self, terminal: int) -> str:
        return self.run("capture-pane", "-p", "-J", "-S", "-", "-t", f":{terminal}")
