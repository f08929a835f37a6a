"""tidy.py BUILD FILE...: runs clang-tidy, two files at a time, on those that have not passed before as they are.

A pass is remembered in the user's cache folder under a hash of the linter's version, its settings, the compiler's
flags and the file with all that it includes. The checkout's path is left out, so every checkout shares the passes.
"""

import hashlib
import json
import os
import shlex
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TIDY = "clang-tidy-19"
ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "segue-tidy"


def read_commands(build: Path) -> dict[Path, list[str]]:
    """The compiler and flags of each source, without the closing `-o OBJECT -c SOURCE`."""
    entries = json.loads((build / "compile_commands.json").read_text())
    return {Path(entry["file"]).resolve(): shlex.split(entry["command"])[:-4] for entry in entries}


def command_for(file: Path, commands: dict[Path, list[str]]) -> list[str]:
    """A file that the build does not compile, such as a header, borrows from its nearest neighbour."""
    nearest = max(commands, key=lambda source: (source == file, len(os.path.commonpath([source, file]))))
    return [*commands[nearest], "-x", "c++-header" if file.suffix == ".h" else "c++"]


def output_of(*command: str | Path) -> bytes:
    return subprocess.run(command, check=True, capture_output=True).stdout


def fingerprint(file: Path, command: list[str], linter: bytes) -> str:
    rule = os.fsdecode(output_of(*command, "-M", file)).replace("\\\n", " ")
    source = b"\0".join(Path(name).read_bytes() for name in shlex.split(rule)[1:])
    settings = [(folder / ".clang-tidy").read_bytes() for folder in file.parents if (folder / ".clang-tidy").exists()]
    whole = b"\0".join([linter, *settings, *map(os.fsencode, command), source])
    return hashlib.sha256(whole.replace(os.fsencode(ROOT), b".")).hexdigest()


def check(file: Path, command: list[str], linter: bytes) -> str:
    try:
        passed = CACHE / fingerprint(file, command, linter)
        if passed.exists():
            return "unchanged"
        # GCC 12's own std::stable_sort uses a function that it has deprecated.
        output_of(TIDY, "--quiet", file, "--", *command[1:], "-Wno-deprecated-declarations")
    except subprocess.CalledProcessError as error:
        findings = error.stdout if error.cmd[0] == TIDY else b""
        print((findings or error.stderr).decode(errors="replace"), end="", flush=True)
        return "failed"
    passed.touch()
    return "passed"


def main(build: str, *names: str) -> int:
    commands = read_commands(Path(build))
    linter = output_of(TIDY, "--version").splitlines()[0]  # the later lines describe the machine
    files = [Path(name).resolve() for name in names]
    CACHE.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(max_workers=2) as pool:
        results = Counter(pool.map(lambda file: check(file, command_for(file, commands), linter), files))
    print(", ".join(f"{count} {result}" for result, count in sorted(results.items())))
    return 1 if results["failed"] else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
