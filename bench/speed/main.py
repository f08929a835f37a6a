"""Builds Segue, runs the measures and prints the table. Exits 1 if a target is missed."""

import argparse
import importlib
import os
import pkgutil
import platform
import re
import sys
import tempfile
import time
from pathlib import Path

from speed import build, measures, table
from speed.multiplexers import installed


def machine(load: float) -> str:
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.M)
    return (f"{model[1] if model else platform.machine()}, {os.cpu_count()} cores, Linux "
            f"{platform.release().partition('-')[0]}, load {load:.1f} at the start.")


def main() -> int:
    modules = {each.name: importlib.import_module(f"{measures.__name__}.{each.name}")
               for each in pkgutil.iter_modules(measures.__path__)}
    listing = "\n".join(f"  {name:12}{str(module.__doc__).splitlines()[0]}" for name, module in modules.items())
    parser = argparse.ArgumentParser(description=__doc__, epilog=f"measures:\n{listing}",
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measures", nargs="*", metavar="MEASURE", help="all of them by default")
    options = parser.parse_args()
    if unknown := set(options.measures) - set(modules):
        parser.error(f"there is no measure {min(unknown)!r}; the measures are {', '.join(modules)}")

    load = os.getloadavg()[0]
    build.build(*build.PROGRAMS)
    tempfile.tempdir = "/var/tmp"  # /tmp may be in memory, where a sync costs nothing
    contenders = installed()
    rows: list[table.Row] = []
    for name in options.measures or modules:
        start = time.monotonic()
        rows += modules[name].measure(contenders)
        print(f"{name}: {time.monotonic() - start:.0f} s", file=sys.stderr)
    print(f"{machine(load)}\n\n{table.markdown(rows, [each.name for each in contenders])}")
    return 1 if any(row.verdict().met is False for row in rows) else 0
