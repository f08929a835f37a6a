"""A program for a terminal that prints files with `cat`, and knows when the multiplexer has taken them in."""

import os
import select
from pathlib import Path

from support.waiting import DEADLINE

# The answer to a query for the cursor's position can only come once all that went before it has been read.
SCRIPT = r"""
stty -echo
exec 3<"$0.orders" 4>"$0.done"
while read -r file <&3; do
  cat "$file"
  printf '\e[6n'
  read -rd R
  printf . >&4
done
"""


class Player:
    """Owns two named pipes beside `stem`. The program ends when they are closed."""

    def __init__(self, stem: Path) -> None:
        self.command = ["bash", "-c", SCRIPT, str(stem)]
        self._orders, self._done = (open_pipe(f"{stem}.{name}") for name in ("orders", "done"))
        self._poll = select.poll()
        self._poll.register(self._done, select.POLLIN)

    def close(self) -> None:
        os.close(self._orders)
        os.close(self._done)

    def play(self, file: Path) -> None:
        os.write(self._orders, f"{file}\n".encode())
        if not self._poll.poll(DEADLINE * 1000):
            raise TimeoutError(f"{file} was not taken in within {DEADLINE:g} s")
        os.read(self._done, 1)


def open_pipe(path: str) -> int:
    os.mkfifo(path)
    return os.open(path, os.O_RDWR)
