"""The real agents at work together in one repository. Only the project itself is trusted."""

import json
from pathlib import Path

import pytest

from support.mock import Reply, Shell, Tool, Usage
from support.offline import trust_hooks
from support.waiting import DEADLINE

PARTS = ("cart", "search", "login")
EACH_REQUEST = Usage(input=1000, output=50)


def script(agents, pattern, *tools, reply):
    calls = [Reply(tool=tool, usage=EACH_REQUEST) for tool in tools]
    agents.model.on(pattern, *calls, Reply(reply, usage=EACH_REQUEST))


def report(**fields):
    return Tool("report", {"status": "done", **fields})


def test_a_fan_out_is_merged_returned_once_checked_and_counted(segue, agents):
    (segue.project / "draft").write_text("uncommitted\n")
    script(agents, "lacks a test", Shell("touch search.test"), report(files=["search.test"]), reply="Added the test.")
    for part in PARTS:
        script(agents, f"Port {part}", Shell(f"cp draft {part}.js"), report(files=[f"{part}.js"]), reply="Ported.")
    script(agents, r"search\.test", report(verdict="approve"), reply="No findings.")
    script(agents, "Review", report(verdict="return", branches=["port.2"]), reply="The search lacks a test.")
    flow = segue.start(
        {"id": "port", "agent": "claude", "permissions": "edit", "for_each": PARTS, "instruction": "Port {{item}}."},
        {"id": "review", "agent": "codex", "role": "reviewer", "instruction": "Review the port.", "returns_to": "port",
         "verify": "test -e cart.js -a -e search.js -a -e login.js -a -e search.test"})
    trust_hooks(flow, "review")
    stages = {stage["id"]: stage for stage in flow.wait(timeout=6 * DEADLINE)}

    assert [stages[name]["attempts"] for name in ("port.1", "port.2", "port.3", "review")] == [1, 2, 1, 2]
    assert stages["review"]["evidence"] == "verified"
    assert [(segue.project / f"{part}.js").read_text() for part in PARTS] == ["uncommitted\n"] * 3
    folders = {folder for path in (agents.home / ".claude" / "projects").glob("*/*.jsonl")
               for line in path.read_text().splitlines() if (folder := json.loads(line).get("cwd"))}
    assert len(folders - {str(segue.project)}) == 3 and segue.git("worktree", "list").count("\n") == 1
    diff = segue.out("diff", flow, "port")
    assert diff.count("  verified ") == 4 and "unclaimed" not in diff
    # Three requests for each of Claude's four turns, and two for each of Codex's two.
    assert len(agents.model.requests) == 16
    assert flow.status()["spending"]["tokens"] == 16 * (EACH_REQUEST.input + EACH_REQUEST.output)


@pytest.mark.parametrize("name", ["claude", "codex", "gemini"])
def test_no_agent_asks_whether_to_trust_a_worktree(segue, agents, name):
    del segue.env["GEMINI_CLI_TRUST_WORKSPACE"]
    (agents.home / ".gemini" / "trustedFolders.json").write_text(json.dumps({str(segue.project): "TRUST_FOLDER"}))
    flow = segue.start({"instruction": "[reply: Here.]", "worktree": True}, agent=name, worktree=True)
    if name == "codex":
        trust_hooks(flow)
    assert "Here." in flow.wait(timeout=3 * DEADLINE)[0]["output"]


@pytest.mark.parametrize("name, permissions", [("claude", "ask"), ("codex", "edit"), ("opencode", "edit")])
def test_a_role_writes_to_its_memory_without_a_dialog(segue, agents, name, permissions):
    with (agents.home / ".codex" / "config.toml").open("a") as config:  # or its sandbox would be open to all of /tmp
        config.write("[sandbox_workspace_write]\nexclude_slash_tmp = true\n")
    flow = segue.start({"instruction": "Remember.", "role": "implementer", "approval": True}, agent=name,
                       permissions=permissions)
    if name == "codex":
        trust_hooks(flow)
    flow.wait_state("1", "needs_you", "approval", timeout=3 * DEADLINE)
    (folder,) = Path(segue.state, "memory").glob("*/implementer")
    note = str(folder / "note")
    script(agents, "Write it down", {"claude": Tool("Write", {"file_path": note, "content": "kept\n"}),
                                     "codex": Tool("exec_command", {"cmd": 'echo kept > "$SEGUE_MEMORY/note"'}),
                                     "opencode": Tool("write", {"filePath": note, "content": "kept\n"})}[name],
           reply="Written.")
    segue.run("return", flow, "1", "-m", "Write it down.")
    flow.wait_until("1", lambda stage: "Written." in stage["output"])
    assert Path(note).read_text() == "kept\n"
