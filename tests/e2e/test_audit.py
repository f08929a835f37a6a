"""The record of a flow: verifying it, exporting it and forgetting it."""

import contextlib
import json
import shlex
import sqlite3

import pytest

from support.instance import Segue
from support.waiting import wait_for


@pytest.fixture
def flow(segue):
    started = segue.start({"run": "echo one"}, {"run": "echo two"}, name="Count")
    started.wait()
    return started


def verify(segue, lines, *options, expect):
    (segue.root / "copy.jsonl").write_text("".join(line + "\n" for line in lines))
    return segue.json("audit", "verify", segue.root / "copy.jsonl", *options, expect=expect)


def test_every_edit_removal_reordering_and_cut_of_an_export_is_found(segue, flow):
    lines = segue.out("audit", "export", "Count").split("\n")
    assert verify(segue, lines, expect=0) == segue.json("audit", "verify", flow)
    assert "echo two" in [json.loads(line).get("text") for line in lines]
    for at, line in enumerate(lines):
        before, after = lines[:at], lines[at + 1:]
        verify(segue, before + after, expect=1)
        verify(segue, before + after[:1] + [line] + after[1:] if after else [line] + before, expect=1)
        verify(segue, before + lines[-1:] if after[1:] else before, expect=1)
        verify(segue, before + [line.replace("{", '{"approved":true,', 1)] + after, expect=1)
    for at in (0, 1, -2, -1):
        for key, value in json.loads(lines[at]).items():
            edited, fields = list(lines), json.loads(lines[at])
            fields[key] = value + 1 if isinstance(value, int) else {"x": 1} if isinstance(value, dict) else "A" + value
            edited[at] = json.dumps(fields, separators=(",", ":"), ensure_ascii=False)
            verify(segue, edited, expect=1)
    for junk in ([], ["[" * 100_000 + "]" * 100_000], ["7"], lines + lines):
        verify(segue, junk, expect=1)


def test_an_export_verifies_elsewhere_only_with_its_key_and_needs_no_server(segue, flow):
    segue.stop_server()
    lines, key = segue.out("audit", "export", flow).split("\n"), segue.out("audit", "key")
    assert (segue.state / "audit.key").stat().st_mode & 0o777 == 0o600
    with Segue() as other:
        assert key in verify(other, lines, expect=1)["fault"]
        assert verify(other, [line + "\r" for line in lines], "--key", key, expect=0)["key"] == key
        verify(other, lines, "--key", "A" * 43 + "=", expect=1)
        other.run("audit", "verify", "f1", "--key", "nonsense", expect=2)
        assert not other.state.exists()
    assert segue.pids() == []


CUT = "DELETE FROM journal WHERE seq = (SELECT max(seq) FROM journal);"


@pytest.mark.parametrize("sql, fault", [
    ("UPDATE texts SET bytes = 'echo six' WHERE CAST(bytes AS TEXT) = 'echo two'", "has a text"),
    ("DELETE FROM texts", "has a text"),
    ("UPDATE journal SET time = 0 WHERE seq = 3", "entry 3"),
    ("DELETE FROM journal WHERE seq = 3", "entry 3"),
    ("DELETE FROM journal; DELETE FROM heads", "attestation"),
    (CUT, "cut short"),
    (CUT + "UPDATE heads SET (seq, hash) = (SELECT seq, hash FROM journal ORDER BY seq DESC)", "signed"),
])
def test_a_changed_store_is_found_and_not_exported(segue, flow, sql, fault):
    segue.stop_server()
    with contextlib.closing(sqlite3.connect(segue.state / "segue.db")) as database:
        database.executescript(sql)
    assert fault in segue.run("audit", "verify", flow, expect=1).stderr
    assert segue.out("audit", "export", flow, expect=1) == ""


def files_with(segue, text):
    return [path.name for path in segue.state.rglob("*") if path.is_file() and text.encode() in path.read_bytes()]


def test_forgetting_leaves_no_text_and_a_flow_that_still_shows_and_verifies(segue, scripted):
    segue.run("role", "set", "keeper", "--prompt", "PRIVATE role")
    flow = segue.start(
        {"id": "ask", "instruction": "{{topic}} PRIVATE [reply: Is it PRIVATE?]", "role": "keeper"},
        {"id": "each", "run": "echo PRIVATE $SEGUE_ITEM", "for_each": ["PRIVATE item"], "verify": "echo PRIVATE"},
        {"id": "fails", "run": "true", "verify": "echo PRIVATE; false", "after": []},
        {"id": "last", "run": "echo PRIVATE", "until": "PRIVATE", "approval": True, "after": ["each"]},
        agent="scripted-hooks", description="PRIVATE", params={"topic": "PRIVATE topic"})
    flow.wait_state("ask", "needs_you", "PRIVATE|question")
    assert "has not ended" in segue.run("forget", flow, expect=2).stderr
    segue.run("stage", "done", flow, "ask", "-m", "PRIVATE note")
    flow.wait_state("last", "needs_you")
    segue.run("reject", flow, "last", "-m", "PRIVATE objection")
    states = [stage["state"] for stage in flow.wait(expect=1)]
    other = segue.start({"run": "true"})
    other.wait()
    before = segue.out("audit", "export", flow).split("\n")
    assert files_with(segue, "PRIVATE")

    segue.run("forget", flow)
    wait_for(lambda: not files_with(segue, "PRIVATE"), lambda: f"texts to leave {files_with(segue, 'PRIVATE')}")
    for _ in ("in this server", "and in the next"):
        for command in (["status"], ["status", "--json"], ["log"], ["report"], ["audit", "export"], ["flow", "show"]):
            assert "PRIVATE" not in segue.out(*command, flow)
        assert "PRIVATE" not in segue.out("stage", "show", flow, "each.1", "--json")
        assert flow.states() == states and "forgotten by" in flow.log()[-1]["text"]
        for command in (["replay", flow, "fails"], ["stage", "redo", flow, "fails"]):
            assert "forgotten" in segue.run(*command, expect=2).stderr
        segue.kill_server()
    after = segue.out("audit", "export", flow).split("\n")
    assert verify(segue, after, expect=0)["forgotten"] and segue.json("audit", "verify", flow)["ok"]
    assert json.loads(before[-1])["hash"] in [json.loads(line)["hash"] for line in after]
    assert segue.json("stage", "show", other, "1")["delivered"] == "true"


def test_hand_offs_and_attachments_are_exported_and_forgotten(segue, scripted):
    (segue.project / "proof.bin").write_bytes(b"PRIVATE\0\xff")
    report = "segue stage report done --handoff backend=PRIVATE --evidence proof.bin"
    flow = segue.start({"instruction": f"[wait: go] [run: {report}]", "role": "architect"},
                       agent="scripted-hooks", team=["backend"])
    scripted.wait_event("waiting")
    segue.run("pause", flow)
    scripted.open_gate("go")
    flow.wait_state("1", "done")
    segue.run("cancel", flow)
    folder = segue.project / segue.out("export", flow)
    assert (folder / "stages/1/evidence/1-proof.bin").read_bytes() == b"PRIVATE\0\xff"
    verify(segue, segue.out("audit", "export", flow).split("\n"), expect=0)

    segue.run("forget", flow)
    wait_for(lambda: not files_with(segue, "PRIVATE"), "the texts to go")
    assert "(forgotten)" in segue.out("stage", "show", flow, "backend-1")


def test_retention_forgets_ended_flows_only(segue, flow):
    waiting = segue.start({"run": "echo kept", "approval": True})
    waiting.wait(expect=3)
    segue.run("config", "set", "retention", "1ms")
    wait_for(lambda: segue.json("audit", "verify", flow)["forgotten"], "the ended flow to be forgotten")
    assert waiting.stage()["output"].strip() == "kept"
    segue.run("approve", waiting, "1")
    wait_for(lambda: segue.json("audit", "verify", waiting)["forgotten"], "the other to follow")


HOSTILE = "</td><img src=x> [a](http://x.invalid) @all #1 `` | \\| ```"


def test_a_report_keeps_texts_as_text_and_shows_the_critical_path(segue, scripted):
    (segue.root / "script").write_text(f"touch {shlex.quote('a|@b`.md')}")
    flow = segue.start(
        {"id": "quick", "run": "true"},
        {"id": "slow", "run": f"printf '%s\\n' {shlex.quote(HOSTILE)} '````' '# Out'; pwd", "after": [],
         "approval": True},
        {"id": "end", "instruction": f"[run: sh {segue.root}/script]", "after": ["quick", "slow"], "approval": True},
        name=HOSTILE, agent="scripted-status")
    flow.wait(expect=3)
    segue.run("approve", flow, "slow")
    flow.wait(expect=3)
    segue.run("reject", flow, "end", "-m", HOSTILE + "\nnext | line")
    flow.wait(expect=1)

    report = segue.out("report", flow)
    assert report.startswith(f"# ```` {HOSTILE} ````\n")
    assert f"`````text\n{HOSTILE}\n````\n# Out\n.\n`````\n" in report
    assert "| `` a\\|@b`.md `` | added | not claimed |" in report
    assert "@all #1 `` \\| \\ \\| ```… ```` |\n" in report
    assert "s0 --> s2\n  s1 ==> s2\n" in report and "| unknown | unknown |" in report
    assert "Critical path: slow → end" in report and "Critical path: slow → end" in segue.out("status", flow)


def contents(folder):
    return {str(path.relative_to(folder)): path.read_text() for path in folder.rglob("*") if path.is_file()}


def test_an_export_is_stable_and_touches_no_other_file(segue):
    flow = segue.start({"id": "where", "run": "pwd; echo ~/x"}, name="../Look around!")
    flow.wait()
    folder = segue.project / segue.out("export", flow)
    first = contents(folder)
    assert folder == segue.project / ".segue/runs/look-around-f1"
    assert first["stages/where/output.txt"] == ".\n~/x\n" and str(segue.root) not in "".join(first.values())
    segue.run("lint", folder / "flow.toml")
    segue.run("export", flow, "again")
    assert contents(segue.project / "again") == first

    assert "README.md is not as an export left it" in segue.run("export", flow, ".", expect=2).stderr
    assert (segue.project / "README.md").read_text() == "A project.\n" and not (segue.project / "stages").exists()
    (segue.project / "linked").mkdir()
    (segue.project / "linked/stages").symlink_to(segue.home)
    assert "is a link" in segue.run("export", flow, "linked", expect=2).stderr

    (folder / "notes.txt").write_text("Mine.")
    (folder / "stages/where/attempt-1.txt").write_text("Edited.")
    segue.run("forget", flow)
    segue.run("export", flow)
    assert set(contents(folder)) == set(first) - {"stages/where/output.txt"} | {"notes.txt"}
