"""Pause, cancel and timeout, and the person's own verdicts on a stage."""

import pytest

from support.gate import Gate
from support.processes import alive
from support.waiting import wait_for


def test_pause_holds_back_only_new_deliveries(segue, gate):
    flow = segue.start({"run": str(gate), "verify": "true"}, {"run": "true"})
    gate.wait_reached()
    segue.run("pause", flow)
    gate.open()
    first, second = flow.wait(expect=3)
    assert (first["evidence"], second["state"]) == ("verified", "planned") and "paused" in second["reason"]
    segue.run("resume", flow)
    flow.wait()


@pytest.mark.parametrize("how", ["cancel", "timeout"])
def test_stopping_a_stage_ends_its_whole_process_tree_and_nothing_else(segue, how):
    doomed, earlier, sibling = (Gate(segue.root / name) for name in ("doomed", "earlier", "sibling"))
    tree = f"{doomed} &\n(setsid {doomed} &)\n(trap '' HUP INT TERM; {doomed}) &\n{doomed}"
    limit = {"timeout": "2s"} if how == "timeout" else {}
    flow = segue.start({"id": "before", "run": f"{earlier} &"},
                       {"id": "tree", "run": tree, "terminal": "before", **limit},
                       {"id": "beside", "run": str(sibling), "after": []})
    doomed.wait_reached(4)
    spared = [earlier.wait_reached(), sibling.wait_reached()]
    if how == "cancel":
        segue.run("cancel", flow, "tree")
    flow.wait_state("tree", *{"cancel": ["cancelled"], "timeout": ["failed", "timed out after 2s"]}[how])
    wait_for(lambda: not any(map(alive, doomed.visitors())), "the stage's processes to end")
    assert all(map(alive, spared))
    sibling.open()
    assert flow.wait(expect=1)[2]["state"] == "done"


def test_cancel_ends_a_loop_in_the_shell_itself(segue):
    flow = segue.start({"run": "echo spin$((1 + 1)); while :; do sleep 0.01 || :; done; touch went-on"})
    flow.terminal().wait_text("spin2")
    segue.run("cancel", flow)
    flow.wait(expect=1)
    flow.terminal().enter("echo free $((6 * 7))")
    flow.terminal().wait_text("free 42")
    assert not (segue.project / "went-on").exists()


def test_cancelling_a_flow_ends_its_agent_and_its_check_but_no_other_flow(segue, scripted, gate):
    check = Gate(segue.root / "check")
    other = segue.start({"run": str(gate)})
    flow = segue.start({"run": "true", "verify": str(check)}, {"run": "true"})
    talk = segue.start({"instruction": "[wait: never]"}, agent="scripted-status")
    pids = [check.wait_reached(), scripted.wait_event("waiting")["pid"]]
    for each in (flow, talk):
        segue.run("cancel", each)
        assert {stage["state"] for stage in each.wait(expect=1)} == {"cancelled"}
    assert not any(map(alive, pids))
    gate.open()
    other.wait()


def test_time_spent_waiting_for_a_person_is_not_timed(segue, scripted):
    waiting = segue.start({"instruction": "[permission]", "timeout": "3s"}, agent="scripted-status")
    waiting.wait(expect=3)
    segue.start({"run": "sleep 600", "timeout": "3s"}).wait(expect=1)
    waiting.terminal().keys("y")
    waiting.wait_state("1", "done")


def test_a_failed_stage_can_be_run_again(segue):
    flow = segue.start({"run": "test -e mended"}, {"run": "true"})
    flow.wait(expect=1)
    (segue.project / "mended").touch()
    segue.run("stage", "redo", flow, "1")
    assert [stage["attempts"] for stage in flow.wait()] == [2, 1]


@pytest.mark.parametrize("verdict, words", [("done", "called done"), ("skip", "skipped")])
def test_the_person_can_pass_over_a_stage_and_the_journal_says_who(segue, verdict, words):
    flow = segue.start({"run": "false"}, {"run": "true"})
    flow.wait(expect=1)
    segue.run("stage", verdict, flow, "1", "-m", "Known failure")
    first, second = flow.wait()
    assert (first["skipped"], second["state"]) == (verdict == "skip", "done")
    line = next(line for line in flow.log() if words in line["text"])
    assert line["by"] and "Known failure" in line["text"]


def test_a_done_stage_is_not_run_again(segue):
    flow = segue.start({"run": "echo >> runs"})
    flow.wait()
    segue.run("stage", "redo", flow, "1", expect=2)
    assert (segue.project / "runs").read_text() == "\n"
