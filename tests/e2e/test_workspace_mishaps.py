"""The workspace when things go wrong under it: keys never stray, and nothing typed is lost."""

import contextlib
import os
import signal

from support.waiting import wait_for
from support.workspace import PREFIX


@contextlib.contextmanager
def stalled(segue):
    pid = segue.server_pid()
    os.kill(pid, signal.SIGSTOP)
    try:
        yield
    finally:
        os.kill(pid, signal.SIGCONT)


def test_keys_for_a_terminal_that_has_gone_reach_no_other_and_do_nothing(segue, workspace):
    first = segue.new_terminal("--", "sh", "-c", "read line")
    second = segue.new_terminal("--", "cat")
    w = workspace()
    w.keys("g", "Enter")
    w.sees(r"exited")
    w.enter("xq")
    w.keys(PREFIX, "z")
    w.sees(r"1 of 2")
    w.enter("xq")
    w.keys(PREFIX, "?")
    w.escape(r"╭ Keys")
    segue.run("term", "close", first)
    w.sees(r"This terminal was closed")
    w.enter("xq")
    w.keys(PREFIX, "n")
    w.type("mine")
    second.wait_text(r"\Amine\s*\Z")


def test_the_workspace_leaves_out_the_terminal_that_it_runs_in(segue):
    inside = segue.new_terminal("--", "sh", "-c", "segue; true")
    inside.wait_text(r"No flow here yet")
    inside.keys("g")
    inside.wait_text(r"No terminals are open")


def test_a_new_role_cannot_take_the_name_of_another(segue, workspace):
    segue.run("role", "set", "poet", "--prompt", "Answer in verse")
    w = workspace()
    w.command("Make a role")
    w.enter("poet")
    w.sees(r"There is already a role 'poet'")
    assert "Answer in verse" in segue.out("role", "list", "--json")


def test_text_typed_at_a_stalled_server_arrives_but_no_key_acts(segue, workspace):
    segue.run("flow", "new", "Chores")
    (flow,) = segue.json("status")
    w = workspace()
    w.keys("E")
    w.escape(r"╭ Flow settings")  # It is not waiting for anything now.
    with stalled(segue):
        w.keys("E")
        w.enter(" for later")
        w.keys("q")
        w.sees(r"slow to answer")
    w.sees(r"(?s)Chores for later ▾.*were dropped")
    assert segue.json("status", flow["id"])["name"] == "Chores for later"


def test_a_form_takes_keys_while_the_files_are_listed(segue, workspace):
    w = workspace()
    w.keys("a")
    w.sees(r"╭ Add a stage")
    with stalled(segue):
        w.type("See #12 first")
        w.sees(r"See #12 first")


def test_a_stalled_server_can_be_given_up_at_the_start(segue, tmux):
    segue.new_terminal("--", "cat")
    with stalled(segue):
        outer = tmux("segue")
        outer.wait_text(r"Connecting…")
        outer.keys("C-c")
        assert outer.wait_exit() == 0


def test_pastes_for_a_stalled_server_do_not_block_the_client(segue, workspace):
    terminal = segue.new_terminal("--", "sh", "-c", "stty raw -echo; echo ready; head -c 600000 | wc -c; cat")
    w = workspace()
    w.keys("z")
    w.sees(r"ready")
    with stalled(segue):
        w.tmux.paste("x" * 600_000)
        w.keys(PREFIX, "?")
        w.sees(r"╭ Keys")
    terminal.wait_text(r"600000")


def test_what_a_failing_editor_saved_is_kept(segue, workspace):
    w = workspace(env={**segue.env, "EDITOR": "f() { echo an hour of work > $1; false; }; f"})
    w.keys("a", "C-o")
    w.sees(r"(?s)┃ an hour of work.*The editor failed")


def test_a_routine_waits_for_a_param_that_has_no_default(workspace):
    w = workspace()
    w.keys("u")
    w.enter("fix-with-review")
    w.keys("Enter")
    w.sees(r"Fill in \w+ first")


def test_a_setting_that_the_project_overrides_says_so(segue, workspace):
    segue.run("config", "set", "model", "small")
    w = workspace()
    w.keys(",")
    w.keys(*["Down"] * sorted(segue.json("config", "list")).index("model"), "e", "C-u")
    w.enter("large")
    w.sees(r"Change it for this project too")
    w.keys("y")
    wait_for(lambda: segue.json("config", "list")["model"] == "large", "the project's setting")


def test_broken_settings_leave_the_hints_and_are_shown_in_the_library(segue, workspace):
    (segue.project / ".segue").mkdir(exist_ok=True)
    (segue.project / ".segue" / "settings.toml").write_text("colour = 1\n")
    w = workspace()
    w.sees(r"settings\.toml")
    w.sees(r"a add stage.*\? help")
    w.keys(",")
    w.sees(r"(?s)colour = 1.*\? help")


def test_giving_up_the_first_stage_leaves_no_flow(segue, workspace):
    w = workspace()
    w.keys("a")
    w.enter("On second thoughts")
    w.escape(r"Review stage")
    w.keys("C-c", "y")
    w.sees(r"No flow here yet")
    assert segue.json("status") == []
