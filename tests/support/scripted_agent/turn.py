"""What the scripted agent does with a prompt."""

import os
import re
import time
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from support.scripted_agent.agent import Agent

Steps = Iterator[Callable[[], bool]]  # each step is a condition to wait for

VERB = re.compile(r"\[([a-z-]+)(?:: ([^\]]*))?\]")
DIALOGS = {
    "permission": "Allow this command?",
    "question": "Which colour do you want?",
    "trust": "Trust this folder?",
    "update": "Install the update now?",
    "login": "Log in again?",
}


class TurnEnded(Exception):
    """The turn ends early, and not well."""


class Turn:
    """One prompt's work. The method `do_early_stop` is the verb `early-stop`, and so on."""

    def __init__(self, agent: "Agent", prompt: str) -> None:
        self.agent = agent
        self.prompt = prompt
        self.text = f"Finished {agent.task or 'the work'} in turn {agent.turns + 1}."
        self.next_dialog = ""

    def play(self) -> Steps:
        agent = self.agent
        agent.turns += 1
        agent.hook("UserPromptSubmit", prompt=self.prompt)
        agent.display.add("»", self.prompt)
        if "[silent" not in self.prompt:
            self.show_working()
        if not any(map(agent.options.get, ("--status", "--hook"))) and "[instant]" not in self.prompt:
            yield from self.do_wait("60")  # with only its screen to speak for it, a turn lasts long enough to be seen
        yield from self.script()
        agent.finish("question" if self.text.endswith("?") else "done", "●", self.text, "done")
        agent.hook("Stop", last_assistant_message=self.text, background_tasks=[])
        if self.next_dialog:
            yield from agent.idle_dialog(self.next_dialog)

    def show_working(self, footer: str = "esc to interrupt") -> None:
        self.agent.footer = footer
        self.agent.status("working")
        self.agent.draw()

    def fail(self, outcome: str, message: str, error: str) -> None:
        self.agent.finish(outcome, "✗", message, "error")
        self.agent.hook("StopFailure", error=error, last_assistant_message=message)
        raise TurnEnded

    def script(self) -> Steps:
        for verb, argument in VERB.findall(self.prompt):
            if action := getattr(self, "do_" + verb.replace("-", "_"), None):
                yield from action(argument) or ()

    def do_reply(self, text: str) -> None:
        self.text = text.replace("\\n", "\n")

    def do_lines(self, count: str) -> None:
        """A long reply."""
        self.text = "\n".join([f"Line {number} of the reply." for number in range(1, int(count) + 1)] + [self.text])

    def do_quote(self, _: str) -> None:
        """A reply that has a dialog's words in it."""
        self.text = f"It asked:\n┃ {DIALOGS['permission']}\n┃ ❯ y. Yes\n┃ enter to confirm\n{self.text}"

    def do_say(self, text: str) -> None:
        """Text in the middle of the turn."""
        self.agent.display.add("●", text)

    def do_wait(self, until: str) -> Steps:
        """For so many milliseconds, or else until the gate of that name is opened."""
        if until.isdigit():
            deadline = time.monotonic() + int(until) / 1000
            yield lambda: time.monotonic() >= deadline
        else:
            self.agent.log("waiting", gate=until)
            os.makedirs(f"{self.agent.folder}/reached-{until}", exist_ok=True)
            yield lambda: os.path.exists(f"{self.agent.folder}/gate-{until}")

    def do_silent(self, until: str) -> Steps:
        """Takes the prompt, then shows no sign of work."""
        yield from self.do_wait(until)
        self.show_working()

    def do_spinner(self, until: str) -> Steps:
        """Works behind a footer that no rule knows."""
        self.show_working("◴ Percolating")
        yield from self.do_wait(until)

    def do_write(self, argument: str) -> None:
        """[write: PATH TEXT]"""
        path, _, text = argument.partition(" ")
        with open(path, "w") as file:
            print(text.replace("\\n", "\n"), file=file)

    def do_run(self, command: str) -> None:
        pipe = os.popen(f"exec 2>&1 </dev/null; {command}")
        output = pipe.read()
        self.agent.log("ran", command=command, output=output, status=(pipe.close() or 0) >> 8)

    def do_dialog(self, kind: str) -> Steps:
        """A dialog that no hook tells of, for --start."""
        yield from self.agent.ask(kind)

    def do_dialog_after(self, kind: str) -> None:
        """A dialog that opens as the turn ends."""
        self.next_dialog = kind

    def do_permission(self, kind: str) -> Steps:
        self.agent.hook("PermissionRequest", tool_name="Bash")
        yield from self.agent.ask(kind or "permission")
        if self.agent.answer == "n":
            self.agent.interrupted()
            raise TurnEnded
        self.show_working()
        self.agent.hook("PostToolUse", tool_name="Bash")

    def do_ask(self, question: str) -> None:
        """Asks through a tool that does not wait for the answer."""
        self.do_say(question)
        self.agent.hook("PreToolUse", tool_name="ask", question=question)

    def do_background(self, until: str) -> Steps:
        """The stop hook fires, but work goes on in the background and the agent then takes the turn up again."""
        self.do_say("Started it in the background.")
        self.agent.hook("Stop", last_assistant_message="Started it in the background.",
                        background_tasks=[{"id": "1", "type": "shell", "status": "running"}])
        self.show_working("1 background task · esc to interrupt")
        yield from self.do_wait(until)

    def do_early_stop(self, until: str) -> Steps:
        """The stop hook fires, but another hook makes the turn go on."""
        self.agent.hook("Stop", last_assistant_message="Not the end.", background_tasks=[])
        yield from self.do_wait(until)

    def do_child(self, _: str) -> None:
        """A child agent inherits the environment, and fires the hooks of a whole turn."""
        for event in ("SessionStart", "UserPromptSubmit", "Stop"):
            self.agent.hook(event, session_id="child", source="startup", prompt="Help.",
                            last_assistant_message="The child's reply.", background_tasks=[])

    def do_error(self, _: str) -> None:
        if self.agent.first_time("error", self.prompt):
            self.fail("error", "API Error: 500 overloaded", "server_error")

    def do_limit(self, seconds: str) -> None:
        if self.agent.first_time("limit", self.prompt):
            self.fail("limit", f"Usage limit reached. Try again in {seconds} seconds.", "rate_limit")

    def do_crash(self, _: str) -> None:
        if self.agent.first_time("crash", self.prompt):
            self.agent.log("end", outcome="crash", reply="")
            os.write(1, b"\r\n\x1b[J\x1b[?2004lPanic: the scripted agent fell over\r\n")
            os._exit(70)
