"""The scripted agent's terminal: keys and pastes in; a transcript with a live area below it out."""

import codecs
import os
import re
from typing import NamedTuple

PASTE_START, PASTE_END = "\x1b[200~", "\x1b[201~"
KEY = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|\x1bO.|[^\x00-\x1f\x7f]+|.", re.S)
UNFINISHED_KEY = re.compile(r"\x1b\[[0-?]*")


class Input(NamedTuple):
    text: str
    pasted: bool


class Keyboard:
    def __init__(self) -> None:
        self.pending = ""
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")

    def feed(self, data: bytes) -> list[Input]:
        """Whole pastes, runs of printable text and single other keys."""
        self.pending += self._decoder.decode(data)
        found = []
        while key := KEY.match(self.pending):
            if key[0] == PASTE_START:
                text, end, rest = self.pending[key.end():].partition(PASTE_END)
                if not end:
                    break
                found.append(Input(text.replace("\r\n", "\n").replace("\r", "\n"), pasted=True))
                self.pending = rest
            elif UNFINISHED_KEY.fullmatch(self.pending):
                break
            else:
                found.append(Input(key[0], pasted=False))
                self.pending = self.pending[key.end():]
        return found


class Display:
    """Draws as inline agents do: each frame erases the live area, adds to the transcript and draws the area again."""

    def __init__(self) -> None:
        self._added: list[str] = []
        self._live: list[str] = []
        self._cursor_row = 0
        self._signals = ""

    def add(self, mark: str, text: str) -> None:
        """Adds a paragraph to the transcript, in the next frame."""
        self._added += [f"{mark} " + text.replace("\n", "\r\n  "), ""]

    def signal(self, sequence: str) -> None:
        """Sends a control sequence with the next frame."""
        self._signals += sequence

    def draw(self, live: list[str], cursor_row: int) -> None:
        """The cursor is left at the end of `cursor_row` of the live area."""
        live = [line[:os.get_terminal_size().columns - 1] for line in live]
        if live == self._live and not self._added and not self._signals:
            return
        erase = "\r" + "\x1b[A" * self._cursor_row + "\x1b[J"
        place = "\x1b[A" * (len(live) - 1 - cursor_row) + f"\x1b[{len(live[cursor_row]) + 1}G"
        lines = "\r\n".join(self._added + live)
        frame = f"\x1b[?2026h{erase}{lines}{place}\x1b[?2026l{self._signals}".encode()
        while frame:
            frame = frame[os.write(1, frame):]
        self._added, self._live, self._cursor_row, self._signals = [], live, cursor_row, ""
