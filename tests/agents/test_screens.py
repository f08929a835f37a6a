"""Each real agent looks the same through Segue as in tmux alone."""

import time

import pytest

from support.mock import Reply
from support.offline import PROGRAMS
from support.recording import Recording

READY = {"claude": "for shortcuts|shift.tab", "codex": "default · /", "gemini": "Type your message",
         "opencode": "Ask anything"}
REPLY = "\n".join(["# Findings", "", "Some **bold**, `code` and 日本語.", "", "```python", "def f(x):", "    return x + 1",
                   "```", "", *(f"- finding {number}" for number in range(40)), "", "That is all."])


@pytest.mark.parametrize("agent", PROGRAMS)
def test_the_screen_before_and_after_a_long_reply(segue, agents, tmux, agent):
    agents.model.on("Look around", Reply(REPLY))
    recording = Recording(segue, tmux, agent)
    recording.terminal.wait_text(READY[agent])
    recording.terminal.type("Look around")
    recording.terminal.wait_text("Look around")
    recording.compare()
    time.sleep(0.5)  # to Codex, an Enter right after fast typing is part of a paste
    recording.terminal.keys("Enter")
    recording.terminal.wait_text("That is all")
    recording.compare()
