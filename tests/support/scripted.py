"""Gives an instance of Segue the scripted agent, and reads that agent's log: the truth that tests judge Segue by.

The verbs that a prompt can hold are listed in support/scripted_agent/.
"""

import json
from collections.abc import Sequence

from support.flows import toml_keys
from support.instance import REPOSITORY, Json, Segue
from support.waiting import wait_for

# One profile for each kind of signal: screen rules only, OSC 7501 only, and hooks beside screen rules.
SIGNALS = ("screen", "status", "hooks")

LAUNCHER = f"""#!/usr/bin/python3 -IS
import sys
sys.path.insert(0, {str(REPOSITORY / "tests")!r})
from support.scripted_agent.agent import main
main()
"""

LAUNCH = """
[launch]
new = ["--session-id", "{{uuid}}"]
resume = ["--resume", "{{conversation}}"]
model = ["--model", "{{model}}"]
effort = ["--effort", "{{effort}}"]
prompt = ["--prompt", "{{prompt}}"]
permissions.read-only = ["--permissions", "read-only"]
permissions.ask = ["--permissions", "ask"]
permissions.edit = ["--permissions", "edit"]
permissions.full = ["--permissions", "full"]
"""

SCREEN_RULES = r"""
[screen]
ready = '^  \? for shortcuts'
working = '^  .*esc to interrupt'
blocked = '^┃ (.*\?)'
input = '^─+ ?\n>((?:.*\n)+?)(?=─)'
settle = "100ms"
"""

HOOK_RULES = """
[hooks]
conversation = "session_id"
events = [
  { when = { hook_event_name = "SessionStart" }, means = "session" },
  { when = { hook_event_name = "UserPromptSubmit" }, means = "prompt", text = "prompt" },
  { when = { hook_event_name = "PermissionRequest" }, means = "blocked" },
  { when = { hook_event_name = "PreToolUse", tool_name = "ask" }, means = "question", text = "question" },
  { when = { hook_event_name = "PostToolUse" }, means = "unblocked" },
  { when = { hook_event_name = "StopFailure" }, means = "failure", text = "last_assistant_message" },
  { when = { "background_tasks.0.status" = "running" }, means = "background" },
  { when = { hook_event_name = "Stop" }, means = "stop", text = "last_assistant_message" },
]
"""


class ScriptedAgents:
    """Adds the agents NAME-screen, NAME-status and NAME-hooks, which share one log."""

    def __init__(self, segue: Segue, name: str = "scripted") -> None:
        self.segue = segue
        self.folder = segue.root / name
        self.folder.mkdir()
        self.program = self.folder / "scripted-agent"
        self.program.write_text(LAUNCHER)
        self.program.chmod(0o755)
        for signals in SIGNALS:
            self.add(f"{name}-{signals}", signals)

    def add(self, name: str, signals: str, options: Sequence[str] = (), wrapper: Sequence[str] = ()) -> str:
        """Adds a profile whose agent gets more options, such as --start, or is run by `wrapper`. Returns `name`."""
        speaks = {"status": ["--status", "on"], "hooks": ["--hook", str(self.segue.program)]}.get(signals, [])
        rules = {"screen": SCREEN_RULES, "hooks": SCREEN_RULES + HOOK_RULES}.get(signals, "")
        command = [*wrapper, str(self.program), str(self.folder), *speaks, *options]
        self.segue.add_profile(name, toml_keys({"command": command}) + LAUNCH + rules)
        return name

    def open_gate(self, name: str) -> None:
        """Lets `[wait: NAME]` and its like go on."""
        (self.folder / f"gate-{name}").touch()

    def gates_reached(self) -> set[str]:
        return {path.name.removeprefix("reached-") for path in self.folder.glob("reached-*")}

    def events(self, *kinds: str) -> list[Json]:
        """What all the agents have logged, oldest first: start, paste, enter, prompt, command, key, waiting, ran,
        dialog, answer (the person's y or n), stray (anything else typed at a dialog) and end."""
        lines = (line for log in self.folder.glob("*.jsonl") for line in log.read_bytes().split(b"\n")[:-1])
        events = (event for event in map(json.loads, lines) if not kinds or event["event"] in kinds)
        return sorted(events, key=lambda event: float(event["time"]))

    def prompts(self) -> list[str]:
        """Each text that reached the model."""
        return [event["text"] for event in self.events("prompt")]

    def wait_event(self, kind: str, count: int = 1) -> Json:
        """Returns the `count`th event of this kind."""
        return wait_for(lambda: self.events(kind)[count - 1:], f"{kind} number {count} in the agent's log")[0]

    def describe(self) -> str:
        return "\n".join(json.dumps(event, ensure_ascii=False)[:400] for event in self.events()[-60:])
