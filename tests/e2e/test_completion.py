"""Done has evidence: silence, an error, a question or an unknown screen is never done."""

import pytest

from support.processes import alive

FINAL = "[reply: The real end.]"


def finish_by_hand(flow, scripted):
    """The person takes a turn of their own in the stage's terminal, which completes the stage."""
    flow.terminal().enter(f"Go on. [wait: by-hand] {FINAL}")
    flow.wait_state("1", "running")
    scripted.open_gate("by-hand")
    assert "The real end." in flow.wait()[0]["output"]


def test_until_is_met_only_by_this_turns_reply(segue, scripted, agent):
    flow = segue.start({"instruction": "[reply: ALL GREEN]", "until": "ALL GREEN"},
                       {"instruction": "Say ALL GREEN when it is. [reply: Still red.]", "until": "ALL GREEN"},
                       agent=agent)
    assert [stage["state"] for stage in flow.wait(expect=3)] == ["done", "needs_you"]


@pytest.mark.parametrize("script", [
    "[instant]", "[wait: 700]", "[silent: 700]", "[wait: 50] [spinner: 700]", "[background: 700]", "[early-stop: 700]",
    "[child] [wait: 700]", "[say: All done.] [wait: 700]"])
def test_a_turn_is_done_once_and_at_its_real_end(segue, scripted, agent, script):
    flow = segue.start({"instruction": f"{script} {FINAL}"}, {"instruction": "Next."}, agent=agent)
    flow.wait_state("2", "done")
    assert "The real end." in flow.stage("1")["output"].replace(FINAL, "")
    assert [event["event"] for event in scripted.events("prompt", "end")] == ["prompt", "end"] * 2
    assert [line["stage"] for line in flow.log() if line["event"] == "turn_ended"] == ["1", "2"]


def test_a_permission_is_shown_and_the_turn_goes_on_once_it_is_given(segue, scripted, agent):
    flow = segue.start({"instruction": f"[permission] {FINAL}"}, agent=agent)
    assert flow.wait(expect=3)[0]["need"] == "terminal"
    flow.wait_state("1", "needs_you", "Allow this command")
    flow.terminal().keys("y")
    assert "The real end." in flow.wait_state("1", "done")["output"]


@pytest.mark.parametrize("script, event, key", [
    ("[wait: never]", "waiting", "Escape"), ("[permission]", "dialog", "n")])
def test_after_an_interrupt_or_a_refusal_the_persons_next_turn_completes_the_stage(
        segue, scripted, agent, script, event, key):
    flow = segue.start({"instruction": script}, agent=agent)
    scripted.wait_event(event)
    flow.terminal().keys(key)
    flow.wait_state("1", "needs_you", "interrupt|refus")
    finish_by_hand(flow, scripted)


def test_a_turn_that_ends_on_a_question_needs_the_person(segue, scripted, agent):
    flow = segue.start({"instruction": "[reply: I found two.\\nWhich one should I keep?]"}, agent=agent)
    assert "Which one should I keep?" in flow.wait(expect=3)[0]["reason"]
    finish_by_hand(flow, scripted)


def test_a_question_asked_through_a_tool_that_does_not_block_needs_the_person(segue, scripted):
    flow = segue.start({"instruction": "[ask: Red or blue?] [reply: I have asked.]"}, agent="scripted-hooks")
    assert "Red or blue?" in flow.wait(expect=3)[0]["reason"]
    finish_by_hand(flow, scripted)


def test_a_question_can_be_answered_with_return(segue, scripted, agent):
    flow = segue.start({"instruction": "[reply: Which one?]"}, agent=agent)
    flow.wait(expect=3)
    segue.run("return", flow, "1", "-m", "The first.")
    flow.wait()
    assert "The first." in scripted.prompts()[1]


@pytest.mark.parametrize("script", ["[background: never]", "[wait: never]"])
def test_work_with_no_sign_of_life_is_flagged_and_the_person_can_call_it_done(segue, scripted, agent, script):
    segue.run("config", "set", "stall", "500ms", "--user")
    flow = segue.start({"instruction": script}, agent=agent)
    pid = scripted.wait_event("waiting")["pid"]
    flow.wait_until("1", lambda stage: "sign of life" in stage["reason"] or "background" in stage["reason"])
    segue.run("stage", "done", flow, "1")
    assert flow.wait()[0]["evidence"] == "approved" and alive(pid)


def test_an_api_error_is_not_done_and_gives_its_cause(segue, scripted, agent):
    flow = segue.start({"instruction": "[error]", "verify": "touch checked"}, agent=agent)
    assert "500 overloaded" in flow.wait(expect=3)[0]["reason"]
    assert len(scripted.prompts()) == 1 and not (segue.project / "checked").exists()
    segue.run("stage", "redo", flow, "1")
    flow.wait()


def test_a_usage_limit_is_waited_out_and_uses_no_retry(segue, scripted, agent):
    flow = segue.start({"instruction": "Big job. [limit: 1]", "verify": "true", "retries": 0}, agent=agent)
    [stage] = flow.wait()
    assert stage["attempts"] == 1 and any("limit" in line["text"] for line in flow.log() if line["event"] == "held")
    limit = scripted.events("end")[0]
    first, second = scripted.events("prompt")
    assert second["time"] >= limit["time"] + 1 and "Big job." not in second["text"]


def test_a_usage_limit_moves_the_stage_to_its_fallback(segue, scripted, agent):
    spare = scripted.add("spare", "status")
    [stage] = segue.start({"instruction": "Big job. [limit: 3600]", "fallback": spare}, agent=agent).wait()
    first, second = scripted.events("prompt")
    assert stage["agent"] == spare
    assert first["conversation"] != second["conversation"] and "Big job." in second["text"]


def test_an_agent_that_crashes_fails_the_stage_and_its_screen_is_kept(segue, scripted, agent):
    flow = segue.start({"instruction": "[crash]"}, {"instruction": "Next."}, agent=agent)
    first, second = flow.wait(expect=1)
    assert (first["state"], second["state"]) == ("failed", "planned") and "70" in first["reason"]
    assert "the scripted agent fell over" in flow.terminal().screen()


def test_nothing_is_typed_into_the_shell_that_an_agent_crashes_to(segue, scripted, signals):
    wrapped = scripted.add("wrapped", signals, wrapper=["sh", "-c", '"$@"; stty sane; exec bash --norc', "wrapper"])
    flow = segue.start({"instruction": "First.", "approval": True}, {"instruction": "touch typed"}, agent=wrapped)
    flow.wait(expect=3)
    flow.terminal().enter("[crash]")
    flow.terminal().wait_text(r"bash-\S+[$#]")
    segue.run("approve", flow, "1")
    flow.wait_until("2", lambda stage: stage["state"] in ("failed", "needs_you"))
    assert "touch typed" not in flow.terminal().screen() and not (segue.project / "typed").exists()


def test_with_its_hooks_switched_off_an_agent_is_followed_by_its_screen(segue, scripted):
    muted = scripted.add("muted", "hooks", ["--hook", ""])
    [stage] = segue.start({"instruction": FINAL}, agent=muted).wait()
    assert stage["evidence"] == "inferred" and "screen" in stage["basis"] and "The real end." in stage["output"]


def test_a_500_line_reply_is_the_output_whole(segue, scripted, agent):
    [stage] = segue.start({"instruction": "[lines: 500]"}, agent=agent).wait()
    lines = [line.strip("● ") for line in stage["output"].splitlines() if "of the reply" in line]
    assert lines == [f"Line {number} of the reply." for number in range(1, 501)]


def test_a_dialogs_words_in_a_reply_are_not_a_dialog(segue, scripted, agent):
    flow = segue.start({"instruction": "[quote]"}, {"instruction": "Next."}, agent=agent)
    assert "Allow this command?" in flow.wait()[0]["output"]
