"""The release preset with the benchmarks, in a folder of its own."""

import subprocess
import sys
from pathlib import Path

from support.instance import REPOSITORY

FOLDER = REPOSITORY / "build" / "bench"
PROGRAMS = ("segue", "segue-keeper", "segue-server", "segue-tool", "segue-tui")


def run(*command: str | Path) -> None:
    subprocess.run(command, cwd=REPOSITORY, stdout=sys.stderr, check=True)


def build(*targets: str) -> None:
    if not (FOLDER / "build.ninja").exists():
        run("scripts/install-packages", "build", "test", "bench")
        run("cmake", "--preset", "release", "-B", FOLDER, "-DSEGUE_TESTS=ON", "--log-level=WARNING")
    run("ninja", "-C", FOLDER, *targets)
