"""Zellij, with one tab for each terminal, and no bars, frames or saved sessions."""

import socket
import struct
from pathlib import Path

from speed.multiplexers.base import SCROLLBACK, Command, Multiplexer
from speed.outer import Outer
from support.waiting import wait_for

CONFIG = f"""
scroll_buffer_size {SCROLLBACK}
pane_frames false
session_serialization false
disable_session_metadata true
show_startup_tips false
show_release_notes false
"""


class Zellij(Multiplexer):
    """A tab takes its size from a client, so one is always attached. It shows terminal 0."""

    def open_first(self, command: Command) -> None:
        self.env.update(ZELLIJ_SOCKET_DIR=str(self.folder / "sockets"), TMPDIR=str(self.folder),
                        ZELLIJ_CONFIG_FILE=str(self.file("config.kdl", CONFIG.encode())))
        self._client = self.start_client("--session", "bench", "--new-session-with-layout", self.layout(command))
        self._client.wait_for("\x1b[1;1H")

    def open(self, command: Command) -> None:
        self.run("action", "new-tab", "--layout", self.layout(command))
        self.run("action", "go-to-tab", "1")

    def layout(self, command: Command) -> Path:
        return self.file("layout.kdl", f'layout {{ pane command="sh" {{ args "{self.script(command)}"; }}; }}'.encode())

    def find_servers(self) -> list[int]:
        with socket.socket(socket.AF_UNIX) as link:
            link.connect(str(wait_for(lambda: next(self.folder.glob("sockets/*/bench"), None), "Zellij's socket")))
            return [struct.unpack("3i", link.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))[0]]

    def attach(self) -> Outer:
        return self._client

    def history(self, terminal: int) -> str:
        dump = self.folder / "dump"
        self.run("action", "go-to-tab", str(terminal + 1))
        self.run("action", "dump-screen", "--full", dump)
        self.run("action", "go-to-tab", "1")
        return dump.read_text(errors="replace")
