"""What a stage really changed, beside what it claimed; rewinding it; and what a role remembers."""

import re
import stat
from pathlib import Path

AGENT = "scripted-status"


def findings(diff):
    return [tuple(re.split(r"  +", line.strip())) for line in diff.split("\n\n")[1].splitlines()]


def test_claims_are_held_against_the_snapshots(segue, scripted):
    (segue.project / "mine").write_text("Not the stage's.\n")
    segue.git("add", "mine")
    index = (segue.project / ".git" / "index").read_bytes()
    claims = "--file ./told --file $PWD/README.md --file mine --file nowhere"
    flow = segue.start({"instruction": f"[run: touch told untold; rm README.md; segue stage report done {claims}]"},
                       {"instruction": "Change nothing."}, agent=AGENT)
    flow.wait()
    diff = segue.run("diff", flow, "1").stdout
    assert diff.startswith("Stage 1 changed 3 files.\n\n") and "-A project.\n" in diff and "Not the" not in diff
    assert findings(diff) == [("verified", "deleted", "README.md"), ("verified", "added", "told"),
                              ("unclaimed", "added", "untold"), ("unverified", "no change seen", "mine"),
                              ("missing", "no such file", "nowhere")]
    assert segue.json("diff", flow, "1") == diff
    assert segue.out("diff", flow, "2") == "Stage 2 changed no files."
    assert (segue.project / ".git" / "index").read_bytes() == index


def test_a_stages_diff_outlives_later_edits_and_garbage_collection(segue, scripted):
    flow = segue.start({"instruction": "[run: echo first > new]"}, {"run": "echo second > new"}, agent=AGENT)
    flow.wait()
    segue.git("gc", "-q", "--prune=now")
    assert segue.out("diff", flow, "1").endswith("+first") and segue.out("diff", flow).endswith("+second")
    assert "has no snapshots" in segue.run("diff", flow, "2", expect=2).stderr


def test_stages_that_share_a_folder_share_the_attribution(segue, scripted):
    flow = segue.start({"id": "a", "instruction": "[run: touch a] [wait: go]"},
                       {"id": "b", "instruction": "[run: touch b] [wait: go]", "after": []}, agent=AGENT)
    scripted.wait_event("waiting", 2)
    assert "still at work" in segue.out("diff", flow, "a")
    scripted.open_gate("go")
    flow.wait()
    assert "The attribution is shared with b," in segue.out("diff", flow, "a")
    assert "The attribution is shared with a," in segue.out("diff", flow, "b")


def test_a_fan_outs_diff_gives_each_branch_its_own(segue, scripted):
    flow = segue.start({"for_each": ["a", "b"], "instruction": "[run: touch {{item}}]"}, agent=AGENT)
    flow.wait()
    diff = segue.out("diff", flow, "1")
    assert re.findall(r"Stage (\S+) changed 1 file.\n\n  unclaimed +added +(\w+)", diff) == [("1.1", "a"), ("1.2", "b")]
    assert "shared" not in diff


def test_an_approval_holds_only_for_the_files_that_it_saw(segue, scripted):
    checks = segue.root / "checks"
    flow = segue.start({"instruction": "[run: touch new]", "verify": f"echo ran >> {checks}", "approval": True},
                       agent=AGENT)
    flow.wait(expect=3)
    (segue.project / "new").write_text("Changed since.\n")
    assert "files have changed" in segue.run("approve", flow, "1", expect=3).stderr
    flow.wait(expect=3)
    segue.run("approve", flow, "1")
    flow.wait()
    assert checks.read_text() == "ran\nran\n"


def test_a_rewind_undoes_the_stage_and_keeps_what_it_replaces(segue, scripted):
    flow = segue.start({"instruction": "[run: echo wrong > README.md; touch stray]"}, agent=AGENT)
    flow.wait()
    (segue.project / "stray").write_text("Edited by hand.\n")
    (segue.project / "mine").touch()
    segue.run("replay", flow, "1", "--rewind", "--instruction", "[run: echo right >> README.md]")
    flow.wait()
    assert segue.git("status", "--porcelain") == " M README.md\n?? mine\n"
    assert (segue.project / "README.md").read_text() == "A project.\nright\n"
    kept = re.search(r"refs/segue/[\w/-]+", segue.out("log", flow))[0]
    assert segue.git("show", f"{kept}:stray") == "Edited by hand.\n"
    assert re.findall(r"Round (\d) of stage 1 changed (\d)", segue.out("diff", flow, "1")) == [("1", "2"), ("2", "1")]


def test_rewinding_one_branch_spares_anothers_lines_in_the_same_file(segue, scripted):
    lines = segue.project / "lines"
    lines.write_text("".join(f"{number}\n" for number in range(1, 10)))
    flow = segue.start({"for_each": ["1", "9"], "instruction": "[run: sed -i s/{{item}}/changed/ lines] [wait: go]"},
                       agent=AGENT)
    scripted.wait_event("waiting", 2)
    scripted.open_gate("go")
    flow.wait()
    segue.run("replay", flow, "1.1", "--rewind", "--instruction", "Do nothing.")
    flow.wait()
    assert lines.read_text().split() == [*"12345678", "changed"]


def test_each_role_has_a_private_memory_that_lasts(segue, scripted):
    def remember(role, **options):
        stage = {"instruction": "[run: echo $SEGUE_MEMORY; cd $SEGUE_MEMORY && ls && touch note]", "role": role}
        segue.start_file(segue.flow_file(stage, agent=AGENT), **options).wait()
        return scripted.events("ran")[-1]["output"].split()

    (folder,) = remember("implementer")
    assert remember("implementer") == [folder, "note"]
    assert "note" not in remember("checker") + remember("implementer", cwd=segue.new_project("other"))
    assert Path(folder).is_relative_to(segue.state) and stat.S_IMODE(Path(folder).stat().st_mode) == 0o700
    assert folder in str(scripted.events("start")[0])

    segue.start_file(segue.flow_file({"run": 'test -z "$SEGUE_MEMORY"'}), env={"SEGUE_MEMORY": folder}).wait()
