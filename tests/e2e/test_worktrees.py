"""Stages and flows in worktrees of their own: making them, merging them back, `review` and `finish`."""

from pathlib import Path

import pytest

from support.waiting import wait_for

AGENT = "scripted-status"


def worktrees(segue, repository=None):
    lines = segue.git("worktree", "list", "--porcelain", cwd=repository).splitlines()
    return [Path(line.removeprefix("worktree ")) for line in lines if line.startswith("worktree ")][1:]


def files(segue):
    return {file.name: file.read_text() for file in segue.project.iterdir() if file.is_file()}


def test_branches_start_from_the_tree_as_it_is_and_merge_into_its_files(segue, scripted):
    (segue.project / "README.md").write_text("Edited.\n")
    (segue.project / ".env").write_text("KEY=1\n")
    history = segue.git("log", "--all") + segue.git("ls-files", "--stage")
    flow = segue.start(
        {"id": "write", "for_each": ["a", "b", "c"],
         "instruction": "[run: cat README.md .env set-up.log > {{item}}; echo KEY=2 > .env; rm set-up.log]"},
        {"run": "cat a b c"}, agent=AGENT, copy=[".env"], setup="echo ready > set-up.log")
    flow.wait()
    seen = "Edited.\nKEY=1\nready\n"
    assert files(segue) == {"README.md": "Edited.\n", ".env": "KEY=1\n", "a": seen, "b": seen, "c": seen}
    assert segue.git("log", "--all") + segue.git("ls-files", "--stage") == history
    assert segue.git("status", "--porcelain") == " M README.md\n?? .env\n?? a\n?? b\n?? c\n"
    assert worktrees(segue) == []


def start_conflict(segue, scripted, **keys):
    """Returns the flow once its stage and the person have each written the same line."""
    flow = segue.start({"instruction": "[run: echo stage > README.md] [wait: go]", "worktree": True, **keys},
                       agent=AGENT)
    scripted.wait_event("waiting")
    (segue.project / "README.md").write_text("person\n")
    scripted.open_gate("go")
    return flow


def test_a_conflict_waits_for_a_person_until_its_marks_are_gone(segue, scripted):
    flow = start_conflict(segue, scripted)
    reason = flow.wait_state("1", "needs_you", "conflict in README.md")["reason"]
    (worktree,) = worktrees(segue)
    assert str(worktree) in reason and "<<<<<<<" in (worktree / "README.md").read_text()
    segue.run("approve", flow, "1", expect=None)
    flow.wait(expect=3)
    assert files(segue) == {"README.md": "person\n"}

    (worktree / "README.md").write_text("both\n")
    segue.run("approve", flow, "1")
    flow.wait()
    assert files(segue) == {"README.md": "both\n"} and worktrees(segue) == []
    assert "-person\n+both\n" in segue.run("diff", flow, "1").stdout


def test_a_conflict_can_go_to_the_agent(segue, scripted):
    flow = start_conflict(segue, scripted, on_conflict="agent", retries=1)
    flow.wait_state("1", "needs_you", "conflict")
    assert all("README.md" in prompt and "conflict" in prompt for prompt in scripted.prompts()[1:])
    assert len(scripted.prompts()) > 1 and files(segue) == {"README.md": "person\n"}


def test_a_conflict_that_the_agent_mends_merges_by_itself(segue, scripted):
    name = "[run: sh mend]"  # the agent is told this file's name, and takes it as its script
    (segue.project / "mend").write_text(f"echo both > '{name}'\n")
    (segue.project / "write").write_text(f"echo stage > '{name}'\n")
    flow = segue.start({"instruction": "[run: sh write] [wait: go]", "worktree": True, "on_conflict": "agent"},
                       agent=AGENT)
    scripted.wait_event("waiting")
    (segue.project / name).write_text("person\n")
    scripted.open_gate("go")
    flow.wait()
    assert len(scripted.prompts()) == 2 and files(segue)[name] == "both\n" and worktrees(segue) == []


def test_a_flows_worktree_is_reviewed_and_then_finished(segue):
    library = segue.new_project("library")
    flow = segue.start({"run": "echo new > new; echo more >> ../library/README.md"}, worktree=True,
                       repositories=["../library"])
    flow.wait()
    assert files(segue) == {"README.md": "A project.\n"}
    review = segue.out("review", flow)
    assert "Not merged yet" in review and "+++ b/new" in review and "+++ b/../library/README.md" in review

    assert segue.out("finish", flow) == f"Merged the changes to 2 files into {segue.project}.\nRemoved 1 worktree."
    assert files(segue)["new"] == "new\n" and (library / "README.md").read_text() == "A project.\nmore\n"
    assert worktrees(segue) == worktrees(segue, library) == []
    assert segue.git("rev-list", "--count", "HEAD") == "1\n"
    assert [each for each in segue.json("term", "list") if each["state"] != "exited"] == []
    log = flow.log()
    assert segue.out("finish", flow) == "There was nothing to merge or remove."
    assert flow.log() == log


@pytest.mark.parametrize("worktree", [True, False])
def test_a_commit_holds_only_the_flows_changes(segue, scripted, worktree):
    (segue.project / "before").write_text("mine\n")
    flow = segue.start({"instruction": "[run: echo flow > new]"}, agent=AGENT, worktree=worktree)
    flow.wait()
    (segue.project / "after").write_text("mine\n")
    segue.git("add", "after")
    assert "Left other changes uncommitted, in 2 files." in segue.out("finish", flow, "--commit", "Add it")
    assert "is left to commit" in segue.out("finish", flow, "--commit", "Add it again")
    assert segue.git("show", "--format=%an: %s", "--name-only") == "Tester: Add it\n\nnew\n"
    assert segue.git("status", "--porcelain") == "A  after\n?? before\n"


def test_a_conflict_at_the_finish_leaves_the_users_files_alone(segue):
    flow = segue.start({"run": "echo flow > README.md; touch new"}, worktree=True)
    flow.wait()
    (segue.project / "README.md").write_text("person\n")
    for _ in range(2):
        assert "conflict with yours in README.md" in segue.run("finish", flow, expect=3).stderr
        assert files(segue) == {"README.md": "person\n"}
    (worktrees(segue)[0] / "README.md").write_text("both\n")
    segue.run("finish", flow)
    assert files(segue) == {"README.md": "both\n", "new": ""}


def test_finish_keeps_unmerged_work_and_the_users_worktrees_and_a_replay_goes_on(segue):
    own = segue.root / "own"
    segue.git("worktree", "add", "-q", "--detach", str(own))
    gate = segue.root / "gate"
    flow = segue.start({"id": "idle", "run": f"test -e {gate}", "worktree": True},
                       {"id": "busy", "run": f"echo 1 >> work; test -e {gate}", "worktree": True, "after": []})
    flow.wait(expect=1)
    assert "worktree of stage busy" in segue.out("review", flow)
    said = segue.out("finish", flow)
    assert "Removed 1 worktree." in said and "Kept the worktree of stage busy, which holds unmerged changes" in said
    assert len(worktrees(segue)) == 2 and "work" not in files(segue)

    gate.touch()
    segue.run("replay", flow, "--failed")
    flow.wait()
    assert files(segue)["work"] == "1\n1\n" and worktrees(segue) == [own]


def test_a_flow_that_runs_cannot_be_finished(segue):
    flow = segue.start({"run": "touch new", "approval": True}, worktree=True)
    flow.wait(expect=3)
    assert "has not ended" in segue.run("finish", flow, expect=2).stderr
    assert (worktrees(segue)[0] / "new").exists()


def test_killing_the_server_loses_and_doubles_nothing(segue):
    items = [f"item-{number}" for number in range(6)]
    flow = segue.start({"for_each": items, "run": "echo once >> $SEGUE_ITEM", "worktree": True, "max_parallel": 2})
    for merged in range(1, len(items)):
        wait_for(lambda: len(files(segue)) > merged, "a merge")
        segue.kill_server()
    flow.wait()
    assert files(segue) == {"README.md": "A project.\n", **dict.fromkeys(items, "once\n")} and worktrees(segue) == []


@pytest.mark.parametrize("stage, keys, complaint", [
    ({}, {"worktree": True}, "'worktree' needs git"),
    ({"worktree": True}, {}, "'worktree' needs git"),
    ({}, {"repositories": ["../project"]}, "'repositories' needs git")])
def test_what_needs_git_is_refused_outside_it(segue, stage, keys, complaint):
    file = segue.flow_file({"run": "touch ran", **stage}, **keys)
    assert complaint in segue.run("run", file, cwd=segue.home, expect=2).stderr
    assert not (segue.home / "ran").exists() and segue.json("status", "--all") == []


def test_another_repository_must_be_one(segue):
    file = segue.flow_file({"run": "true"}, repositories=["../home"])
    assert "../home, which is not a git repository" in segue.run("run", file, expect=2).stderr


def test_outside_git_a_fan_out_shares_the_folder(segue, scripted):
    file = segue.flow_file({"for_each": ["a", "b"], "instruction": "[run: touch {{item}}]"}, agent=AGENT)
    flow = segue.start_file(file, cwd=segue.home)
    flow.wait()
    assert (segue.home / "a").exists() and (segue.home / "b").exists()
    assert "does not run in a git repository" in segue.run("diff", flow, expect=2).stderr
    assert segue.out("finish", flow) == "There was nothing to merge or remove."


def test_rejected_work_is_merged_only_by_force(segue):
    flow = segue.start({"run": "touch made", "approval": True}, worktree=True)
    flow.wait(expect=3)
    segue.run("reject", flow, "1")
    assert "--force" in segue.run("finish", flow, expect=2).stderr and not (segue.project / "made").exists()
    segue.run("finish", flow, "--force")
    assert (segue.project / "made").exists()


def test_a_file_that_a_stage_stops_ignoring_is_neither_committed_nor_rewound(segue, scripted):
    (segue.project / ".gitignore").write_text(".env\n")
    segue.git("add", ".")
    segue.git("commit", "-qm", "Ignore")
    (segue.project / ".env").write_text("KEY=1\n")
    flow = segue.start({"instruction": "[run: echo other > .gitignore]"}, agent=AGENT)
    flow.wait()
    segue.run("finish", flow, "--commit", "Rules")
    assert segue.git("ls-files").split() == [".gitignore", "README.md"]
    segue.run("replay", flow, "1", "--rewind", "-i", "Nothing.")
    flow.wait()
    assert files(segue) == {".gitignore": ".env\n", ".env": "KEY=1\n", "README.md": "A project.\n"}
    assert ".gitignore" in segue.out("report", flow)


def test_an_edit_made_after_the_flow_is_not_committed(segue, scripted):
    flow = segue.start({"instruction": "[run: echo agent >> README.md]"}, agent=AGENT)
    flow.wait()
    readme = segue.project / "README.md"
    wait_for(lambda: readme.write_text("Mine.\n") and readme.stat().st_mtime * 1000 > flow.status()["updated"] + 1,
             "the clock to move")
    assert "README.md has changed" in segue.run("finish", flow, "--commit", "All", expect=2).stderr


@pytest.mark.parametrize("work", ["git init -q app; echo work > app/file", "echo work > module/file"])
def test_work_that_no_snapshot_holds_stops_the_merge(segue, work):
    (segue.project / "module").mkdir()
    segue.git("update-index", "--add", "--cacheinfo", f"160000,{segue.git('rev-parse', 'HEAD').strip()},module")
    segue.git("commit", "-qm", "Add a submodule")
    [stage] = segue.start({"run": work, "worktree": True}).wait(expect=3)
    assert "cannot be merged" in stage["reason"] and list(Path(stage["worktree"]).glob("*/file"))


def test_an_ignored_file_that_the_agent_names_comes_back(segue, scripted):
    (segue.project / ".gitignore").write_text("out/\n")
    work = "[run: mkdir out; echo found > out/notes; segue stage report done --file out/notes]"
    segue.start({"instruction": work, "worktree": True}, agent=AGENT).wait()
    assert (segue.project / "out" / "notes").read_text() == "found\n"
