"""Exit statuses, JSON, progress lines and bad input."""

import json
import re

import pytest

from support.instance import REPOSITORY


@pytest.mark.parametrize("stage, status, state", [
    ({"run": "true"}, 0, "done"), ({"run": "false"}, 1, "failed"), ({"run": "true", "approval": True}, 3, "needs_you")])
def test_run_waits_and_its_exit_status_is_the_outcome(segue, stage, status, state):
    file = segue.flow_file({"id": "only", **stage}, name="Outcome")
    progress = segue.out("run", file, expect=status)
    assert "only" in progress and "\x1b" not in progress
    segue.run("wait", "Outcome", expect=status)
    assert json.loads(segue.out("run", file, "--json", expect=status))["state"] == state


def test_a_waiting_run_says_what_to_type(segue):
    result = segue.run("run", segue.flow_file({"id": "ship", "run": "true", "approval": True}), expect=3)
    assert re.search(r"segue approve \S+ ship", result.stdout + result.stderr)


def test_status_has_the_documented_fields(segue):
    flow = segue.start({"id": "greet", "run": "echo hello"}, name="Greeting")
    assert re.fullmatch(r"\S+", flow.id)
    flow.wait()
    status = segue.json("status", "Greeting")
    assert (status["id"], status["state"]) == (flow.id, "done")
    assert {"id", "state", "reason", "evidence", "terminal", "attempts", "output"} <= status["stages"][0].keys()
    assert "greet" in segue.out("status", flow) and "Greeting" in segue.out("status")


def test_the_log_has_each_step_of_a_delivery_in_order(segue, scripted):
    flow = segue.start({"instruction": "Go."}, agent="scripted-hooks")
    flow.wait()
    steps = ["intended", "delivery", "delivery", "turn_ended", "finished"]
    assert [line["event"] for line in flow.log() if line["event"] in steps] == steps


def test_an_agents_text_cannot_steer_the_terminal_that_shows_it(segue):
    flow = segue.start({"run": "true # \x1b]0;owned\x07", "approval": True}, name="Flow")
    flow.wait(expect=3)
    segue.run("reject", flow, "1", "-m", "note \x1b[2J")
    for command in (["status", flow], ["log", flow], ["wait", flow], ["stage", "show", flow, "1"]):
        assert "\x1b" not in segue.out(*command, expect=None)


def test_plan_shows_the_waves_and_runs_nothing(segue):
    file = segue.flow_file({"id": "fetch", "run": "touch ran"}, {"id": "left", "run": "true"},
                           {"id": "right", "run": "true", "alongside": "left"}, {"id": "merge", "run": "true"})
    segue.run("lint", file)
    assert re.search("fetch.*left.*right.*merge", segue.out("plan", file), re.S)
    assert segue.json("plan", file)
    assert segue.pids() == [] and not (segue.project / "ran").exists()


FIRST = '[[stage]]\nid = "first"\nrun = "touch ran"\n\n[[stage]]\nid = "second"\n'


@pytest.mark.parametrize("rest, says", [
    ('run = "true"\nverfy = "true"', r"bad\.toml:8.*verfy.*\^.*verify|bad\.toml:8.*verify.*\^"),
    ('run = "true', r"bad\.toml:7.*\^"),
    ('run = "true"\nafter = ["frist"]', r"bad\.toml:8.*first"),
    ('run = "true"\ntimeout = "soon"', r"bad\.toml:8.*\^"),
    ('run = "true"\nuntil = "(open"', r"bad\.toml:8.*\^"),
    ('run = "true"\ninstruction = "Both."', r"bad\.toml:\d.*\^"),
    ('run = "cat {{stages.first.output}}"', r"SEGUE_OUTPUT_FIRST"),
    ('instruction = "Read {{fiel}}."\nagent = "claude"', r"bad\.toml:7.*fiel"),
    ('instruction = "Go."\nagent = "cladue"', r"claude"),
    ('run = "true"\nafter = ["third"]\n[[stage]]\nid = "third"\nrun = "true"',
     r"second \S+ third \S+ second|third \S+ second \S+ third"),
])
def test_a_bad_flow_is_refused_before_anything_starts(segue, rest, says):
    (segue.project / "bad.toml").write_text(FIRST + rest + "\n")
    for command in ("lint", "run"):
        assert re.search(says, segue.run(command, "bad.toml", expect=2).stderr, re.S)
    assert segue.json("status") == [] and not (segue.project / "ran").exists()


def test_a_missing_agent_program_is_named_before_the_first_stage(segue):
    segue.add_profile("absent", 'command = ["no-such-agent-program"]\n')
    file = segue.flow_file({"run": "touch ran"}, {"instruction": "Go.", "agent": "absent"})
    assert "no-such-agent-program" in segue.run("run", file, expect=2).stderr
    assert not (segue.project / "ran").exists()


@pytest.mark.parametrize("command, says", [
    (["statsu"], "status"), (["status", "--jsno"], "--jsno"), (["approve"], "FLOW|flow"),
    (["wait", "nothing"], "nothing"), (["run", "absent.toml"], "absent.toml"), (["term", "read", "t999"], "t999"),
    (["term", "new", "--size", "0x0"], "size"), (["term", "new", "--", "no-such-program"], "no-such-program")])
def test_bad_usage_exits_2_and_says_what_is_wrong(segue, command, says):
    result = segue.run(*command, expect=2)
    assert result.stdout == "" and re.search(says, result.stderr)


def test_an_unknown_param_or_stage_is_refused_with_the_nearest(segue):
    file = segue.flow_file({"id": "build", "run": "true"}, params={"file": "a"})
    assert "file" in segue.run("run", file, "--set", "fiel=b", expect=2).stderr
    assert "build" in segue.run("approve", segue.start_file(file), "biuld", expect=2).stderr


def test_crlf_a_bom_and_awkward_paths_just_work(segue):
    project = segue.new_project("mon café d'été")
    segue.env["SEGUE_HOME"] = str(segue.root / "l'état $HOME")
    file = project / "flux d'essai.toml"
    file.write_bytes('\ufeff[[stage]]\nrun = """\npwd\necho é\n"""\nverify = "test -e README.md"\n'
                     .replace("\n", "\r\n").encode())
    assert segue.start_file(file.name, cwd=project).wait()[0]["output"].splitlines() == [str(project), "é"]


def test_the_demo_runs_with_no_agent_or_person(segue):
    segue.run("run", REPOSITORY / "flows" / "demo.toml")
    assert segue.git("status", "--porcelain") == ""
