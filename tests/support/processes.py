"""What /proc says of a process."""

import os
from pathlib import Path


def status(pid: int) -> dict[str, str]:
    """The fields of /proc/PID/status, or none if the process has gone."""
    try:
        lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    except (FileNotFoundError, ProcessLookupError):
        return {}
    return {name: value.strip() for name, _, value in (line.partition(":") for line in lines)}


def alive(pid: int) -> bool:
    return status(pid).get("State", "Z")[0] not in "ZX"


def resident_kib(pid: int) -> int:
    return int(status(pid)["VmRSS"].split()[0])


def descriptors(pid: int) -> int:
    return len(os.listdir(f"/proc/{pid}/fd"))


def children(pid: int) -> list[int]:
    return [int(child) for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]
