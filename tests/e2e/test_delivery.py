"""An instruction arrives once: never twice, never into a dialog, never into the person's draft."""

import os
import signal
import time

import pytest

from support.processes import status
from support.waiting import DEADLINE, wait_for


def test_stages_share_one_conversation_and_each_has_its_own_reply(segue, scripted, agent, signals):
    flow = segue.start(*({"instruction": f"Do it. [task: t{n}]"} for n in (1, 2, 3)), agent=agent)
    stages = flow.wait()
    assert scripted.prompts() == [f"Do it. [task: t{n}]" for n in (1, 2, 3)]
    assert len(scripted.events("start")) == 1
    for number, stage in enumerate(stages, 1):
        assert f"Finished t{number}" in stage["output"] and stage["output"].count("Finished") == 1
        assert stage["evidence"] == ("inferred" if signals == "screen" else "reported")


def test_the_same_text_twice_is_two_turns(segue, scripted, agent):
    first, second = segue.start({"instruction": "Again."}, {"instruction": "Again."}, agent=agent).wait()
    assert scripted.prompts() == ["Again.", "Again."]
    assert "turn 1" in first["output"] and "turn 2" in second["output"]


@pytest.mark.parametrize("shown", ["", " [placeholder]"])
def test_a_dropped_enter_is_pressed_again_and_the_text_is_not(segue, scripted, agent, shown):
    segue.start({"instruction": "Go. [drop-enter]" + shown}, agent=agent).wait()
    assert [event["event"] for event in scripted.events("paste", "enter", "prompt")] == [
        "paste", "enter", "enter", "prompt"]


def test_enter_is_not_pressed_again_at_an_agent_that_has_not_read_the_first(segue, scripted, agent):
    flow = segue.start({"instruction": "[freeze] [permission]"}, agent=agent)
    try:
        flow.wait_state("1", "needs_you", "not confirmed")
    finally:
        os.kill(scripted.wait_event("paste")["pid"], signal.SIGCONT)
    flow.wait_state("1", "needs_you", "Allow this command")
    flow.terminal().keys("y")
    flow.wait_state("1", "done")


def test_a_server_that_was_stalled_looks_at_the_screen_before_it_presses_enter_again(segue, scripted, agent):
    flow = segue.start({"instruction": "[freeze] [permission]"}, agent=agent)
    pid, server = scripted.wait_event("paste")["pid"], segue.server_pid()
    wait_for(lambda: "a sign that the instruction was taken" in segue.out("explain", flow, "1"), "the first Enter")
    wait_for(lambda: status(pid)["State"].startswith("T"), "the agent to freeze")
    os.kill(server, signal.SIGSTOP)
    try:
        os.kill(pid, signal.SIGCONT)
        time.sleep(1.2)  # the stall itself, which must outlast the wait for a second Enter
    finally:
        os.kill(server, signal.SIGCONT)
    flow.wait_state("1", "needs_you", "Allow this command")
    flow.terminal().keys("y")
    flow.wait_state("1", "done")


def test_a_paste_that_is_shown_but_never_submitted_is_not_accepted(segue, scripted, agent):
    flows = [segue.start({"instruction": f"[ignore-enter] [wait: {gate}] {shown}"}, agent=agent)
             for gate, shown in (("echo", ""), ("label", "[placeholder]"))]
    for flow, gate in zip(flows, ("echo", "label")):
        assert "not confirmed" in flow.wait(expect=3)[0]["reason"]
        assert not any("accepted" in line["text"] for line in flow.log())
        flow.terminal().keys("C-s")
        flow.wait_state("1", "running")
        scripted.open_gate(gate)
        flow.wait()
    assert len(scripted.events("paste")) == len(scripted.prompts()) == 2


def test_a_paste_that_vanishes_is_sent_again_only_when_the_person_asks(segue, scripted, agent):
    flow = segue.start({"instruction": "Go. [vanish]"}, agent=agent)
    assert "not confirmed" in flow.wait(expect=3)[0]["reason"]
    assert len(scripted.events("paste")) == 1
    segue.run("stage", "redo", flow, "1")
    flow.wait()
    assert scripted.prompts() == ["Go. [vanish]"]


def test_an_agent_that_accepts_and_shows_nothing_is_not_sent_it_again(segue, scripted, agent):
    flow = segue.start({"instruction": "Go. [silent: late] [reply: Late result.]"}, agent=agent)
    scripted.wait_event("waiting")
    # By the time that a later, lost paste is given up on, every wait for this one has run out too.
    segue.start({"instruction": "[vanish]"}, agent=agent).wait(expect=3)
    assert flow.stage()["state"] != "done"
    scripted.open_gate("late")
    assert "Late result." in flow.wait_state("1", "done")["output"]
    assert len(scripted.prompts()) == 1 and len(scripted.events("paste")) == 2


def test_nothing_is_typed_before_the_agent_is_ready(segue, scripted, signals):
    slow = scripted.add("slow", signals, ["--start", "[wait: 300] [wait: ready]"])
    flow = segue.start({"instruction": "Go."}, agent=slow)
    scripted.wait_event("waiting")
    assert scripted.events("paste", "enter") == []
    scripted.open_gate("ready")
    flow.wait()


@pytest.mark.parametrize("dialog, asks", [("trust", "Trust this folder?"), ("login", "Log in again?")])
def test_a_dialog_at_the_start_is_shown_and_left_to_the_person(segue, scripted, signals, dialog, asks):
    asking = scripted.add("asking", signals, ["--start", f"[dialog: {dialog}]"])
    flow = segue.start({"instruction": "Go."}, agent=asking)
    [stage] = flow.wait(expect=3)
    assert asks in stage["reason"] and stage["need"] == "terminal"
    flow.terminal().keys("y")
    flow.wait_state("1", "done")
    assert scripted.prompts() == ["Go."] and scripted.events("stray") == []


def test_a_later_stages_dialog_comes_up_when_the_flow_starts(segue, scripted, signals, gate):
    asking = scripted.add("asking", signals, ["--start", "[dialog: trust]"])
    flow = segue.start({"run": str(gate)}, {"instruction": "Go."}, agent=asking)
    flow.wait_state("2", "needs_you", "Trust this folder")
    flow.terminal("2").keys("y")
    flow.wait_state("2", "planned")
    gate.open()
    flow.wait()
    assert len(scripted.events("start")) == 1


@pytest.mark.parametrize("first, second", [("[dialog-after: update]", "Go."), ("Go.", "Go. [dialog-on-paste]")])
def test_a_dialog_before_the_paste_or_before_enter_gets_no_key(segue, scripted, agent, first, second):
    flow = segue.start({"instruction": first}, {"instruction": second}, agent=agent)
    assert any("Install the update now?" in stage["reason"] for stage in flow.wait(expect=3))
    flow.terminal().keys("y")
    wait_for(lambda: flow.states() == ["done", "done"], "the flow to go on")
    assert scripted.prompts() == [first, second]


def paused_after_one_turn(segue, agent):
    """A flow whose second stage waits for an approval, with its agent's terminal."""
    flow = segue.start({"instruction": "First.", "approval": True}, {"instruction": "Second. [task: second]"},
                       agent=agent)
    flow.wait(expect=3)
    return flow, flow.terminal()


@pytest.mark.parametrize("key, submitted", [("C-u", []), ("Enter", ["half a thought"])])
def test_delivery_waits_for_the_persons_draft(segue, scripted, agent, key, submitted):
    flow, terminal = paused_after_one_turn(segue, agent)
    terminal.type("half a")
    segue.run("approve", flow, "1")
    flow.wait_until("2", lambda stage: "draft" in stage["reason"] or "typing" in stage["reason"])
    terminal.type(" thought")
    terminal.wait_text("^> half a thought$")
    terminal.keys(key)
    assert "Finished second" in flow.wait_state("2", "done")["output"]
    assert scripted.prompts() == ["First.", *submitted, "Second. [task: second]"]


def test_keys_typed_during_a_paste_come_after_it(segue, scripted, agent):
    text = "[slow-read] " + "word " * 12_000 + "[wait: on]"
    flow = segue.start({"instruction": "First.", "approval": True}, {"instruction": text}, agent=agent)
    flow.wait(expect=3)
    terminal = flow.terminal()
    segue.run("approve", flow, "1")
    wait_for(lambda: any(line["stage"] == "2" and "written" in line["text"] for line in flow.log()), "the paste")
    terminal.type("mine")
    terminal.wait_text("^> mine$")
    scripted.open_gate("on")
    flow.wait_state("2", "done")
    assert scripted.prompts() == ["First.", text]


def test_the_persons_own_turn_is_waited_for_and_is_not_the_stages(segue, scripted, agent):
    flow, terminal = paused_after_one_turn(segue, agent)
    terminal.enter("Mine. [wait: mine] [reply: For the person.]")
    scripted.wait_event("waiting")
    segue.run("approve", flow, "1")
    flow.wait_until("2", lambda stage: stage["reason"])
    scripted.open_gate("mine")
    output = flow.wait()[1]["output"]
    assert "Finished second" in output and "For the person." not in output
    assert [event["queued"] for event in scripted.events("prompt")] == [False] * 3


AWKWARD = ["!touch hit", "/status", "exit", "a path ends in \\", "look at @README.md", "smile :smi", "x",
           "two\n\nparagraphs\n\twith a tab", "é 漢字 🙂"]


def test_awkward_texts_reach_the_model_as_text(segue, scripted, agent):
    segue.start(*({"instruction": text} for text in AWKWARD), agent=agent).wait()
    assert scripted.events("command") == []
    for text, prompt in zip(AWKWARD, scripted.prompts(), strict=True):
        assert prompt.endswith(text)


def test_control_bytes_can_neither_end_the_paste_nor_press_a_key(segue, scripted, agent):
    segue.start({"instruction": "one\x1b[201~\r!two\x03\x15\x1b[20\x1b[201~1~\x9b201~three"}, agent=agent).wait()
    [prompt] = scripted.prompts()
    assert all(word in prompt for word in ("one", "!two", "three"))
    assert not set(prompt) & set("\x1b\x03\x15\x9b")
    assert scripted.events("key", "command") == [] and len(scripted.events("enter")) == 1


def test_64_kib_arrive_whole_when_read_slowly(segue, scripted, agent):
    text = "[slow-read]\n" + "\n".join(f"line {n:05} é" for n in range(4700))
    segue.start({"instruction": text}, agent=agent).wait()
    assert scripted.prompts() == [text]


def test_a_program_that_reads_nothing_holds_up_no_other_terminal(segue, gate):
    deaf = segue.new_terminal("--", "sh", "-c", f"stty raw -echo; {gate}; head -c 65536 | wc -c; cat")
    gate.wait_reached()
    sender = segue.spawn("term", "send", deaf, "x" * 65536)
    segue.start({"run": "true"}).wait()
    gate.open()
    deaf.wait_text("65536")
    assert sender.wait(DEADLINE) == 0


def test_a_pause_holds_back_an_instruction_that_waits_to_be_typed(segue, scripted):
    flow = segue.start({"instruction": "[dialog-after: update]"}, {"instruction": "Go."}, agent="scripted-status")
    flow.wait_state("1", "done")
    flow.wait_state("2", "needs_you", "Install the update")
    segue.run("pause", flow)
    flow.terminal().keys("y")
    flow.wait_until("2", lambda stage: "paused" in stage["reason"])
    assert len(scripted.prompts()) == 1
    segue.run("resume", flow)
    flow.wait_state("2", "done")


def test_a_line_that_the_kernel_would_cut_is_held_back(segue):
    segue.add_profile("reader", r"""command = ["sh", "-c", 'printf "\033]7501;state=idle\007"; exec cat']""")
    flow = segue.start({"instruction": "word " * 1000}, agent="reader")
    assert "4095 bytes" in flow.wait(expect=3)[0]["reason"] and "word" not in flow.terminal().screen()


def test_a_plain_terminal_gets_no_variable_of_the_outer_one(segue):
    script = 'echo "<$TMUX$KITTY_PID$WEZTERM_PANE>"; exec cat'
    outer = {"TMUX": "1", "KITTY_PID": "2", "WEZTERM_PANE": "3"}
    segue.new_terminal("--", "sh", "-c", script, env=outer).wait_text("<>")
