"""Makes agent-session.gz again, in the offline sandbox:

    cd bench && PYTHONPATH=../tests SEGUE_OUTPUT=speed /usr/bin/python3 -m speed.record_agent
"""

import gzip
import os
import re
from pathlib import Path

from speed import build
from support.instance import REPOSITORY, Segue
from support.mock import Reply, Shell
from support.offline import RealAgents, enter_sandbox

SOURCES = ("pty/gate.cpp", "src/engine/engine.cpp", "src/store/writer.cpp", "tests/support/tmux.py")
QUERY = re.compile(rb"\x1b\[[>?]?[\d;]*(?:[cnqt]|\$p)|\x1b\[\?u|\x1b\][\d;]*\?(?:\a|\x1b\\)|\x1b[P_].*?\x1b\\")


def main() -> None:
    enter_sandbox(build.FOLDER)
    with Segue() as segue, RealAgents(segue.env, segue.project) as agents:
        log = segue.root / "recording"
        terminal = segue.new_terminal("--", "script", "-qfO", log, "-c", "claude")
        terminal.wait_text("for shortcuts|shift.tab")
        for number, name in enumerate(SOURCES):
            source = REPOSITORY / name
            reply = f"# {name}\n\n```{source.suffix[1:]}\n{source.read_text()}```\n\nThat was **file {number}**."
            agents.model.on(f"Explain {name}", Reply(tool=Shell("git log --stat")), Reply(reply))
            for letter in f"Explain {name}":
                terminal.type(letter)
            terminal.wait_text(f"Explain {name}")
            terminal.keys("Enter")
            terminal.wait_text(f"That was file {number}")
        drawn = QUERY.sub(b"", log.read_bytes().partition(b"\n")[2])  # after script's own heading
    Path(os.environ["SEGUE_OUTPUT"], "agent-session.gz").write_bytes(gzip.compress(drawn, mtime=0))


if __name__ == "__main__":
    main()
