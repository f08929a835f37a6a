"""A private instance of Segue, driven through its command line as a person or a script would."""

import contextlib
import itertools
import json
import os
import re
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Callable, Mapping
from operator import itemgetter
from pathlib import Path
from typing import Any

from support.flows import flow_text
from support.processes import alive
from support.waiting import DEADLINE, wait_for

Json = dict[str, Any]
Result = subprocess.CompletedProcess[str]

REPOSITORY = Path(__file__).resolve().parents[2]
ENDED = ("done", "failed", "rejected", "cancelled")
BUG = re.compile(r"Sanitizer|runtime error:|internal error")


def build_folder(preset: str = "dev") -> Path:
    """Where the programs are: $SEGUE_BUILD, or else the preset's folder."""
    return Path(os.environ.get("SEGUE_BUILD", REPOSITORY / "build" / preset)).resolve()


class Segue:
    """Owns a scratch folder, with a home and a git project, and the server that its commands start."""

    def __init__(self, build: Path | None = None) -> None:
        self.build = build or build_folder()
        self.program = self.build / "segue"
        self.root = Path(tempfile.mkdtemp(prefix="segue-")).resolve()  # short, since it holds sockets
        self.home = self.root / "home"
        self.config = self.root / "segue" / "config"
        self.state = self.root / "segue" / "state"
        self.home.mkdir()
        self.config.mkdir(parents=True)
        self.env = {
            "PATH": f"{self.build}:/usr/bin:/bin",
            "HOME": str(self.home),
            "SEGUE_HOME": str(self.root / "segue"),
            "SHELL": "/bin/bash",
            "LANG": "C.UTF-8",
            "TERM": "xterm-256color",
            "USER": "tester",
            **{name: value for name, value in os.environ.items() if name.endswith("SAN_OPTIONS")},
        }
        (self.home / ".gitconfig").write_text("[user]\nname = Tester\nemail = tester@example.invalid\n")
        self.project = self.new_project("project")
        self._numbers = itertools.count(1)
        self._clients: list[subprocess.Popen[str]] = []

    def __enter__(self) -> "Segue":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Ends all that was started and removes the folder. Raises if the server logged a bug of its own."""
        for client in self._clients:
            client.kill()
            client.communicate()
        try:
            self.stop_server()
            assert not BUG.search(self.server_log()), self.server_log()
        finally:
            shutil.rmtree(self.root, ignore_errors=True)

    # Files

    def new_project(self, name: str) -> Path:
        folder = self.root / name
        folder.mkdir()
        (folder / "README.md").write_text("A project.\n")
        for command in (["init", "-qb", "main", "--template="], ["add", "."], ["commit", "-qm", "Start"]):
            self.git(*command, cwd=folder)
        return folder

    def git(self, *args: str, cwd: Path | None = None) -> str:
        return subprocess.check_output(["git", *args], cwd=cwd or self.project, env=self.env, text=True)

    def flow_file(self, *stages: Mapping[str, Any], **keys: Any) -> Path:
        """Writes a flow file, outside the project."""
        path = self.root / f"flow-{next(self._numbers)}.toml"
        path.write_text(flow_text(*stages, **keys))
        return path

    def add_profile(self, name: str, text: str) -> None:
        (self.config / "agents").mkdir(exist_ok=True)
        (self.config / "agents" / f"{name}.toml").write_text(text)

    def server_log(self) -> str:
        log = self.state / "server.log"
        return log.read_text(errors="replace") if log.exists() else ""

    # Commands

    def run(self, *args: object, expect: int | None = 0, cwd: Path | None = None,
            env: Mapping[str, str] | None = None, stdin: str = "", timeout: float = DEADLINE) -> Result:
        """Runs `segue ARGS` to its end. Its exit status must be `expect`, unless that is None."""
        result = subprocess.run([self.program, *map(str, args)], cwd=cwd or self.project, input=stdin, text=True,
                                env={**self.env, **(env or {})}, capture_output=True, timeout=timeout)
        assert expect in (None, result.returncode) and not BUG.search(result.stderr), (
            f"segue {' '.join(map(str, args))[:200]} exited {result.returncode}\n{result.stdout}{result.stderr}")
        return result

    def out(self, *args: object, **options: Any) -> str:
        return self.run(*args, **options).stdout.rstrip("\n")

    def json(self, *args: object, **options: Any) -> Any:
        return json.loads(self.out(*args, "--json", **options))

    def spawn(self, *args: object) -> "subprocess.Popen[str]":
        """Starts `segue ARGS` and leaves it running, with its output on pipes."""
        client = subprocess.Popen([self.program, *map(str, args)], cwd=self.project, env=self.env, text=True,
                                  stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        self._clients.append(client)
        return client

    def start(self, *stages: Mapping[str, Any], **keys: Any) -> "Flow":
        """Starts a flow of these stages and top-level keys."""
        return self.start_file(self.flow_file(*stages, **keys))

    def start_file(self, file: Path | str, *args: object, **options: Any) -> "Flow":
        return Flow(self, self.out("run", file, "--detach", *args, **options))

    def new_terminal(self, *args: object, **options: Any) -> "Terminal":
        """`term new ARGS`."""
        return Terminal(self, self.out("term", "new", *args, **options))

    # The server

    def server_pid(self) -> int:
        return int(self.json("server", "status")["pid"])

    def pids(self) -> list[int]:
        """Segue's background processes, if it is running."""
        result = self.run("server", "status", "--json", expect=None)
        return list(json.loads(result.stdout)["pids"]) if result.returncode == 0 else []

    def kill_server(self) -> None:
        """kill -9. The keeper starts another."""
        kill_and_wait([self.server_pid()])

    def kill_everything(self) -> None:
        """What a power cut does: the keeper, the server and the terminals' programs all go at once."""
        children = [each["pid"] for each in self.json("term", "list") if each["state"] != "exited"]
        kill_and_wait(self.pids() + children)

    def stop_server(self) -> None:
        pids = self.pids()
        try:
            if pids:
                self.run("server", "stop", "--force")
                wait_for(lambda: not any(map(alive, pids)), "the server to stop")
        finally:
            kill_and_wait([pid for pid in pids if alive(pid)])

    def describe(self) -> str:
        """All that helps to explain a failure: the server's log, each flow with its journal, and each screen."""
        parts = [f"--- server.log\n{self.server_log()}"]
        with contextlib.suppress(AssertionError, ValueError, subprocess.TimeoutExpired):
            if self.pids():
                for flow in self.json("status", "--all"):
                    parts += [f"--- {command} {flow['id']}\n{self.out(command, flow['id'])[-4000:]}"
                              for command in ("status", "log")]
                for each in self.json("term", "list"):
                    parts.append(f"--- terminal {each['id']} ({each['state']})\n{Terminal(self, each['id']).screen()}")
        return "\n".join(parts)


def kill_and_wait(pids: list[int]) -> None:
    # All are stopped first, so that none can react to the end of another.
    for number, pid in itertools.product((signal.SIGSTOP, signal.SIGKILL), pids):
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, number)
    wait_for(lambda: not any(map(alive, pids)), f"processes {pids} to end")


class Flow:
    def __init__(self, segue: Segue, flow_id: str) -> None:
        self.segue = segue
        self.id = flow_id

    def __str__(self) -> str:
        return self.id

    def status(self) -> Json:
        return dict(self.segue.json("status", self, expect=None))

    def stage(self, stage_id: str = "1") -> Json:
        return dict(next(stage for stage in self.status()["stages"] if stage["id"] == stage_id))

    def states(self) -> list[str]:
        return [stage["state"] for stage in self.status()["stages"]]

    def log(self) -> list[Json]:
        return list(self.segue.json("log", self))

    def wait(self, expect: int = 0, timeout: float = DEADLINE) -> list[Json]:
        """`segue wait`, which must exit with `expect`. Returns the stages."""
        self.segue.run("wait", self, expect=expect, timeout=timeout)
        return list(self.status()["stages"])

    def wait_until(self, stage_id: str, holds: Callable[[Json], object], timeout: float = DEADLINE) -> Json:
        """Returns the stage once `holds` is true of it. Fails at once if the stage ends some other way."""
        def probe() -> Json | None:
            stage = self.stage(stage_id)
            if holds(stage):
                return stage
            assert stage["state"] not in ENDED, f"stage {stage_id} has ended: {stage}"
            return None
        return wait_for(probe, lambda: f"a change in {self.stage(stage_id)}", timeout)

    def wait_state(self, stage_id: str, state: str, reason: str = "", timeout: float = DEADLINE) -> Json:
        """Returns the stage once it is in `state`, with a reason that matches the pattern `reason`."""
        return self.wait_until(
            stage_id, lambda stage: stage["state"] == state and re.search(reason, stage["reason"], re.I), timeout)

    def terminal(self, stage_id: str = "1") -> "Terminal":
        return Terminal(self.segue, self.wait_until(stage_id, itemgetter("terminal"))["terminal"])


class Terminal:
    def __init__(self, segue: Segue, terminal_id: str) -> None:
        self.segue = segue
        self.id = terminal_id

    def __str__(self) -> str:
        return self.id

    def info(self) -> Json:
        return dict(next(each for each in self.segue.json("term", "list") if each["id"] == self.id))

    def screen(self, *options: str) -> str:
        return self.segue.out("term", "read", self, *options)

    def type(self, text: str) -> None:
        self.segue.run("term", "send", self, "--", text)

    def keys(self, *keys: str) -> None:
        self.segue.run("term", "keys", self, *keys)

    def enter(self, text: str) -> None:
        self.segue.run("term", "send", self, "--enter", "--", text)

    def wait_text(self, pattern: str, timeout: float = DEADLINE) -> "re.Match[str]":
        return wait_for(lambda: re.search(pattern, self.screen(), re.M),
                        lambda: f"{pattern!r} on this screen:\n{self.screen()}", timeout)

    def wait_state(self, state: str, timeout: float = DEADLINE) -> None:
        wait_for(lambda: str(self.info()["state"]) == state, lambda: f"{self.info()} to be {state}", timeout)
