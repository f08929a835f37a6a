"""Makes an instance's server die at a chosen step, or find its disk full. faults.c says how."""

import os
import shutil
import subprocess
from pathlib import Path

from support.instance import Segue

WRAPPER = """#!/bin/sh
export KILL_AT_STEP={step} ARMED_FILE='{folder}/armed' DISK_FULL_FILE='{folder}/full'
LD_PRELOAD='{folder}/faults.so' ASAN_OPTIONS=verify_asan_link_order=0 exec '{server}' "$@"
"""


class Faults:
    """Make it before the server starts. The instance then runs from a folder in which the server is wrapped."""

    def __init__(self, segue: Segue, kill_at_step: int = 0) -> None:
        self._folder = segue.root / "faults"
        self._folder.mkdir()
        source = Path(__file__).with_suffix(".c")
        subprocess.run(["cc", "-shared", "-fPIC", "-o", self._folder / "faults.so", source], check=True)
        (self._folder / "armed").touch()
        wrapper = self._folder / "segue-server"
        wrapper.write_text(WRAPPER.format(folder=self._folder, step=kill_at_step, server=segue.build / "segue-server"))
        wrapper.chmod(0o755)
        # Each program looks for the next beside its real self, so a link would not do.
        for name in ("segue", "segue-keeper"):
            shutil.copy(segue.build / name, self._folder)
        os.symlink(segue.build / "segue-tool", self._folder / "segue-tool")
        segue.program = self._folder / "segue"

    def disarm(self) -> bool:
        """Returns False if it is too late: the server has been killed."""
        try:
            (self._folder / "armed").unlink()
        except FileNotFoundError:
            return False
        return True

    def fill_disk(self) -> None:
        (self._folder / "full").touch()

    def free_disk(self) -> None:
        (self._folder / "full").unlink()
