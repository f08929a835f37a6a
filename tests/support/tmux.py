"""tmux as the outer terminal: it runs a command, presses keys and says what a person would see."""

import re
import subprocess
from collections.abc import Mapping
from pathlib import Path

from support.waiting import DEADLINE, wait_for

CONFIG = """
set -g status off
set -g prefix None
set -g escape-time 0
set -g default-terminal tmux-256color
"""
# tmux 3.3 now and then misses its child's exit, so a shell records it, and then keeps the pane open.
RECORD_EXIT = 'trap : INT; "$@"; echo $? > "$0"; exec cat'


class Tmux:
    """Owns a tmux server on `socket`, with one pane. The pane keeps its screen once the command has ended."""

    def __init__(self, socket: Path, *command: object, env: Mapping[str, str], cwd: Path,
                 size: tuple[int, int] = (120, 40)) -> None:
        self._socket = socket
        self._env = dict(env)
        self._exit_file = socket.with_suffix(".exit")
        config = socket.with_suffix(".conf")
        config.write_text(CONFIG)
        self.run("-f", config, "new-session", "-d", "-x", size[0], "-y", size[1], "-c", cwd,
                 "sh", "-c", RECORD_EXIT, self._exit_file, *command)

    def __enter__(self) -> "Tmux":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        subprocess.run(["tmux", "-S", self._socket, "kill-server"], env=self._env, capture_output=True)

    def run(self, *args: object, stdin: str = "") -> str:
        """Any tmux command."""
        return subprocess.check_output(["tmux", "-u", "-S", self._socket, *map(str, args)], env=self._env,
                                       input=stdin, text=True, timeout=DEADLINE)

    def keys(self, *keys: str) -> None:
        """By name: Enter, Down, C-c."""
        self.run("send-keys", "--", *keys)

    def type(self, text: str) -> None:
        self.run("send-keys", "-H", *(f"{byte:x}" for byte in text.encode()))

    def paste(self, text: str) -> None:
        self.run("load-buffer", "-", ";", "paste-buffer", "-p", "-d", stdin=text)

    def resize(self, columns: int, rows: int) -> None:
        self.run("resize-window", "-x", columns, "-y", rows)

    def screen(self, ansi: bool = False) -> str:
        return self.run("capture-pane", "-p", *(["-e"] if ansi else []))

    def variable(self, name: str) -> str:
        """One of tmux's format variables, such as cursor_x or alternate_on."""
        return self.run("display-message", "-p", f"#{{{name}}}").rstrip("\n")

    def wait_text(self, pattern: str, timeout: float = DEADLINE) -> "re.Match[str]":
        return wait_for(lambda: re.search(pattern, self.screen(), re.M),
                        lambda: f"{pattern!r} on this screen:\n{self.screen()}", timeout)

    def wait_gone(self, pattern: str, timeout: float = DEADLINE) -> None:
        wait_for(lambda: not re.search(pattern, self.screen(), re.M),
                 lambda: f"{pattern!r} to leave this screen:\n{self.screen()}", timeout)

    def wait_exit(self) -> int:
        """The command's exit status."""
        wait_for(lambda: self._exit_file.exists() and self._exit_file.read_text(), "the command to end")
        return int(self._exit_file.read_text())
