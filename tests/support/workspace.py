"""The workspace in tmux, worked by keys and the mouse as a person would."""

import re

from support.tmux import Tmux
from support.waiting import wait_for

AGENT = "scripted-hooks"
PREFIX = "C-Space"
STAGE_FIELDS = ("agent", "role", "starts", "terminal", "check", "approval", "name")


class Workspace:
    def __init__(self, tmux: Tmux) -> None:
        self.tmux = tmux
        self.keys, self.type, self.screen = tmux.keys, tmux.type, tmux.screen
        self.sees, self.wait_gone = tmux.wait_text, tmux.wait_gone
        self.sees(r"Inbox")

    def escape(self, gone: str) -> None:
        """Esc, which must be seen to work before the next key, or the two would be one Alt key."""
        self.sees(gone)
        self.keys("Escape")
        self.wait_gone(gone)

    def enter(self, text: str) -> None:
        self.type(text)
        self.keys("Enter")

    def command(self, title: str) -> None:
        """From the palette."""
        self.keys(PREFIX, ":")
        self.enter(title)

    def add_stage(self, instruction: str, **fields: str) -> None:
        """Fills in the form, with what to type into each of STAGE_FIELDS, and agrees to the review."""
        self.keys("a")
        self.type(instruction)
        for field in STAGE_FIELDS:
            self.keys("Tab")
            if field in fields:
                (self.type if field == "name" else self.enter)(fields[field])
        self.keys("Enter")
        self.sees(r"Review stage")
        self.keys("Enter")
        self.wait_gone(r"Review stage|Enter review")

    def find(self, pattern: str) -> tuple[int, int]:
        """The column and row, from 1, where the pattern first shows."""
        def place() -> tuple[int, int] | None:
            for row, line in enumerate(self.screen().split("\n"), 1):
                if found := re.search(pattern, line):
                    return found.start() + 1, row
            return None
        return wait_for(place, lambda: f"{pattern!r} on this screen:\n{self.screen()}")

    def mouse(self, button: int, column: int, row: int, released: bool = False) -> None:
        self.type(f"\x1b[<{button};{column};{row}{'m' if released else 'M'}")

    def click(self, pattern: str) -> None:
        place = self.find(pattern)
        self.mouse(0, *place)
        self.mouse(0, *place, released=True)

    def wheel(self, pattern: str, notches: int) -> None:
        """Down, or up if `notches` is negative."""
        place = self.find(pattern)
        for _ in range(abs(notches)):
            self.mouse(65 if notches > 0 else 64, *place)
