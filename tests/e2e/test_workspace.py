"""The workspace, by keys alone."""

from support.instance import Flow
from support.waiting import wait_for
from support.workspace import AGENT, PREFIX


def only_flow(segue):
    (summary,) = segue.json("status")
    return Flow(segue, summary["id"])


def test_builds_two_stages_in_one_terminal_and_runs_them(segue, scripted, workspace):
    w = workspace()
    w.sees(r"a  Add a stage")
    w.add_stage("Find the bug [reply: It is in the cart.]")
    w.add_stage("Now fix it")
    w.sees(r"continues automatically")
    w.sees(r"same terminal as 1")
    assert segue.json("term", "list") == [] and scripted.events() == []

    w.keys("r")
    w.sees(r"2 of 2 done")
    w.sees(r"reported, not checked")
    first, second = only_flow(segue).wait()
    assert first["terminal"] == second["terminal"]
    assert scripted.prompts() == ["Find the bug [reply: It is in the cart.]", "Now fix it"]
    w.keys("Enter")
    w.sees(r"● It is in the cart")


def test_a_second_agent_reads_the_file_that_the_first_wrote(segue, scripted, workspace):
    (segue.project / "notes.md").write_text("empty\n")
    w = workspace()
    w.add_stage("Take notes [run: echo 'three findings' > notes.md]")
    w.keys("a")
    w.type("Read them [run: cp #not")
    w.sees(r"› +notes\.md")
    w.keys("Enter")
    w.type(" seen.md]")
    w.keys("Tab")
    w.enter("scripted-status")
    w.keys("Enter")
    w.sees(r"Terminal +own terminal")
    w.keys("Enter", "r")
    w.sees(r"2 of 2 done")
    assert (segue.project / "seen.md").read_text() == "three findings\n"
    assert [stage["agent"] for stage in only_flow(segue).wait()] == [AGENT, "scripted-status"]


def test_returns_a_stage_with_a_note_and_then_approves_it(segue, scripted, workspace):
    w = workspace(size=(80, 30))
    w.add_stage("Edit [run: echo changed >> README.md] [reply: I edited it.]", check="echo all green", approval="yes")
    w.add_stage("touch shipped", agent="shell")
    w.sees(r"↓ waits for your approval")
    w.keys("r")
    w.sees(r"1 needs you")
    w.keys("v")
    w.sees(r"(?s)I edited it\..*all green.*\+changed")

    w.keys("b")
    w.enter("Add a title too")
    w.sees(r"(?s)needs you.*attempt 2")
    assert "Add a title too" in scripted.prompts()[1]
    assert not (segue.project / "shipped").exists()

    w.keys("y", "Enter")
    w.sees(r"2 of 2 done")
    assert only_flow(segue).stage("1")["evidence"] == "approved"
    assert (segue.project / "shipped").exists()


def test_saves_a_flow_as_a_routine_and_runs_it_with_another_param(segue, scripted, workspace):
    w = workspace()
    w.add_stage("Tidy cart.js")
    w.keys("r")
    w.sees(r"1 of 1 done")
    w.keys("W")
    w.type("tidy")
    w.keys("Tab", "Tab")
    w.enter("file=cart.js")
    w.keys("u")
    w.enter("tidy")
    w.sees(r"file +┃ cart\.js")
    w.keys("C-u")
    w.enter("coupon.js")
    scripted.wait_event("prompt", 2)
    assert scripted.prompts() == ["Tidy cart.js", "Tidy coupon.js"]
    assert (segue.project / ".segue" / "routines" / "tidy.toml").exists()
    w.sees(r"1 of 1 done")


def test_detaches_in_mid_flow_and_comes_back(segue, scripted, workspace):
    w = workspace()
    w.add_stage("First [wait: go]")
    w.add_stage("Second", approval="yes")
    w.keys("r")
    scripted.wait_event("waiting")
    w.keys("q")
    assert w.tmux.wait_exit() == 0
    assert w.tmux.variable("alternate_on") == "0"

    scripted.open_gate("go")
    only_flow(segue).wait(expect=3)
    w = workspace()
    w.sees(r"1 of 2 done")
    w.keys("y", "Enter")
    w.sees(r"2 of 2 done")
    assert len(scripted.prompts()) == 2


def test_edits_moves_and_removes_planned_stages(segue, workspace):
    w = workspace()
    w.keys("n")
    w.enter("Chores")
    for name in "abc":
        w.add_stage(f"echo {name}", agent="shell", name=name)
    w.keys("K", "e")
    w.enter(" again")
    w.keys("Enter", "Home", "x", "y", "s")
    w.enter("On its own")
    w.keys("Enter")
    w.sees(r"┃ On its own")
    w.wait_gone(r"Enter review|Review stage")
    stages = only_flow(segue).status()["stages"]
    assert [(stage["summary"], stage["after"]) for stage in stages] == [
        ("echo c again", []), ("echo b", ["c"]), ("On its own", [])]


def test_a_refused_stage_keeps_what_was_typed(segue, workspace):
    w = workspace()
    w.keys("a")
    w.enter("Use {{stages.nowhere.output}}")
    w.sees(r"(?s)Instruction +┃ Use \{\{stages.nowhere.*no.* stage")
    w.keys("C-u")
    w.enter("Use nothing")
    w.keys("Enter")
    w.sees(r"0 of 1 done")
    assert only_flow(segue).stage()["summary"] == "Use nothing"


def test_the_editor_writes_an_instruction(segue, workspace):
    w = workspace(env={**segue.env, "EDITOR": "sed -i 's/draft/one\\ntwo/'"})
    w.keys("a")
    w.type("draft")
    w.keys("C-o")
    w.sees(r"┃ two")
    w.keys("Enter", "Enter")
    w.sees(r"0 of 1 done")
    assert segue.json("stage", "show", only_flow(segue), "1")["keys"]["instruction"] == "one\ntwo"


def test_a_running_flow_gains_a_stage_and_a_finished_one_continues(segue, scripted, workspace):
    flow = segue.start({"instruction": "One [wait: go]"})
    w = workspace("open", flow)
    w.sees(r"in progress \d+s")
    w.keys("p")
    w.add_stage("Two")
    scripted.open_gate("go")
    w.sees(r"the flow is paused")
    w.keys("r")
    w.sees(r"2 of 2 done")
    w.keys("c")
    w.enter("Three")
    w.sees(r"3 of 3 done")
    assert len({stage["terminal"] for stage in flow.wait()}) == 1
    assert scripted.prompts()[1:] == ["Two", "Three"]


def test_a_failed_stage_can_be_explained_redone_and_skipped(segue, workspace):
    flow = segue.start({"run": "echo try >> tries; false"}, {"run": "true"})
    w = workspace("open", flow)
    w.sees(r"R redo  M mark done  S skip")
    w.keys("w")
    w.escape(r"╭ Why ─")
    w.keys("R", "Enter")
    w.sees(r"(?s)✗ failed \d.*attempt 2")
    w.keys("S", "Enter")
    w.sees(r"2 of 2 done")
    assert (segue.project / "tries").read_text() == "try\ntry\n"


def test_one_key_goes_to_a_dialog_in_another_project(segue, scripted, workspace):
    w = workspace()
    w.tmux.run("set", "-g", "monitor-bell", "on")
    other = segue.new_project("other")
    flow = segue.start_file(segue.flow_file({"instruction": "Go [permission]"}), cwd=other)
    w.sees(r"1 needs you")
    wait_for(lambda: w.tmux.variable("window_bell_flag") == "1", "the bell")
    w.keys("i")
    w.sees(r"(?s)Answer .*other.*Allow this command\?")
    w.keys("f", "!")
    w.sees(r"^ other ▾")
    w.keys("y")
    flow.wait_state("1", "done")
    w.sees(r"0 need you")


def test_a_shell_takes_every_key_but_the_prefix(segue, workspace):
    segue.run("config", "set", "prefix", "C-a")
    w = workspace()
    w.keys("t", "Enter")
    w.enter("seq 100; cat -v")
    w.sees(r"^┃100 ")
    w.keys("q", "C-a", "C-a", "Enter")
    w.sees(r"(?s)q\^A.*q\^A")
    w.keys("C-a", "/")
    w.enter("17")
    w.sees(r"┃17 ")
    w.keys("q", "C-a", "x", "y")
    w.sees(r"No terminals are open")
    assert segue.json("term", "list") == []


def test_the_grid_pages_and_keeps_agents_usable(segue, workspace):
    terminals = [segue.new_terminal("--agent", AGENT) for _ in range(3)]
    w = workspace()
    w.keys("g")
    w.sees(r"page 1 of 2")
    wait_for(lambda: terminals[0].info()["columns"] == 78, "the terminal to take its tile's width")
    assert terminals[0].info()["rows"] == 20
    w.keys(PREFIX, "NPage")
    w.sees(r"page 2 of 2")
    terminals[2].wait_state("ready")
    w.type("hello")
    terminals[2].wait_text(r"> hello")


def test_projects_are_added_renamed_switched_and_removed(segue, workspace):
    other = segue.new_project("other")
    w = workspace()
    w.keys("Tab", "a")
    w.enter("other")
    w.sees(r"(?s)^ other ▾.*1 project.*2 other")
    w.keys("Tab", "e", "C-u")
    w.enter("Shop")
    w.keys("1")
    w.sees(r"^ project ▾")
    w.keys("P")
    w.enter("shp")
    w.sees(r"^ Shop ▾")
    w.keys("Tab", "x", "y")
    w.sees(r"^ project ▾")
    assert [each["name"] for each in segue.json("project", "list")] == ["project"]
    assert (other / "README.md").exists()


def test_a_role_and_a_rule_reach_the_agent(segue, scripted, workspace):
    w = workspace()
    w.command("Add a rule")
    w.enter("Never edit")
    w.command("Go to rules")
    w.keys("e")
    w.enter(" vendor/")
    w.sees(r"(?s)1 rule .*1\. Never edit vendor/")
    w.keys("f")
    w.command("Make a role")
    w.type("poet")
    w.keys("Tab", "Tab")
    w.enter("Answer in verse")
    w.keys("A")
    w.enter("poet")
    w.enter("Describe the cart")
    w.keys("Enter", "r")
    w.sees(r"1 of 1 done")
    told = str(scripted.wait_event("start"))
    assert "Answer in verse" in told and "Never edit vendor/" in told


def test_the_check_is_suggested_and_asked_for_once(segue, workspace):
    (segue.project / "Makefile").write_text("test:\n\ttrue\n")
    w = workspace()
    w.keys("u")
    w.enter("fix-with-review")
    w.enter("the coupon")
    w.sees(r"(?s)How is this project checked.*make test")
    w.keys("Enter")
    w.sees(r"Fix with review ▾")
    assert segue.json("config", "list")["check"] == "make test"


def test_a_projects_commands_are_shown_before_they_run(segue, workspace):
    routines = segue.project / ".segue" / "routines"
    routines.mkdir(parents=True)
    (routines / "mark.toml").write_text('[[stage]]\nrun = "touch marked"\n')
    w = workspace()
    w.keys("u")
    w.enter("mark")
    w.sees(r"(?s)Allow this project's commands.*touch marked")
    assert segue.json("status") == []
    w.keys("y")
    w.sees(r"1 of 1 done")
    assert (segue.project / "marked").exists()


def test_a_flow_runs_a_command_when_it_closes_and_is_archived(segue, workspace):
    w = workspace()
    w.add_stage("true", agent="shell")
    w.keys("E", "Tab", "Tab", "Tab")
    w.enter("touch closed")
    w.keys("r")
    wait_for((segue.project / "closed").exists, "the closing command")
    w.sees(r"✓ done  1 of 1")
    w.keys("Z", "y")
    w.sees(r"No flow here yet")
    w.keys("o")
    w.sees(r"archived")


def test_it_goes_on_when_the_server_is_killed(segue, scripted, workspace):
    flow = segue.start({"instruction": "One [wait: go]"})
    w = workspace("open", flow)
    scripted.wait_event("waiting")
    segue.kill_server()
    scripted.open_gate("go")
    w.sees(r"1 of 1 done")


def test_a_locale_without_utf8_gets_ascii(segue, workspace):
    flow = segue.start({"run": "true"}, {"run": "true", "approval": True})
    w = workspace("open", flow, env={**segue.env, "LANG": "C"})
    w.sees(r"(?s)\+ done.*! needs you")
    assert w.screen().isascii()


def test_an_unknown_flow_is_an_error(tmux):
    outer = tmux("segue", "open", "nothing")
    assert outer.wait_exit() == 2
    outer.wait_text(r"nothing")


def test_a_card_names_the_stage_that_it_waits_for_in_another_project(segue, workspace):
    release = segue.flow_file({"id": "ship", "run": "true", "approval": True}, name="release")
    source = segue.start_file(release, cwd=segue.new_project("api"))
    source.wait(expect=3)
    w = workspace()
    w.keys("a")
    w.type("Use the new call")
    w.keys(*["Tab"] * 12)
    w.enter("api:release:ship")
    w.keys("Enter", "r")
    w.sees(r"waits for stage ship of release in api")
    w.keys("!", "y", "Enter", "f")
    w.sees(r"1 of 1 done")


def test_run_on_a_terminal_opens_the_flow(segue, workspace):
    w = workspace("run", segue.flow_file({"run": "true"}, name="From a file"))
    w.sees(r"From a file ▾ .*1 of 1 done")


def test_a_fan_out_is_shown_replayed_and_given_a_budget(segue, workspace):
    flow = segue.start({"id": "lint", "run": "echo $SEGUE_ITEM >> ran", "for_each": ["cart", "shop"]},
                       {"id": "sum", "run": "true"})
    w = workspace("open", flow, size=(100, 40))
    w.sees(r"(?s)4 of 4 done.*for cart.*for shop.*a terminal for each item")
    w.keys("Home", "Y", "Enter")
    w.sees(r"(?s)attempt 2.*stale")
    wait_for(lambda: sorted((segue.project / "ran").read_text().split()) == ["cart", "cart", "shop"], "the replay")
    w.keys("$")
    w.enter("5000")
    w.sees(r"\$ budget .*0% of 5,?000 tokens")
