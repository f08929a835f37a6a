"""What follows a flow: its on_close, stages in other projects, and notices."""

from support.processes import alive
from support.waiting import wait_for


def test_closing_runs_a_command_and_starts_a_flow_with_the_result(segue):
    second = segue.flow_file({"run": 'echo "got $SEGUE_PARAM_RESULT"'}, name="Second", params={"result": ""})
    on_close = {"run": 'echo "$SEGUE_RESULT" > closed', "flow": str(second)}
    segue.start({"run": "echo 42"}, on_close=on_close).wait()
    assert (segue.project / "closed").read_text().strip() == "42"
    assert segue.json("wait", "Second")["stages"][0]["output"].strip() == "got 42"


def test_a_flow_that_fails_does_not_close(segue):
    segue.start({"run": "false"}, on_close={"run": "touch closed"}).wait(expect=1)
    assert not (segue.project / "closed").exists()


def test_a_stage_waits_for_one_in_another_project(segue):
    other = segue.new_project("api")
    source = segue.start_file(segue.flow_file({"id": "ship", "run": "true", "approval": True}, name="API"), cwd=other)
    flow = segue.start({"run": "true", "waits_for": {"project": "api", "flow": "API", "stage": "ship"}})
    source.wait(expect=3)
    assert flow.stage()["reason"] == "waits for stage ship of API in api"
    segue.run("approve", source, "ship")
    flow.wait()


def test_the_notify_command_is_run_when_nobody_is_attached(segue):
    told = segue.root / "told"
    segue.run("config", "set", "notify", f'echo "$SEGUE_MESSAGE" > {told}.new; mv {told}.new {told}')
    segue.start({"id": "ship", "run": "true", "approval": True}, name="$(Release)").wait(expect=3)
    wait_for(told.exists, "the notice")
    assert told.read_text() == "$(Release), stage ship: waits for your approval\n"


def test_a_projects_commands_are_confirmed_when_new_or_changed(segue):
    routine = segue.project / ".segue" / "routines" / "tidy.toml"
    routine.parent.mkdir(parents=True)
    for name in ("first", "second"):
        routine.write_text(f'[[stage]]\nrun = "touch {name}"\n')
        assert f"touch {name}" in segue.run("run", "tidy", expect=2).stderr and not (segue.project / name).exists()
        segue.run("run", "tidy", "--yes")
        segue.run("run", "tidy")


def test_a_flow_is_built_extended_saved_and_archived_by_commands(segue):
    flow = segue.out("flow", "new", "Built")
    for word in ("one", "two", "unwanted"):
        segue.run("stage", "add", flow, "--id", word, "--run", f"echo {word} >> order")
    segue.run("stage", "move", flow, "two", 1)
    segue.run("stage", "remove", flow, "unwanted")
    segue.run("stage", "edit", flow, "one", "--run", "cd .. && echo ONE >> project/order")
    assert segue.json("term", "list") == []
    segue.run("flow", "start", flow)
    segue.run("wait", flow)
    segue.run("stage", "edit", flow, "one", "--run", "true", expect=2)
    segue.run("stage", "continue", flow, "one", "echo three >> project/order")
    segue.run("wait", flow)
    segue.run("routine", "save", flow, "again")
    segue.run("flow", "archive", flow)
    assert segue.json("status") == []
    segue.run("run", "again")
    assert (segue.project / "order").read_text().split() == ["two", "ONE", "three"] * 2


def test_the_flows_that_ended_last_keep_their_terminals(segue):
    slow = segue.start({"run": "true", "approval": True})
    slow.wait(expect=3)
    quick = [segue.json("run", segue.flow_file({"run": "true"}))["id"] for _ in range(5)]
    segue.run("approve", slow, "1")
    slow.wait()
    wait_for(lambda: {each["flow"] for each in segue.json("term", "list")} == {slow.id, *quick[1:]}, "one to close")


def test_a_name_does_not_steer_another_projects_flow(segue):
    flow = segue.start({"run": "true", "approval": True}, name="ci")
    assert flow.id in segue.run("cancel", "ci", cwd=segue.new_project("other"), expect=2).stderr
    flow.wait(expect=3)


def test_what_a_check_leaves_running_is_ended(segue):
    segue.start({"run": "true", "verify": f"sleep 600 & echo $! > {segue.root}/pid"}).wait()
    wait_for(lambda: not alive(int((segue.root / "pid").read_text())), "the check's child to end")
