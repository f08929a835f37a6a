"""The terminal that a client draws on. It takes bytes as fast as they come, and notes when they came."""

import contextlib
import os
import queue
import subprocess
import termios
import threading
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from support.waiting import DEADLINE

Size = tuple[int, int]  # columns and rows

ASK_ATTRIBUTES, ATTRIBUTES = b"\x1b[c", b"\x1b[?62;22c"


class Outer:
    """Owns a PTY and the client that runs in it."""

    def __init__(self, command: Sequence[str | Path], env: Mapping[str, str], cwd: Path, size: Size) -> None:
        self._master, slave = os.openpty()
        termios.tcsetwinsize(slave, (size[1], size[0]))
        self.client = subprocess.Popen(["setsid", "--ctty", *command], env=env, cwd=cwd,
                                       stdin=slave, stdout=slave, stderr=slave)
        os.close(slave)
        self._chunks: queue.SimpleQueue[tuple[float, bytes]] = queue.SimpleQueue()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def close(self) -> None:
        self.client.kill()
        self.client.wait()
        self._reader.join()
        os.close(self._master)

    def type(self, text: str) -> None:
        os.write(self._master, text.encode())

    def wait_for(self, text: str) -> float:
        """When the text arrived, by time.perf_counter. What came before it is dropped."""
        seen = b""
        with contextlib.suppress(queue.Empty):
            while True:
                arrived, chunk = self._chunks.get(timeout=DEADLINE)
                seen = seen[-1000:] + chunk
                if text.encode() in seen:
                    return arrived
        raise TimeoutError(f"{text!r} was never drawn after {seen!r}")

    def take(self) -> str:
        """All that has arrived and was not yet taken."""
        return b"".join(self._chunks.get()[1] for _ in range(self._chunks.qsize())).decode(errors="replace")

    def _read(self) -> None:
        with contextlib.suppress(OSError):  # the client has gone
            while chunk := os.read(self._master, 1 << 16):
                self._chunks.put((time.perf_counter(), chunk))
                if ASK_ATTRIBUTES in chunk:
                    os.write(self._master, ATTRIBUTES)
