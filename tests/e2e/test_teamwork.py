"""Fan-out, replay, review loops, hand-offs and verifiers."""

import pytest

AGENT = "scripted-status"


def by_id(stages):
    return {stage["id"]: stage for stage in stages}


def test_items_reach_commands_as_text_and_the_join_gathers_the_outputs(segue):
    items = ["a b", "$(touch made)", "é'"]
    stages = by_id(segue.start({"id": "each", "for_each": items, "run": 'echo "$SEGUE_ITEM"'},
                               {"id": "next", "run": 'cat "$SEGUE_OUTPUT_EACH"'}).wait())
    assert stages["next"]["output"].splitlines() == items and not (segue.project / "made").exists()
    assert segue.out("term", "read", stages["each.1"]["terminal"]).count("a b") == 1
    assert [each["stage"] for each in segue.json("term", "list")] == ["next"]


def test_items_come_from_a_file_as_windows_saves_it_or_from_an_output(segue):
    (segue.project / "list.txt").write_bytes(b"\xef\xbb\xbfone\r\n\r\ntwo\r\n")
    stages = segue.start({"id": "a", "for_each": {"file": "list.txt"}, "run": 'echo "<$SEGUE_ITEM>"'},
                         {"id": "b", "for_each": {"stage": "a"}, "run": "true"}).wait()
    assert [stage["item"] for stage in stages if stage["item"]] == ["one", "two", "<one>", "<two>"]


def test_a_missing_list_needs_you_and_an_empty_one_is_done(segue):
    flow = segue.start({"for_each": {"file": "list.txt"}, "run": "false"})
    assert "list.txt" in flow.wait(expect=3)[0]["reason"]
    (segue.project / "list.txt").touch()
    segue.run("stage", "redo", flow, "1")
    assert len(flow.wait()) == 1


def test_max_parallel_holds_and_a_waiting_branch_frees_its_slot(segue):
    alone = f"mkdir {segue.root}/busy; sync {segue.root}; rmdir {segue.root}/busy"
    flow = segue.start({"for_each": [1, 2, 3], "max_parallel": 1, "run": alone, "approval": True})
    assert [stage["need"] for stage in flow.wait(expect=3)] == ["approval"] * 3 + ["nothing"]


@pytest.mark.parametrize("stage, fix", [({"for_each": ["a"], "run": "echo {{item}}"}, "$SEGUE_ITEM"),
                                        ({"instruction": "{{item}}"}, "for_each"),
                                        ({"for_each": "a b", "run": "true"}, "{ file =")])
def test_a_misused_fan_out_is_refused_with_the_fix(segue, stage, fix):
    assert fix in segue.run("lint", segue.flow_file(stage), expect=2).stderr


def test_replay_reruns_only_what_failed_and_the_flow_goes_on(segue):
    flow = segue.start({"run": "echo ran >> count"}, {"for_each": ["README.md", "late"], "run": 'ls "$SEGUE_ITEM"'},
                       {"run": "true"})
    flow.wait(expect=1)
    (segue.project / "late").touch()
    segue.run("replay", flow, "--failed")
    assert [stage["attempts"] for stage in flow.wait()] == [1, 1, 2, 0, 1]
    assert (segue.project / "count").read_text() == "ran\n"


def test_replay_keeps_the_inputs_and_marks_later_stages_stale(segue):
    flow = segue.start({"id": "a", "run": "echo old"}, {"id": "b", "run": 'cat "$SEGUE_OUTPUT_A"'})
    flow.wait()
    segue.run("replay", flow, "a", "-i", "echo new")
    assert [(stage["output"].strip(), stage["stale"]) for stage in flow.wait()] == [("new", False), ("old", True)]
    segue.run("replay", flow, "b")
    assert flow.wait()[1]["output"].strip() == "old"
    segue.run("replay", flow, "a")
    flow.wait()
    segue.run("replay", flow, "--stale")
    assert flow.wait()[1]["output"].strip() == "new"


def test_an_approval_is_asked_again_if_the_files_change(segue):
    flow = segue.start({"run": "true", "verify": f"echo ran >> {segue.root}/checks", "approval": True})
    flow.wait(expect=3)
    (segue.project / "README.md").write_text("Changed.\n")
    segue.run("approve", flow, "1", expect=3)
    flow.wait(expect=3)
    segue.run("approve", flow, "1")
    flow.wait()
    assert (segue.root / "checks").read_text() == "ran\nran\n"


def test_a_reviewer_returns_the_work_once(segue, scripted):
    (segue.root / "judge").write_text(f"v=approve; mkdir {segue.root}/once && v=return\n"
                                      "segue stage report done --verdict $v\n")
    stages = segue.start({"id": "work", "instruction": "Build it."},
                         {"instruction": f"[run: sh {segue.root}/judge] [reply: Too long.]", "role": "reviewer",
                          "returns_to": "work"}, agent=AGENT).wait()
    assert [stage["attempts"] for stage in stages] == [2, 2]
    assert "Too long." in scripted.prompts()[2]


def test_work_is_handed_on_along_routes_with_evidence(segue, scripted):
    report = "segue stage report done --handoff backend=API --handoff frontend=PAGE --evidence README.md"
    flow = segue.start({"instruction": f"[run: {report}]", "role": "architect"}, {"run": "true"},
                       agent=AGENT, team=["backend", "frontend"])
    stages = by_id(flow.wait())
    assert stages["2"]["after"] == ["1", "backend-1", "frontend-1"]
    assert segue.json("stage", "show", flow, "1")["attached"] == ["README.md"]
    assert sorted("\nAPI\n" in prompt for prompt in scripted.prompts()[1:]) == [False, True]


def test_evidence_from_outside_the_stages_folder_is_refused(segue, scripted):
    (segue.project / "link").symlink_to(segue.home / ".gitconfig")
    segue.start({"instruction": "[run: segue stage report done --evidence link]"}, agent=AGENT).wait()
    assert scripted.wait_event("ran")["status"] == 2


def test_a_verifiers_proposal_waits_for_approval(segue, scripted):
    report = "segue stage report done --score 60 --recommend continue --propose =GAP"
    flow = segue.start({"instruction": f"[run: {report}]", "verifier": True}, agent=AGENT)
    [stage] = flow.wait(expect=3)
    assert stage["score"] == 60 and len(scripted.prompts()) == 1
    segue.run("approve", flow, "1")
    assert [stage["id"] for stage in flow.wait()] == ["1", "implementer-1"] and "GAP" in scripted.prompts()[1]
