"""`run` stages: their terminals, their order, and when they are done."""

import os

import pytest

from support.gate import Gate
from support.processes import alive
from support.waiting import wait_for


def test_a_stage_gives_its_text_as_output(segue):
    [stage] = segue.start({"run": "echo one\nprintf '\\033[31mtwo\\033[0m\\n' >&2"}).wait()
    assert (stage["state"], stage["evidence"], stage["attempts"]) == ("done", "reported", 1)
    assert stage["output"].split("\n")[:2] == ["one", "two"]


def test_the_next_stage_shares_the_shell(segue):
    first, second = segue.start(
        {"run": "mkdir sub\ncd sub\nexport COLOUR=red\ngreet() { echo hello; }"},
        {"run": 'echo "$PWD $COLOUR $(greet)"'}).wait()
    assert second["terminal"] == first["terminal"]
    assert second["output"].strip() == f"{segue.project}/sub red hello"


def test_a_new_terminal_starts_afresh_and_an_earlier_one_can_be_named(segue):
    first, fresh, back = segue.start(
        {"id": "first", "run": "cd /; export COLOUR=red"},
        {"run": 'echo "$PWD ${COLOUR-none}"', "terminal": "new"},
        {"run": 'echo "$PWD $COLOUR"', "terminal": "first"}).wait()
    assert first["terminal"] == back["terminal"] != fresh["terminal"]
    assert [fresh["output"].strip(), back["output"].strip()] == [f"{segue.project} none", "/ red"]


@pytest.mark.parametrize("failing, status", [
    ("false", 1), ("(exit 7) | cat", 7), ("exit 3", 3), ("no-such-program", 127), ("if then", 2)])
def test_the_first_failure_fails_the_stage_and_leaves_the_shell_alive(segue, failing, status):
    flow = segue.start({"run": f"{failing}\ntouch went-on"}, {"run": "touch went-on"})
    first, second = flow.wait(expect=1)
    assert (first["state"], second["state"]) == ("failed", "planned")
    assert f"status {status}" in first["reason"]
    assert not (segue.project / "went-on").exists()
    flow.terminal().enter("echo still $((6 * 7))")
    flow.terminal().wait_text("still 42")


def test_output_longer_than_the_screen_is_whole_and_unwrapped(segue):
    [stage] = segue.start({"run": "seq 3000; printf 'x%.0s' {1..500}; echo"}).wait()
    assert stage["output"].split() == [*map(str, range(1, 3001)), "x" * 500]


def test_pagers_are_off(segue):
    [stage] = segue.start({"run": "seq 500 > README.md; git diff"}).wait()
    assert "+500" in stage["output"]


def test_a_printed_end_mark_does_not_end_the_stage(segue):
    [stage] = segue.start({"run": "printf '\\033]133;D;0\\a\\033]7501;state=done\\a'; sleep 0.2; false"}).wait(expect=1)
    assert stage["state"] == "failed"


def test_the_person_can_answer_a_command(segue):
    flow = segue.start({"run": 'read -rp "Your $((1 + 1)) names? " name; echo "hello $name"'})
    flow.terminal().wait_text("Your 2 names")
    flow.terminal().enter("Ada")
    assert "hello Ada" in flow.wait()[0]["output"]


def test_a_group_runs_side_by_side_and_the_next_stage_waits_for_all_of_it(segue, gate):
    slow = Gate(segue.root / "slow")
    flow = segue.start({"run": "true"}, {"id": "a", "run": str(slow)}, {"id": "b", "run": str(gate), "alongside": "a"},
                       {"id": "last", "run": "true"})
    slow.wait_reached()
    gate.wait_reached()
    assert flow.stage("a")["terminal"] != flow.stage("b")["terminal"]
    gate.open()
    flow.wait_state("b", "done")
    assert (flow.stage("last")["state"], flow.stage("last")["reason"]) == ("planned", "waits for a")
    slow.open()
    flow.wait()


def test_after_replaces_the_default_order(segue, gate):
    flow = segue.start({"id": "slow", "run": str(gate)}, {"id": "free", "run": "true", "after": []},
                       {"id": "next", "run": "true", "after": ["free"]})
    flow.wait_state("next", "done")
    assert flow.stage("slow")["state"] == "running"


def test_a_failure_holds_back_only_what_waits_for_it(segue):
    flow = segue.start({"run": "false"}, {"run": "true"}, {"run": "true", "after": []}, {"run": "true"})
    flow.wait(expect=1)
    assert flow.states() == ["failed", "planned", "done", "done"]


def test_until_leaves_a_service_running_until_the_flow_ends(segue, gate):
    service = Gate(segue.root / "service")
    flow = segue.start({"run": f"echo listening on $((40 + 2)); {service}", "until": r"listening on \d+"},
                       {"run": str(gate)})
    gate.wait_reached()
    pid = service.wait_reached()
    assert flow.states() == ["done", "running"] and alive(pid)
    assert flow.stage("1")["terminal"] != flow.stage("2")["terminal"]
    gate.open()
    flow.wait()
    assert not alive(pid)


def test_a_service_that_dies_is_flagged(segue, gate):
    service = Gate(segue.root / "service")
    flow = segue.start({"run": f"echo up; {service}", "until": "up"}, {"run": str(gate)})
    gate.wait_reached()
    service.open()
    wait_for(lambda: "has ended" in flow.stage("1")["reason"], "the flag")


def test_until_is_not_met_by_the_commands_echo_or_by_earlier_output(segue):
    flow = segue.start({"run": "echo READY"}, {"run": ": READY", "until": "READY"})
    assert segue.run("wait", flow, expect=None).returncode in (1, 3)
    assert flow.stage("2")["state"] != "done"


def test_flows_in_several_projects_run_at_once_each_in_its_own_folder_and_environment(segue, gate):
    file = segue.flow_file({"run": f'{gate}; echo "$PWD $WHO"'})
    projects = [segue.project, segue.new_project("other"), segue.project]
    flows = [segue.start_file(file, cwd=folder, env={"WHO": str(n)}) for n, folder in enumerate(projects)]
    gate.wait_reached(3)
    gate.open()
    assert [flow.wait()[0]["output"].strip() for flow in flows] == [f"{p} {n}" for n, p in enumerate(projects)]
    assert {each["id"] for each in segue.json("status")} == {flows[0].id, flows[2].id}
    assert len(segue.json("status", "--all")) == 3


def test_a_flow_has_the_umask_of_its_caller_and_not_the_servers(segue):
    segue.new_terminal()
    before = os.umask(0o027)
    try:
        flow = segue.start({"run": "umask"})
    finally:
        os.umask(before)
    assert flow.wait()[0]["output"].strip() == "0027"
