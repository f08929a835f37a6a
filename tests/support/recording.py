"""Records what a program draws, and plays the same bytes to tmux and to Segue."""

from collections.abc import Callable
from pathlib import Path

from support.instance import Segue
from support.screens import wait_same_screen
from support.tmux import Tmux
from support.waiting import wait_for

SIZE = (100, 30)
SIZED = ("--size", "{}x{}".format(*SIZE), "--")
PLAYED = "played"
PLAY = rf'stty raw -echo; cat "$0"; printf "\033[?2026l\033]2;{PLAYED}\a"; exec cat > /dev/null'


class Recording:
    """A command in a terminal of Segue's, so that it draws with all that it finds there."""

    def __init__(self, segue: Segue, start_tmux: Callable[..., Tmux], command: str) -> None:
        self.segue = segue
        self.start_tmux = start_tmux
        self.log = segue.root / "recording"
        self.terminal = segue.new_terminal(*SIZED, "script", "-qfO", self.log, "-c", command)

    def compare(self) -> None:
        """Plays all that was drawn so far."""
        played = self.snapshot()
        alone = self.start_tmux("sh", "-c", PLAY, played, size=SIZE)
        terminal = self.segue.new_terminal(*SIZED, "sh", "-c", PLAY, played)
        through_segue = self.start_tmux("segue", "attach", terminal, size=SIZE)
        wait_for(lambda: {alone.variable("pane_title"), through_segue.variable("pane_title")} == {PLAYED}, "the end")
        through_segue.keys("x")  # dismisses the hint
        wait_same_screen(alone, through_segue)

    def snapshot(self) -> Path:
        drawn = self.log.read_bytes().partition(b"\n")[2]  # after script's own heading
        path = self.segue.root / f"recording-{len(drawn)}"
        path.write_bytes(drawn)
        return path
