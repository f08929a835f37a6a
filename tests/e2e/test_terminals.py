"""The `term` and `server` commands."""

from support.processes import alive
from support.waiting import wait_for


def test_a_shell_takes_text_and_keys(segue):
    terminal = segue.new_terminal("--size", "90x20")
    terminal.type("stty size; pwdX")
    terminal.keys("BSpace", "Enter")
    terminal.wait_text(f"20 90\n{segue.project}$")
    assert (terminal.info()["columns"], terminal.info()["rows"]) == (90, 20)


def test_keys_have_tmuxs_names(segue):
    terminal = segue.new_terminal("--", "sh", "-c", "stty raw -echo; echo raw; cat -v")
    terminal.wait_text("raw")
    terminal.keys("Down", "C-c", "Escape", "M-x", "Enter")
    terminal.wait_text(r"\^\[\[B\^C\^\[\^\[x\^M")
    assert "Entre" in segue.run("term", "keys", terminal, "Entre", expect=2).stderr


def test_read_gives_the_screen_and_on_request_history_and_colours(segue):
    terminal = segue.new_terminal("--size", "40x10", "--", "sh", "-c", r"seq 100; printf '\033[31mred\033[0m'; cat")
    segue.run("term", "wait", terminal, "red")
    assert terminal.screen().split() == [*map(str, range(92, 101)), "red"]
    assert terminal.screen("--history").split() == [*map(str, range(1, 101)), "red"]
    assert "31m" in terminal.screen("--ansi")


def test_a_program_that_has_exited_leaves_its_screen_and_status(segue):
    terminal = segue.new_terminal("--", "sh", "-c", "echo last words; exit 5")
    segue.run("term", "wait", terminal, "--exit", expect=1)
    assert (terminal.info()["state"], terminal.info()["exit_status"]) == ("exited", 5)
    assert "last words" in terminal.screen()


def test_wait_gives_up_after_its_timeout(segue):
    segue.run("term", "wait", segue.new_terminal("--", "cat"), "never", "--timeout", "50ms", expect=1)


def test_close_ends_the_terminals_processes(segue, gate):
    terminal = segue.new_terminal("--", "sh", "-c", f"trap '' HUP; {gate} & wait")
    pid = gate.wait_reached()
    segue.run("term", "close", terminal)
    wait_for(lambda: not alive(pid), "the process to end")
    assert segue.json("term", "list") == []


def test_closing_a_stages_terminal_fails_the_stage(segue, gate):
    flow = segue.start({"run": str(gate)})
    gate.wait_reached()
    segue.run("term", "close", flow.terminal())
    assert flow.wait(expect=1)[0]["state"] == "failed"


def test_an_agent_outside_any_flow_shows_its_state(segue, scripted, agent):
    terminal = segue.new_terminal("--agent", agent)
    terminal.wait_state("ready")
    terminal.enter("[wait: on] [permission]")
    terminal.wait_state("working")
    scripted.open_gate("on")
    terminal.wait_state("blocked")
    assert [item["terminal"] for item in segue.json("inbox")] == [terminal.id]
    terminal.keys("y")
    terminal.wait_state("ready")


def test_status_and_stop_start_no_server(segue):
    segue.run("server", "status", expect=None)
    segue.run("server", "stop")
    assert not (segue.state / "segue.db").exists()


def test_stop_refuses_while_work_runs_unless_forced(segue, gate):
    segue.start({"run": str(gate)})
    pids = [gate.wait_reached(), *segue.pids()]
    assert "--force" in segue.run("server", "stop", expect=1).stderr
    assert all(map(alive, pids))
    segue.run("server", "stop", "--force")
    wait_for(lambda: not any(map(alive, pids)), "every process to end")


def test_a_finished_flow_can_be_read_after_a_stop(segue):
    flow = segue.start({"run": "echo kept"})
    before = flow.wait()
    segue.run("server", "stop")
    assert flow.wait() == before


def test_output_that_stops_short_of_an_exit_is_all_read(segue):
    terminal = segue.new_terminal("--", "sh", "-c", "seq 200000; exec cat")
    terminal.wait_text("^200000$")
    assert terminal.screen("--history").split()[-9000:] == [str(number) for number in range(191_001, 200_001)]


def test_a_program_that_closes_its_terminal_and_opens_it_again_is_still_read(segue):
    script = "exec <&- >&- 2>&-; touch closed; until test -e open; do sleep 0.01; done; echo back >/dev/tty; sleep 600"
    terminal = segue.new_terminal("--", "sh", "-c", script)
    wait_for((segue.project / "closed").exists, "the program to close its terminal")
    assert terminal.screen() == ""
    (segue.project / "open").touch()
    terminal.wait_text("back")
