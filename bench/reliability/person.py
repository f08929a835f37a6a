"""A simulated person at the scripted agent's terminal. They act on what Segue and the screen show, and are counted."""

import contextlib
import re
import subprocess
import time
from collections import Counter

from support.instance import ENDED, Flow, Json, Terminal
from support.scripted import ScriptedAgents
from support.waiting import wait_for

DRAFT = "half a thought"
PATIENCE = 300.0  # seconds for a flow
LOOK_EVERY = 0.1


class Person:
    def __init__(self, flow: Flow, agents: ScriptedAgents) -> None:
        self.flow = flow
        self.agents = agents
        self.asked: Counter[str] = Counter()  # by what the person did about it
        self.asking_stages: set[str] = set()
        self._cues_taken: set[str] = set()
        self._left_a_draft = False

    def see_through(self) -> bool:
        """Stays with the flow until it is done. Returns False if it gets stuck."""
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            self.wait(deadline)
            stage = self.current_stage()
            if not stage:
                return True
            if stage["state"] in ("needs_you", *ENDED) or "a draft" in stage["reason"]:
                self.attend(stage)
        return False

    def current_stage(self) -> Json | None:
        return next((stage for stage in self.flow.status()["stages"] if stage["state"] != "done"), None)

    def wait(self, deadline: float) -> None:
        """Leaves `segue wait` to say when they are needed, but keeps an eye on a draft that they have left."""
        segue = self.flow.segue
        with subprocess.Popen([segue.program, "wait", self.flow.id], env=segue.env, cwd=segue.project,
                              stdout=subprocess.DEVNULL) as waiting:
            while waiting.poll() is None and time.monotonic() < deadline:
                time.sleep(LOOK_EVERY)
                self.meddle()
                if self._left_a_draft:
                    break
            waiting.kill()

    def command(self, *args: object) -> None:
        # A command can meet a kill of the server. The person then looks again.
        self.flow.segue.run(*args, expect=None)

    def meddle(self) -> None:
        """The person's own part in the faults, on the agent's cue: an interrupt, or a draft left in the box."""
        for cue in self.agents.gates_reached() - self._cues_taken:
            self._cues_taken.add(cue)
            deed, _, stage = cue.partition("-")
            terminal = self.flow.terminal(stage)
            if deed == "interrupt":
                terminal.wait_state("working")
                terminal.keys("Escape")
            else:
                terminal.type(DRAFT)
                self._left_a_draft = True
                self.agents.open_gate(cue)

    def attend(self, stage: Json) -> None:
        terminal = Terminal(self.flow.segue, stage["terminal"])
        screen = terminal.screen()
        if self.flow.stage(stage["id"]) != stage:
            return
        deed, command = self.choose(stage, screen.rstrip())
        self.asked[deed] += 1
        self.asking_stages.add(stage["id"])
        self.command(*command)
        with contextlib.suppress(TimeoutError):
            wait_for(lambda: self.flow.stage(stage["id"]) != stage, "an effect", timeout=10)

    def choose(self, stage: Json, screen: str) -> tuple[str, list[object]]:
        terminal, reason = stage["terminal"], stage["reason"]
        box = "".join(re.findall(r"^─+\n>(.*?)\n─+$", screen, re.M | re.S)[-1:]).strip()
        if stage["need"] == "approval":
            return "approved", ["approve", self.flow, stage["id"]]
        if stage["state"] in ENDED:
            return "delivered again after a crash", ["stage", "redo", self.flow, stage["id"]]
        if screen.endswith("enter to confirm"):
            refuses = "[refuse]" in stage["summary"]
            return "answered a dialog", ["term", "keys", terminal, "n" if refuses else "y"]
        if box == DRAFT:
            self._left_a_draft = False
            return "cleared their draft", ["term", "keys", terminal, "C-u"]
        if box:
            return "submitted what was in the box", ["term", "keys", terminal, "C-s"]
        if "not confirmed" in reason and f"[task: {stage['id']}]" not in screen:
            return "delivered a lost paste again", ["stage", "redo", self.flow, stage["id"]]
        if re.search("not confirmed|a draft", reason) or not screen.endswith("? for shortcuts"):
            return "looked, and found nothing to do", ["status", self.flow]
        return "told it to go on", ["term", "send", terminal, "--enter", "Go on. [wait: 500]"]
