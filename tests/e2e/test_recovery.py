"""Work outlives the server, and as far as it can the keeper."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.processes import alive, descriptors
from support.waiting import DEADLINE, wait_for


@pytest.fixture(params=["kill", "restart"])
def replace_server(request, segue):
    def replace():
        before = segue.server_pid()
        segue.kill_server() if request.param == "kill" else segue.run("server", "restart")
        assert segue.server_pid() != before
    return replace


def test_a_command_and_a_check_run_on_and_wait_reconnects(segue, gate, replace_server):
    flow = segue.start({"id": "work", "run": f"echo before; {gate}; echo after"},
                       {"id": "check", "run": "true", "verify": f"echo early; {gate}; echo late", "after": []})
    gate.wait_reached(2)
    waiter = segue.spawn("wait", flow)
    wait_for(lambda: descriptors(waiter.pid) > 3, "wait to connect")
    replace_server()
    gate.open()
    assert waiter.wait(DEADLINE) == 0
    assert flow.stage("work")["output"].split() == ["before", "after"]
    assert segue.json("stage", "show", flow, "check")["check_output"].split() == ["early", "late"]
    assert len(gate.visitors()) == 2


def test_screens_history_and_modes_come_back(segue, replace_server):
    script = r"seq 300; printf '\033[?1h\033[?2004h\033[1;32mgreen '; stty raw -echo; printf raw; cat -v"
    terminal = segue.new_terminal("--size", "70x12", "--", "sh", "-c", script)
    terminal.wait_text("green raw")
    before = terminal.screen("--history", "--ansi"), terminal.info()
    replace_server()
    assert (terminal.screen("--history", "--ansi"), terminal.info()) == before
    terminal.keys("Up")
    segue.run("term", "send", terminal, "--paste", "text")
    terminal.wait_text(r"green raw\^\[OA\^\[\[200~text\^\[\[201~")


def test_no_output_is_lost_or_doubled_under_repeated_kills(segue, gate):
    flow = segue.start({"run": f"{gate}; for n in $(seq 40); do seq $((n * 100 - 99)) $((n * 100)); sleep 0.01; done"})
    gate.wait_reached()
    gate.open()
    for _ in range(8):
        segue.kill_server()
    assert flow.wait()[0]["output"].split() == [str(number) for number in range(1, 4001)]


def test_a_turn_that_ends_while_no_server_runs_is_not_lost(segue, scripted, agent):
    flow = segue.start({"instruction": "[wait: on] [reply: Said meanwhile.]"}, {"instruction": "Next."}, agent=agent)
    pid = scripted.wait_event("waiting")["pid"]
    server = segue.server_pid()
    os.kill(server, signal.SIGSTOP)
    try:
        scripted.open_gate("on")
        scripted.wait_event("end")
    finally:
        os.kill(server, signal.SIGKILL)
    assert "Said meanwhile." in flow.wait()[0]["output"]
    assert len(scripted.prompts()) == 2 and alive(pid)


def test_a_dialog_and_a_draft_are_still_respected_by_the_next_server(segue, scripted, agent, replace_server):
    flow = segue.start({"instruction": "[permission]", "approval": True}, {"instruction": "Next."}, agent=agent)
    flow.wait(expect=3)
    replace_server()
    flow.terminal().keys("y")
    flow.wait_state("1", "needs_you", "approval")
    flow.terminal().type("my draft")
    replace_server()
    segue.run("approve", flow, "1")
    flow.wait_until("2", lambda stage: "draft" in stage["reason"] or "typing" in stage["reason"])
    flow.terminal().keys("C-u")
    flow.wait_state("2", "done")
    assert scripted.prompts() == ["[permission]", "Next."]


def test_the_flows_environment_and_its_timeout_outlive_the_server(segue, gate, replace_server):
    file = segue.flow_file({"run": str(gate)}, {"run": "echo $WHO", "terminal": "new"},
                           {"run": "sleep 600", "timeout": "1s", "after": []})
    flow = segue.start_file(file, env={"WHO": "me"})
    gate.wait_reached()
    replace_server()
    gate.open()
    _, second, third = flow.wait(expect=1)
    assert second["output"].strip() == "me" and "timed out" in third["reason"]


def test_a_hook_succeeds_in_silence_with_no_server(segue):
    for payload in ('{"hook_event_name": "Stop"}', "rubbish"):
        result = segue.run("hook", stdin=payload, env={"SEGUE_TERMINAL": "t1"})
        assert result.stdout + result.stderr == ""
    assert segue.pids() == []


def test_after_a_reboot_a_command_that_was_running_is_not_run_again_unasked(segue, gate):
    flow = segue.start({"run": "echo kept"}, {"run": str(gate)}, {"run": "echo $WHO"})
    gate.wait_reached()
    segue.kill_everything()
    gate.open()
    first, second, _ = flow.wait(expect=3)
    assert (first["output"].strip(), second["state"]) == ("kept", "needs_you") and "restarted" in second["reason"]
    segue.run("resume", flow, env={"WHO": "the resumer"})
    flow.wait(expect=3)
    assert len(gate.visitors()) == 1
    segue.run("stage", "redo", flow, "2")
    assert flow.wait()[2]["output"].strip() == "the resumer"


def test_after_a_reboot_a_conversation_resumes_with_its_flags_and_folder(segue, scripted, agent):
    flow = segue.start({"instruction": "First.", "approval": True}, {"instruction": "Second."},
                       agent=agent, model="large")
    flow.wait(expect=3)
    segue.kill_everything()
    segue.run("resume", flow, cwd=segue.root)
    segue.run("approve", flow, "1", cwd=segue.root)
    flow.wait()
    first, second = scripted.events("start")
    assert second["options"]["--resume"] == first["conversation"]
    assert (second["options"]["--model"], second["folder"]) == ("large", str(segue.project))
    assert scripted.prompts() == ["First.", "Second."]


def test_a_turn_cut_off_by_a_reboot_needs_the_person_and_a_failed_resume_keeps_the_conversation(segue, scripted, agent):
    flow = segue.start({"instruction": "[wait: on]"}, agent=agent)
    conversation = scripted.wait_event("waiting")["conversation"]
    wait_for(lambda: any(conversation in line["text"] for line in flow.log()), "the conversation's id")
    segue.kill_everything()
    scripted.open_gate("on")
    segue.run("resume", flow)
    assert flow.wait(expect=3)[0]["state"] == "needs_you" and len(scripted.prompts()) == 1

    transcript = scripted.folder / f"{conversation}.jsonl"
    hidden = transcript.rename(segue.root / "hidden")
    segue.run("stage", "redo", flow, "1")
    flow.wait(expect=1)
    hidden.rename(transcript)
    segue.run("stage", "redo", flow, "1")
    flow.wait()
    assert [event["conversation"] for event in scripted.events("prompt")] == [conversation] * 2


def test_the_server_does_not_outlive_its_keeper(segue, gate):
    flow = segue.start({"run": str(gate)})
    gate.wait_reached()
    server = segue.server_pid()
    [keeper] = set(segue.pids()) - {server}
    os.kill(keeper, signal.SIGKILL)
    wait_for(lambda: not alive(server), "the server to exit")
    assert flow.wait(expect=3)[0]["state"] == "needs_you"
    gate.open()


def test_commands_that_race_to_start_the_server_get_one(segue):
    with ThreadPoolExecutor(8) as pool:
        terminals = list(pool.map(lambda _: segue.new_terminal("--", "cat").id, range(8)))
    assert sorted(each["id"] for each in segue.json("term", "list")) == sorted(terminals)
    assert len(set(terminals)) == 8 and len(segue.pids()) == 2
