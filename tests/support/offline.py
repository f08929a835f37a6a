"""The real agent CLIs, with no account and no network.

They run only in a sandbox that has a loopback network, an empty environment and none of the user's files. A program
calls enter_sandbox() first of all, and then makes a RealAgents for each scratch home.
"""

import contextlib
import json
import os
import sys
from pathlib import Path

from support.instance import REPOSITORY, Flow, Terminal, build_folder
from support.mock import MockModel
from support.waiting import wait_for

INSTALLED = Path.home() / ".cache" / "segue-agents" / "node_modules"  # by tests/agents/install
MOUNTED = Path("/agents/node_modules")
PROGRAMS = {
    "claude": "@anthropic-ai/claude-code-linux-x64/claude",
    "codex": ".bin/codex",
    "gemini": ".bin/gemini",
    "opencode": "opencode-linux-x64/bin/opencode",
}
KEY = "mock-key-00000000000000000000"


def in_sandbox() -> bool:
    return "SEGUE_OFFLINE" in os.environ


def sandboxed(command: list[str], build: Path | None = None) -> list[str]:
    """`command`, in the sandbox. The repository and the build are read-only there, but for $SEGUE_OUTPUT, a folder for
    results. All that the command starts ends with it."""
    if not INSTALLED.is_dir():
        sys.exit("The agent CLIs are not installed. Run tests/agents/install.")
    build = build or build_folder()
    options: list[object] = ["--unshare-net", "--unshare-pid", "--die-with-parent", "--clearenv",
                             "--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp", "--ro-bind", INSTALLED, MOUNTED]
    for folder in ("bin", "lib", "lib64"):
        options += ["--symlink", f"usr/{folder}", f"/{folder}"]
    for path in ("/usr", "/etc/passwd", "/etc/group", "/etc/alternatives", REPOSITORY, build):
        options += ["--ro-bind-try", path, path]
    variables = {"PATH": "/usr/bin", "HOME": "/tmp", "LANG": "C.UTF-8", "TERM": "xterm-256color",
                 "SEGUE_OFFLINE": "1", "SEGUE_BUILD": str(build), "PYTHONPATH": str(REPOSITORY / "tests")}
    if output := os.environ.get("SEGUE_OUTPUT"):
        variables["SEGUE_OUTPUT"] = os.path.abspath(output)
        options += ["--bind", output, variables["SEGUE_OUTPUT"]]
    for name, value in variables.items():
        options += ["--setenv", name, value]
    return ["bwrap", *map(str, options), *command]


def enter_sandbox(build: Path | None = None) -> None:
    """Starts this Python program again in the sandbox, unless it is there already."""
    if not in_sandbox():
        os.execvp("bwrap", sandboxed([sys.executable, *sys.orig_argv[1:]], build))


class RealAgents:
    """Sets the four CLIs up, past their first-run dialogs, in the HOME of `env`, and adds what they need to `env`.
    They trust `project`, and talk to a mock model that this object owns."""

    def __init__(self, env: dict[str, str], project: Path) -> None:
        if not in_sandbox():
            raise RuntimeError("The real agents run only in the sandbox: call enter_sandbox() first.")
        self.model = MockModel()
        self.home = Path(env["HOME"])
        self.settings = settings(self.model.url, project)
        for name, text in self.settings.items():
            (self.home / name).parent.mkdir(parents=True, exist_ok=True)
            (self.home / name).write_text(text)
        (self.home / "bin").mkdir()
        for name, program in PROGRAMS.items():
            (self.home / "bin" / name).symlink_to(MOUNTED / program)
        env.update(variables(self.model.url), PATH=f"{self.home / 'bin'}:{env['PATH']}")

    def __enter__(self) -> "RealAgents":
        return self

    def __exit__(self, *_: object) -> None:
        self.model.server_close()

    def describe(self) -> str:
        return self.model.describe()


def trust_hooks(flow: Flow, stage: str = "1") -> None:
    """The first time in a home folder, Codex asks whether to trust Segue's hooks. This says yes, as a person would."""
    flow.wait_state(stage, "needs_you")
    terminal = flow.terminal(stage)
    terminal.wait_text("Hooks need review")
    terminal.keys("Down")
    terminal.wait_text(r"› 2\. Trust all")
    terminal.keys("Enter")
    flow.wait_until(stage, lambda now: now["state"] != "needs_you")


def press(flow: Flow, stage: str, key: str) -> None:
    """Presses a key that a stage waits for. The CLIs ignore one that comes too soon after a dialog opens or text is
    typed, so it is pressed again while nothing has happened."""
    terminal = flow.terminal(stage)
    before = terminal.info()["state"], flow.stage(stage)["state"]

    def takes_effect() -> bool:
        terminal.keys(key)
        with contextlib.suppress(TimeoutError):
            return wait_for(lambda: (terminal.info()["state"], flow.stage(stage)["state"]) != before, key, timeout=4)
        return False

    wait_for(takes_effect, f"{key} to take effect")


def interrupt(terminal: Terminal) -> None:
    terminal.keys("Escape")
    if terminal.info()["agent"] == "opencode":
        terminal.wait_text("esc again")
        terminal.keys("Escape")


def variables(url: str) -> dict[str, str]:
    switches = ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_TELEMETRY", "DISABLE_ERROR_REPORTING",
                "DISABLE_AUTOUPDATER", "OPENCODE_DISABLE_AUTOUPDATE", "OPENCODE_DISABLE_MODELS_FETCH",
                "OPENCODE_DISABLE_LSP_DOWNLOAD", "OPENCODE_DISABLE_DEFAULT_PLUGINS", "OPENCODE_DISABLE_CLAUDE_CODE")
    return dict.fromkeys(switches, "1") | {
        "ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": KEY, "CLAUDE_CODE_MAX_RETRIES": "1",
        "MOCK_API_KEY": KEY,
        "GOOGLE_GEMINI_BASE_URL": url, "GEMINI_API_KEY": KEY, "GEMINI_CLI_TRUST_WORKSPACE": "true",
        "METADATA_SERVER_DETECTION": "none", "AWS_EC2_METADATA_DISABLED": "true", "npm_config_offline": "true",
    }


def settings(url: str, project: Path) -> dict[str, str]:
    """The user's own files, by their path in the home folder."""
    return {
        ".claude.json": json.dumps({
            "hasCompletedOnboarding": True,
            "customApiKeyResponses": {"approved": [KEY[-20:]], "rejected": []},
            "projects": {str(project): {"hasTrustDialogAccepted": True}}}),
        ".claude/settings.json": "{}",
        ".codex/config.toml": f"""\
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features = {{daemon_updates = false, plugins = false}}

[model_providers.mock]
name = "mock"
base_url = "{url}/v1"
env_key = "MOCK_API_KEY"
wire_api = "responses"

[projects."{project}"]
trust_level = "trusted"
""",
        ".gemini/settings.json": json.dumps({
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
            "telemetry": {"enabled": False},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False}}),
        ".config/opencode/opencode.json": json.dumps({
            "$schema": "https://opencode.ai/config.json",  # or OpenCode adds it
            "autoupdate": False, "share": "disabled", "model": "mock/m1", "enabled_providers": ["mock"],
            "provider": {"mock": {
                "npm": "@ai-sdk/openai-compatible", "options": {"baseURL": f"{url}/v1", "apiKey": KEY},
                "models": {"m1": {"cost": {"input": 3, "output": 15},
                                  "limit": {"context": 200000, "output": 8000}}}}}}),
    }
