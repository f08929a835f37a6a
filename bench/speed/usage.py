"""What a set of processes has used, from the kernel's own counts."""

import ctypes
import os
import re
import time
from collections.abc import Iterable
from pathlib import Path

LIBC = ctypes.CDLL(None)


def cpu_seconds(pids: Iterable[int]) -> float:
    """User and system time of every thread, to the nanosecond."""
    total = 0.0
    for pid in pids:
        clock = ctypes.c_int()
        if error := LIBC.clock_getcpuclockid(pid, ctypes.byref(clock)):
            raise OSError(error, f"process {pid} has no clock")
        total += time.clock_gettime(clock.value)
    return total


def field(path: Path, name: str) -> int:
    return int(re.findall(rf"^{name}:\s*(\d+)", path.read_text(), re.M)[0])


def memory_mib(pids: Iterable[int]) -> float:
    """Proportional set size and page tables. Shared memory counts whole and once, mapped or not."""
    kib = 0
    shared: dict[int, int] = {}
    for process in (Path(f"/proc/{pid}") for pid in pids):
        rollup = process / "smaps_rollup"
        kib += field(rollup, "Pss") - field(rollup, "Pss_Shmem") + field(process / "status", "VmPTE")
        files = [fd.stat() for fd in (process / "fd").iterdir() if os.readlink(fd).startswith(("/memfd:", "/dev/shm/"))]
        shared.update((file.st_ino, file.st_blocks // 2) for file in files)
    return (kib + sum(shared.values())) / 1024


def context_switches(pids: Iterable[int]) -> int:
    return sum(field(status, f"{kind}_ctxt_switches") for pid in pids
               for status in Path(f"/proc/{pid}/task").glob("*/status") for kind in ("voluntary", "nonvoluntary"))


def megabytes_read(pids: Iterable[int]) -> float:
    return sum(field(Path(f"/proc/{pid}/io"), "rchar") for pid in pids) / 1e6
