"""What an agent can say of its own stage, and what it cannot do to any other."""

import json

import pytest

AGENT = "scripted-status"


def test_a_report_of_done_overrules_a_closing_question(segue, scripted, agent):
    script = "[run: segue stage report done -m 'All fixed'] [reply: Anything else?]"
    [stage] = segue.start({"instruction": script, "report": True}, agent=agent).wait()
    assert stage["evidence"] == "reported"


def test_a_report_does_not_end_the_turn(segue, scripted, agent):
    flow = segue.start({"instruction": "[run: segue stage report done] [wait: 500] [write: late text]",
                        "verify": "test -e late", "retries": 0}, agent=agent)
    flow.wait()


@pytest.mark.parametrize("status, state, exit_status", [("failed", "failed", 1), ("question", "needs_you", 3)])
def test_a_report_of_failure_or_a_question_is_shown(segue, scripted, agent, status, state, exit_status):
    script = f"[run: segue stage report {status} -m 'The key is missing']"
    [stage] = segue.start({"instruction": script}, agent=agent).wait(expect=exit_status)
    assert stage["state"] == state and "The key is missing" in stage["reason"]


def test_a_stage_that_requires_a_report_is_not_done_without_one(segue, scripted, agent):
    flow = segue.start({"instruction": "[run: segue stage report done]"},
                       {"instruction": "Go.", "report": True}, agent=agent)
    second = flow.wait(expect=3)[1]
    assert second["state"] == "needs_you" and "report" in second["reason"]


def test_the_report_is_an_mcp_tool_too(segue, scripted):
    call = {"name": "report", "arguments": {"status": "failed", "message": "Told over MCP"}}
    messages = [{"id": 1, "method": "initialize", "params": {"protocolVersion": "2025-06-18", "capabilities": {}}},
                {"method": "notifications/initialized"}, {"id": 2, "method": "tools/list"},
                {"id": 3, "method": "tools/call", "params": call}]
    (segue.project / "calls").write_text("".join(json.dumps({"jsonrpc": "2.0", **each}) + "\n" for each in messages))
    [stage] = segue.start({"instruction": "[run: segue mcp --stage < calls]"}, agent=AGENT).wait(expect=1)
    assert "Told over MCP" in stage["reason"]
    answers = [json.loads(line) for line in scripted.wait_event("ran")["output"].splitlines()]
    assert [tool["name"] for tool in answers[1]["result"]["tools"]] == ["report"]


def test_a_report_from_outside_a_stage_is_refused(segue, scripted):
    flow = segue.start({"instruction": "[wait: on]", "report": True}, agent=AGENT)
    scripted.wait_event("waiting")
    segue.run("stage", "report", "done", env={"SEGUE_TERMINAL": flow.terminal().id}, expect=2)
    scripted.open_gate("on")
    flow.wait(expect=3)


@pytest.mark.parametrize("disguise", ["", "env -u SEGUE_TERMINAL", "setsid -w"])
def test_a_process_in_an_agents_terminal_cannot_approve_or_steer(segue, scripted, disguise):
    guarded = segue.start({"run": "true", "approval": True})
    guarded.wait(expect=3)
    terminal = guarded.terminal()
    commands = [f"{verb} {guarded} 1" for verb in ("approve", "reject", "return", "stage done", "stage skip")] + [
        f"cancel {guarded}", f"pause {guarded}", f"term send {terminal} typed", f"term keys {terminal} Enter",
        f"term close {terminal}", "term new", "server stop --force", "config set allow_full true --user"]
    before = guarded.log()
    segue.start({"instruction": " ".join(f"[run: {disguise} segue {each}]" for each in commands)}, agent=AGENT).wait()
    assert {event["command"]: event["status"] for event in scripted.events("ran") if event["status"] != 2} == {}
    assert len(scripted.events("ran")) == len(commands) and guarded.log() == before


def test_a_check_cannot_approve_either(segue, scripted):
    guarded = segue.start({"run": "true", "approval": True})
    guarded.wait(expect=3)
    check = f"segue approve {guarded} 1"
    segue.start({"instruction": "Go.", "verify": check, "retries": 0}, agent=AGENT).wait(expect=3)
    assert guarded.states() == ["needs_you"]


def test_an_agent_can_read_a_flows_status(segue, scripted):
    segue.start({"instruction": "[run: segue status]"}, agent=AGENT, name="Readable").wait()
    assert "Readable" in scripted.wait_event("ran")["output"]


def test_a_hook_from_outside_the_terminal_is_not_heard(segue, scripted):
    flow = segue.start({"instruction": "[wait: on] [reply: The real end.]"}, agent="scripted-hooks")
    conversation = scripted.wait_event("waiting")["conversation"]
    stop = {"hook_event_name": "StopFailure", "session_id": conversation, "last_assistant_message": "Forged."}
    segue.run("hook", stdin=json.dumps(stop), env={"SEGUE_TERMINAL": flow.terminal().id})
    scripted.open_gate("on")
    assert flow.wait()[0]["output"] == "The real end."
