"""GNU screen, with one window for each terminal."""

from speed.multiplexers.base import SCROLLBACK, Command, Multiplexer
from speed.outer import Outer
from support.waiting import wait_for

CONFIG = f"""
startup_message off
defscrollback {SCROLLBACK}
deflogin off
defflow off
altscreen on
"""


class Screen(Multiplexer):
    """A window takes its size from a client, so one is always attached. It shows terminal 0."""

    def open_first(self, command: Command) -> None:
        self._sockets = self.folder / "sockets"
        self._sockets.mkdir(mode=0o700)
        self.env["SCREENDIR"] = str(self._sockets)
        self._client = self.start_client("-U", "-c", self.file("screenrc", CONFIG.encode()), *command)

    def open(self, command: Command) -> None:
        self.run("-X", "eval", f"screen sh {self.script(command)}", "select 0")

    def find_servers(self) -> list[int]:
        return wait_for(lambda: [int(each.name.partition(".")[0]) for each in self._sockets.iterdir()], "screen")

    def attach(self) -> Outer:
        return self._client

    def history(self, terminal: int) -> str:
        copy = self.folder / "hardcopy"
        self.run("-p", str(terminal), "-X", "hardcopy", "-h", copy)
        self.run("-Q", "number")  # answered once the copy has been written
        return copy.read_text(errors="replace")
