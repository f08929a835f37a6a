"""tap.py LOG PROGRAM...: runs PROGRAM on a PTY of its own, and logs when a turn ends and when a paste begins."""

import fcntl
import os
import pty
import select
import sys
import termios
import time
import tty

MARKS = {b"\x1b]7501;state=done": "ended", b"\x1b[200~": "written"}


def main(log_path: str, command: list[str]) -> None:
    size = fcntl.ioctl(0, termios.TIOCGWINSZ, bytes(8))
    pid, master = pty.fork()
    if pid == 0:
        fcntl.ioctl(0, termios.TIOCSWINSZ, size)
        os.execv(command[0], command)
    tty.setraw(0)
    with open(log_path, "a", buffering=1) as log:
        while True:
            for source in select.select([0, master], [], [])[0]:
                data = os.read(source, 1 << 16)
                now = time.monotonic()
                if not data:
                    return
                log.writelines(f"{event} {now}\n" for mark, event in MARKS.items() if mark in data)
                while data:
                    data = data[os.write(master if source == 0 else 1, data):]


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:])
