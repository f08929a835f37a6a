"""The scripted agent's input box, dialogs, signals and log."""

import binascii
import json
import os
import re
import select
import signal
import sys
import time
import tty
from collections.abc import Callable
from typing import Any

from support.scripted_agent.console import Display, Input, Keyboard
from support.scripted_agent.turn import DIALOGS, VERB, Steps, Turn, TurnEnded

COMPLETION = re.compile(r"(\\|@[\w.]+|:[a-z]{2,})\Z")
RULE = "─" * 60


class Agent:
    def __init__(self, folder: str, options: dict[str, str]) -> None:
        self.folder = folder
        self.options = options
        self.conversation = options.get("--resume") or options.get("--session-id") or os.urandom(8).hex()
        self.log_path = f"{folder}/{self.conversation}.jsonl"
        self.display = Display()
        self.draft = ""
        self.label = ""  # shown in place of the draft
        self.enters_to_lose = 0
        self.dialog = ""
        self.answer = ""
        self.footer = ""  # replaces the idle footer
        self.task = ""
        self.turns = 0
        self.queue: list[str] = []
        self.steps: Steps | None = None
        self.condition: Callable[[], bool] = lambda: True

    # What it tells the world

    def log(self, event: str, **fields: Any) -> None:
        with open(self.log_path, "a") as log:
            print(json.dumps({"event": event, "time": time.time(), "conversation": self.conversation,
                              "pid": os.getpid(), "task": self.task, **fields}), file=log)

    def status(self, state: str, message: str = "") -> None:
        if "--status" in self.options:
            encoded = binascii.b2a_base64(message.encode(), newline=False).decode()
            self.display.signal(f"\x1b]7501;state={state}{':msg=' + encoded if message else ''}\x1b\\")

    def hook(self, event: str, **fields: Any) -> None:
        if self.options.get("--hook"):
            payload = {"hook_event_name": event, "session_id": self.conversation, **fields}
            with os.popen(f"exec '{self.options['--hook']}' hook", "w") as pipe:
                pipe.write(json.dumps(payload))

    def draw(self) -> None:
        if self.dialog:
            self.display.draw([RULE, f"┃ {DIALOGS[self.dialog]}", "┃ ❯ y. Yes", "┃   n. No", "┃ enter to confirm"], 4)
        elif self.footer == "hidden":
            self.display.draw([""], 0)
        else:
            lines = ("> " + (self.label or self.draft).replace("\n", "\n  ")).split("\n")
            width = len(RULE)
            rows = [line[start:start + width] for line in lines for start in range(0, len(line), width)]
            self.display.draw([RULE, *rows, RULE, "  " + (self.footer or "? for shortcuts")], len(rows))

    def first_time(self, verb: str, text: str) -> bool:
        """True once for each text that has this verb, whichever agent meets it."""
        if not re.search(rf"\[{verb}[:\]]", text):
            return False
        try:
            os.mkdir(f"{self.folder}/struck-{verb}-{binascii.crc32(text.strip().encode())}")
        except FileExistsError:
            return False
        return True

    # Input

    def take(self, key: Input) -> None:
        if self.dialog:
            self.answer_dialog(key)
        elif key.pasted:
            self.paste(key.text)
        elif key.text == "\r":
            self.enter()
        elif key.text == "\x13":
            self.submit()
        elif key.text == "\x1b" and self.steps:
            self.steps = None
            self.interrupted()
        elif key.text in ("\x03", "\x15"):
            self.draft, self.label, self.enters_to_lose = "", "", 0
        elif key.text == "\x7f":
            self.draft = self.draft[:-1]
        elif key.text == "\n" or key.text >= " ":
            self.draft += key.text
        else:
            self.log("key", key=key.text)

    def answer_dialog(self, key: Input) -> None:
        self.log("answer" if key in (("y", False), ("n", False)) else "stray", dialog=self.dialog, key=key.text)
        if not key.pasted and key.text in ("y", "n", "\r", "\x1b"):
            self.dialog, self.answer = "", "y" if key.text in "y\r" else "n"

    def paste(self, text: str) -> None:
        self.log("paste", text=text)
        if self.first_time("vanish", text):
            return
        self.draft += text
        if len(self.draft) > 600 or self.draft.count("\n") > 8 or "[placeholder]" in text:
            self.label = f"[Pasted text, {len(self.draft)} characters]"
        if self.first_time("drop-enter", text):
            self.enters_to_lose = 1
        if self.first_time("ignore-enter", text):
            self.enters_to_lose = sys.maxsize
        if self.first_time("dialog-on-paste", text):
            self.begin(self.idle_dialog("update"))
        if "[freeze]" in text:
            self.draw()
            os.kill(os.getpid(), signal.SIGSTOP)

    def enter(self) -> None:
        self.log("enter", lost=self.enters_to_lose > 0)
        if self.enters_to_lose:
            self.enters_to_lose -= 1
        elif COMPLETION.search(self.draft):
            self.draft += "-completed "
        else:
            self.submit()

    def submit(self) -> None:
        text, self.draft, self.label, self.enters_to_lose = self.draft.rstrip(), "", "", 0
        if text.startswith("!") or text.lstrip().startswith("/") or text.strip() == "exit":
            self.log("command", text=text)
            if text.strip() == "exit":
                sys.exit(0)
        elif text:
            self.task = dict(VERB.findall(text)).get("task", self.task)
            self.log("prompt", text=text, queued=self.steps is not None)
            self.queue.append(text)

    # Turns

    def begin(self, steps: Steps) -> None:
        self.steps, self.condition = steps, lambda: True
        self.advance()

    def advance(self) -> None:
        while self.steps and self.condition():
            try:
                self.condition = next(self.steps)
            except (StopIteration, TurnEnded):
                self.steps = None
        if self.queue and not self.steps:
            self.begin(Turn(self, self.queue.pop(0)).play())

    def ask(self, kind: str) -> Steps:
        self.dialog = kind
        self.log("dialog", dialog=kind)
        self.status(f"blocked:kind={ {'login': 'auth', 'question': 'question'}.get(kind, 'permission')}", DIALOGS[kind])
        yield lambda: not self.dialog

    def idle_dialog(self, kind: str) -> Steps:
        yield from self.ask(kind)
        self.status("idle")

    def finish(self, outcome: str, mark: str, text: str, state: str) -> None:
        self.log("end", outcome=outcome, reply=text)
        self.display.add(mark, text)
        self.footer = ""
        self.status(state, text if state == "error" else "")

    def interrupted(self) -> None:
        self.finish("interrupted", "■", "Interrupted", "idle")

    def start_up(self) -> Steps:
        yield from Turn(self, self.options.get("--start", "")).script()
        self.footer = ""
        self.hook("SessionStart", source="resume" if "--resume" in self.options else "startup")
        self.status("idle")

    def serve(self) -> None:
        if "--resume" in self.options and not os.path.exists(self.log_path):
            sys.exit(f"No conversation {self.conversation}")
        self.log("start", options=self.options, folder=os.getcwd())
        tty.setraw(0)
        self.display.signal("\x1b[?2004h")
        self.display.add("✦", "Scripted agent")
        self.footer = "hidden"
        self.begin(self.start_up())
        keyboard = Keyboard()
        while True:
            self.draw()
            if select.select([0], [], [], 0.01 if self.steps and not self.dialog else None)[0]:
                slow = "[slow-read]" in keyboard.pending
                time.sleep(0.002 if slow else 0)
                data = os.read(0, 256 if slow else 4096)
                if not data:
                    return
                for key in keyboard.feed(data):
                    self.take(key)
                    self.advance()
            self.advance()


def main() -> None:
    Agent(sys.argv[1], dict(zip(sys.argv[2::2], sys.argv[3::2]))).serve()
