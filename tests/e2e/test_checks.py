"""`verify` and `approval`."""

import pytest

AGENT = "scripted-status"


def test_a_check_runs_in_the_flows_folder_and_environment_with_no_terminal(segue):
    check = 'test -e made && test "$WHO" = me && ! test -t 0 && ! test -t 1 && ! read -r line'
    flow = segue.start_file(segue.flow_file({"run": "touch made", "verify": check}), env={"WHO": "me"})
    assert flow.wait()[0]["evidence"] == "verified"


def test_a_run_stage_fails_with_its_check(segue):
    flow = segue.start({"run": "true", "verify": "echo 3 tests failed; exit 4"})
    [stage] = flow.wait(expect=1)
    assert (stage["state"], stage["attempts"]) == ("failed", 1) and "status 4" in stage["reason"]
    assert "3 tests failed" in segue.json("stage", "show", flow, "1")["check_output"]


def test_the_end_of_a_failed_check_goes_back_to_the_same_conversation(segue, scripted):
    check = "test -e tried || { touch tried; seq 100000; echo expected $((6 * 7)); exit 1; }"
    [stage] = segue.start({"instruction": "Fix it.", "verify": check}, agent=AGENT).wait()
    assert (stage["evidence"], stage["attempts"]) == ("verified", 2)
    first, second = scripted.events("prompt")
    assert first["conversation"] == second["conversation"]
    assert "expected 42" in second["text"] and "Fix it." not in second["text"] and len(second["text"]) < 20_000


@pytest.mark.parametrize("keys, turns", [({}, 3), ({"retries": 0}, 1)])
def test_a_check_that_keeps_failing_needs_the_person(segue, scripted, keys, turns):
    [stage] = segue.start({"instruction": "Fix it.", "verify": "false", **keys}, agent=AGENT).wait(expect=3)
    assert stage["state"] == "needs_you" and "`false` failed" in stage["reason"]
    assert len(scripted.prompts()) == turns


def test_a_check_waits_for_a_sibling_agent_that_writes_in_its_folder(segue, scripted):
    flow = segue.start({"id": "a", "instruction": "[wait: a] [write: by-a text]"},
                       {"id": "b", "instruction": "Go.", "alongside": "a", "verify": "test -e by-a", "retries": 0},
                       agent=AGENT)
    flow.wait_state("b", "running", "check waits for a")
    scripted.open_gate("a")
    flow.wait()


def test_a_check_that_hangs_times_out(segue, gate):
    segue.run("config", "set", "verify_timeout", "200ms", "--user")
    [stage] = segue.start({"run": "true", "verify": str(gate)}).wait(expect=1)
    assert "timed out" in stage["reason"]


def test_approval_holds_the_flow_until_it_is_given(segue):
    flow = segue.start({"run": "true", "verify": "true", "approval": True}, {"run": "true"})
    first, second = flow.wait(expect=3)
    assert (first["state"], first["need"], second["state"]) == ("needs_you", "approval", "planned")
    assert [(item["flow"], item["stage"]) for item in segue.json("inbox")] == [(flow.id, "1")]
    segue.run("approve", flow, "1", "-m", "Looks right")
    assert flow.wait()[0]["evidence"] == "approved"
    assert any(line["by"] and "Looks right" in line["text"] for line in flow.log())
    assert segue.json("inbox") == []


def test_a_returned_stage_gets_the_note_in_the_same_conversation_and_is_checked_again(segue, scripted):
    flow = segue.start({"instruction": "Draft it.", "verify": "echo >> checks", "approval": True}, agent=AGENT)
    flow.wait(expect=3)
    assert "-m" in segue.run("return", flow, "1", expect=2).stderr
    segue.run("return", flow, "1", "-m", "Shorter, please. [reply: Now shorter.]")
    [stage] = flow.wait(expect=3)
    first, second = scripted.events("prompt")
    assert first["conversation"] == second["conversation"] and "Shorter, please." in second["text"]
    assert "Now shorter." in stage["output"]
    assert (segue.project / "checks").read_text() == "\n\n"


def test_a_rejected_stage_stops_what_waits_for_it(segue):
    flow = segue.start({"run": "true", "approval": True}, {"run": "touch went-on"})
    flow.wait(expect=3)
    segue.run("reject", flow, "1", "-m", "Wrong idea")
    first, _ = flow.wait(expect=1)
    assert flow.status()["state"] == "rejected" and "Wrong idea" in first["reason"]
    assert not (segue.project / "went-on").exists()


@pytest.mark.parametrize("verdict", ["approve", "reject"])
def test_a_stage_that_is_still_working_cannot_be_judged(segue, gate, verdict):
    flow = segue.start({"run": str(gate), "approval": True})
    gate.wait_reached()
    assert "not waiting for approval" in segue.run(verdict, flow, "1", expect=2).stderr
    assert flow.states() == ["running"]
