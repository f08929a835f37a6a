"""Usage, and what past flows teach. The scripted agent writes records in Claude Code's form."""

import pytest

from support.waiting import wait_for

PRICES = {"low-1": 1, "mid-1": 10, "top-1": 100}
SPEND = """\
printf '{"type":"assistant","timestamp":"%s","message":{"id":"%s","model":"%s","stop_reason":"%s",' \\
  "$(date -u +%FT%T.%3NZ)" $$ "$1" "${2:-end_turn}"
echo '"usage":{"input_tokens":1000,"output_tokens":100}}}'
"""
RECORDS = """
[launch.environment]
RECORDS = "FOLDER/p/{{uuid}}.jsonl"

[usage]
format = "claude"
folder = "FOLDER"
"""


@pytest.fixture
def spend(segue, scripted):
    """Adds the agent `spender`. spend(MODEL) is a script that has it record one reply."""
    (segue.root / "records/p").mkdir(parents=True)
    (segue.root / "spend").write_text(SPEND)
    profile = (segue.config / "agents/scripted-status.toml").read_text()
    segue.add_profile("spender", profile + RECORDS.replace("FOLDER", str(segue.root / "records")))
    (segue.config / "prices.toml").write_text("".join(
        f"{model} = {{input = {price}, output = {price}}}\n" for model, price in PRICES.items()))
    return lambda words, to="$RECORDS": f"[run: sh {segue.root}/spend {words} >> {to}]"


def test_a_record_that_lags_the_turn_is_waited_for(segue, spend):
    flow = segue.start({"instruction": spend("mid-1 tool_use") + spend("mid-1", to="$RECORDS.late")},
                       {"run": f"for late in {segue.root}/records/p/*.late; do cat $late >> ${{late%.late}}; done"},
                       agent="spender")
    flow.wait()
    assert flow.status()["spending"]["tokens"] == 2200
    assert "| `mid-1` | 2000 | 200 | 0 | 0 | 0 | 0 | $0.0220 (estimate) |" in segue.out("report", flow)


@pytest.mark.parametrize("keys, fix", [
    ({"agent": "scripted-status", "max_tokens": 5}, "no [usage] table"),
    ({"agent": "spender", "model": "new-2.5", "max_cost": 1}, 'prices.toml: "new-2.5" = {'),
])
def test_a_cap_that_cannot_be_measured_is_refused(segue, spend, keys, fix):
    assert fix in segue.run("run", segue.flow_file({"instruction": "Go"}, **keys), expect=2).stderr
    assert segue.json("status") == []


def test_the_cheapest_model_that_passes_is_suggested(segue, spend):
    def check(model, *results):
        flow = segue.start(*({"instruction": spend(model), "verify": each, "retries": 0} for each in results),
                           agent="spender", role="tester")
        if flow.wait(expect=None)[-1]["state"] != "done":
            segue.run("cancel", flow)
        wait_for(lambda: flow.status()["state"] in ("done", "cancelled"), "the flow to end")

    assert "Too little data" in segue.out("suggest")
    assert "did you mean 'tester'" in segue.run("suggest", "testr", expect=2).stderr
    check("low-1", "test 1", "test 1")
    assert "too little data" in segue.out("suggest", "tester")
    check("low-1", "false")
    assert "no model has passed" in segue.out("suggest", "tester")
    check("top-1", "test 1", "test 1", "test 1")
    check("mid-1", "test 1", "test 1", "test 1")
    assert "tester: spender mid-1 passed 3 of its last 3 checks, at about $0.011 a pass" in segue.out("suggest")
    assert segue.json("suggest", cwd=segue.new_project("other")) == []


def test_a_stage_that_names_a_file_of_a_failed_attempt_is_warned(segue, scripted):
    def change(files, **keys):
        return segue.start({"id": "fix", "instruction": f"[run: mkdir -p src; touch {files}]", **keys},
                           agent="scripted-status")

    change("fine.js").wait()
    change("src/a.js 'my notes.md'", verify="false", retries=0).wait(expect=3)
    rejected = change("b.js", approval=True)
    rejected.wait(expect=3)
    segue.run("reject", rejected, "fix")
    segue.kill_server()

    named = ["Fix src/a.js.", "See `./src/a.js:12`", f"{segue.project}/b.js", "Read my notes.md", "Fix {{file}}"]
    others = ["fine.js", "lib/src/a.js", "src/a.json", "src/a.js.map", "ab.js", "a.b.js"]
    file = segue.flow_file({"run": "true", "approval": True}, *({"instruction": each} for each in named + others),
                           agent="scripted-status", params={"file": "b.js"})
    line = "src/a.js was changed by 1 failed attempt, in f2 fix"
    assert f"warning: 2: {line}" in segue.out("run", file, expect=3)
    assert line in segue.out("status", "f4") and line in segue.out("stage", "show", "f4", "2")
    warned = [bool(stage["warning"]) for stage in segue.json("status", "f4")["stages"][1:]]
    assert warned == [True] * len(named) + [False] * len(others)
    assert "warning" not in segue.out("run", file, expect=3, cwd=segue.new_project("other"))
