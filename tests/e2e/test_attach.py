"""`segue attach`, between a program that says and hears exact bytes and an outer terminal."""

import base64
import fcntl
import os
import pty
import re
import select
import shlex
import signal
import struct
import subprocess
import termios

import pytest

from support.processes import status
from support.waiting import wait_for

GREETING = "then d, detaches"
MODES = ("alternate_on", "mouse_any_flag", "mouse_sgr_flag", "cursor_flag", "wrap_flag")


class Puppet:
    """A raw terminal whose program prints what the test says, and records what it is sent."""

    def __init__(self, segue, name):
        self.log = segue.root / f"{name}.heard"
        fifo = segue.root / f"{name}.fifo"
        os.mkfifo(fifo)
        self.mouth = open(fifo, "r+b", buffering=0)
        self.terminal = segue.new_terminal(
            "--size", "80x24", "--", "sh", "-c", 'stty raw -echo; cat "$0" & exec cat > "$1"', fifo, self.log)
        wait_for(self.log.exists, "the program to start")

    def say(self, text):
        self.mouth.write(text.encode())

    def expect(self, text):
        """All that the program has been sent so far."""
        wait_for(lambda: len(self.log.read_bytes()) >= len(text.encode()), lambda: f"more than {self.log.read_bytes()}")
        assert self.log.read_bytes() == text.encode()

    def size(self):
        info = self.terminal.info()
        return info["columns"], info["rows"]


class BareTerminal:
    """An outer terminal that answers nothing, and reads only when the test does."""

    def __init__(self, segue, terminal, **env):
        self.master, slave = pty.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
        self.client = subprocess.Popen([segue.program, "attach", terminal.id], stdin=slave, stdout=slave, stderr=slave,
                                       env={**segue.env, **env}, cwd=segue.project, start_new_session=True)
        os.close(slave)
        self.output = b""

    def type(self, text):
        os.write(self.master, text.encode())

    def wait_bytes(self, text):
        def probe():
            while text.encode() not in self.output and select.select([self.master], [], [], 0.05)[0]:
                self.output += os.read(self.master, 1 << 16)
            return text.encode() in self.output
        wait_for(probe, lambda: f"{text!r} after {self.output[-2000:]}")


@pytest.fixture
def puppet(segue):
    made = Puppet(segue, "puppet")
    yield made
    made.mouth.close()


@pytest.fixture
def attach(tmux, puppet):
    def start(size=(80, 24)):
        outer = tmux("segue", "attach", puppet.terminal, size=size)
        outer.wait_text(GREETING)
        wait_for(lambda: puppet.size() == size, "the terminal to take the client's size")
        return outer
    return start


@pytest.fixture
def bare(segue, puppet):
    opened = []

    def start(**env):
        opened.append(BareTerminal(segue, puppet.terminal, **env))
        puppet.say("ready")
        opened[-1].wait_bytes("ready")
        return opened[-1]

    yield start
    for each in opened:
        each.client.kill()
        each.client.wait()
        os.close(each.master)


def numbered_lines(count):
    return "".join(f"line {number}\r\n" for number in range(1, count + 1))


def show(puppet, outer, text):
    """Says `text`, and returns once the client has had it."""
    puppet.say(text + "<shown>")
    outer.wait_text("<shown>")


# Input

@pytest.mark.parametrize("sent", [
    ["\x1b[13;2u", "\n", "\x1bb", "\x1b"],
    ["\x1b[13;2u", "\x1b[106;5u", "\x1b[98;3u", "\x1b[27u"],
    ["\x1b[27;2;13~", "\x1b[27;5;106~", "\x1b[27;3;98~", "\x1b"],
], ids=["from-legacy", "from-kitty", "from-xterm"])
@pytest.mark.parametrize("asked, heard", [
    ("", "\r\n\x1bb\x1b"),
    ("\x1b[>1u", "\x1b[13;2u\x1b[106;5u\x1b[98;3u\x1b[27u"),
    ("\x1b[>4;2m", "\x1b[27;2;13~\x1b[27;5;106~\x1b[27;3;98~\x1b"),
], ids=["to-legacy", "to-kitty", "to-xterm"])
def test_shift_enter_ctrl_j_alt_and_esc_arrive_in_the_encoding_asked_for(puppet, attach, sent, asked, heard):
    outer = attach()
    show(puppet, outer, asked)
    outer.type("".join(sent))
    puppet.expect(heard)


def test_a_paste_and_focus_reach_a_program_that_asks(puppet, attach):
    outer = attach()
    show(puppet, outer, "\x1b[?2004h\x1b[?1004h")
    text = "日本語 " * 30_000
    outer.paste(text)
    puppet.expect(f"\x1b[200~{text}\x1b[201~")
    outer.type("\x1b[O")
    puppet.expect(f"\x1b[200~{text}\x1b[201~\x1b[O")


def test_the_prefix_is_a_setting_and_twice_sends_it(segue, puppet, attach):
    segue.run("config", "set", "prefix", "C-a")
    outer = attach()
    outer.keys("C-a", "C-a", "C-Space", "C-a", "d")
    assert outer.wait_exit() == 0
    outer.wait_text(f"segue attach {puppet.terminal}")
    puppet.expect("\x01\x00")


def test_queries_are_answered_once_and_attaching_types_nothing(puppet, attach):
    puppet.say("\x1b[6n")
    puppet.expect("\x1b[1;1R")
    attach().keys("x")
    puppet.expect("\x1b[1;1Rx")


def test_a_program_learns_the_outer_terminals_background(puppet, bare):
    outer = bare()
    outer.type("\x1b]10;rgb:00/00/00\a\x1b]11;rgb:ff/fe/fd\a\x1b[?62c")
    puppet.say("\x1b[?1003h")
    outer.wait_bytes("\x1b[?1003h")
    outer.type("x")
    puppet.expect("x")
    puppet.say("\x1b]11;?\x1b\\")
    puppet.expect("x\x1b]11;rgb:ffff/fefe/fdfd\x1b\\")


# The wheel, scrollback and copying

WHEEL_UP = "\x1b[<64;5;3M"


@pytest.mark.parametrize("asked, heard", [
    ("\x1b[?1000h\x1b[?1006h", WHEEL_UP),
    ("\x1b[?1049h\x1b[?1007h", "\x1b[A" * 3),
])
def test_the_wheel_goes_to_a_program_that_asks_for_it(puppet, attach, asked, heard):
    outer = attach()
    show(puppet, outer, asked)
    outer.type(WHEEL_UP)
    puppet.expect(heard)


def test_the_wheel_is_no_arrow_key_to_a_full_screen_program_that_did_not_ask(puppet, attach):
    outer = attach()
    show(puppet, outer, "\x1b[?1049h\x1b[?1007l")
    outer.type(WHEEL_UP + "x")
    puppet.expect("x")


def test_otherwise_the_wheel_scrolls_back_until_a_key_is_typed(puppet, attach):
    outer = attach()
    show(puppet, outer, numbered_lines(100))
    outer.type(WHEEL_UP * 2)
    outer.wait_text(r"\Aline 72 +6 of 77 lines back")
    outer.keys("q")
    outer.wait_text(r"\Aline 78$")
    puppet.expect("q")


def test_lines_that_leave_a_region_at_the_top_can_be_found_and_copied(puppet, attach):
    outer = attach()
    outer.run("set", "-g", "set-clipboard", "on")
    show(puppet, outer, "\x1b[1;10r" + numbered_lines(5000))
    outer.type("\0[/line 17\rVjy")
    assert wait_for(lambda: outer.run("list-buffers") and outer.run("show-buffer"), "a copy") == "line 1799\nline 1800"
    outer.keys("x")
    puppet.expect("x")


def test_a_drag_copies(puppet, bare):
    outer = bare()
    outer.type("\x1b[<0;2;1M\x1b[<32;4;1M\x1b[<0;4;1m")
    outer.wait_bytes(f"\x1b]52;c;{base64.b64encode(b'ead').decode()}\a")


# Output

def test_half_a_synchronized_frame_is_never_shown(puppet, bare):
    outer = bare()
    for number in range(20):
        puppet.say("\x1b[?2026h\x1b[H\x1b[2JHALF\x1b[6n")
        puppet.expect("\x1b[1;5R" * (number + 1))
        puppet.say(f"\x1b[H\x1b[2J\x1b[{number + 2}H<{number}>\x1b[?2026l")
        outer.wait_bytes(f"<{number}>")
    assert b"HALF" not in outer.output


def test_a_finished_frame_is_shown_though_the_next_began_in_the_same_write(puppet, bare):
    outer = bare()
    puppet.say("\x1b[?2026h\x1b[2HWHOLE\x1b[?2026l\x1b[?2026h\x1b[2H\x1b[2Khalf")
    outer.wait_bytes("WHOLE")
    assert b"half" not in outer.output


def test_a_frame_that_is_never_closed_is_shown_in_the_end(puppet, attach):
    show(puppet, attach(), "\x1b[?2026h")


@pytest.mark.parametrize("env, sgr", [
    ({"COLORTERM": "truecolor"}, "38;2;255;135;0"),
    ({"COLORTERM": "truecolor", "NO_COLOR": "1"}, "38;2;255;135;0"),
    ({}, "38;5;208"),
    ({"TERM": "xterm"}, "33"),
    ({"TERM": "vt100"}, None),
])
def test_colours_fall_back(puppet, bare, env, sgr):
    outer = bare(**env)
    puppet.say("\x1b[38;2;255;135;0mORANGE")
    outer.wait_bytes("ORANGE")
    assert re.findall(rb"\x1b\[(?:0;)?(3[0-9;]+)m", outer.output) == ([sgr.encode()] if sgr else [])


def test_a_programs_bytes_never_reach_the_outer_terminal_raw(puppet, bare):
    outer = bare()
    puppet.say("\x1b]52;c;?\a\x1bPtmux;raw\x1b\\\x1b_Graw\x1b\\\x1b]1337;raw\a\x1b[21t"
               "\x1b]2;a\u009btitle\a\x1b]777;notify;build;do;ne\a\x1b]52;c;Y29weQ==\a\a")
    for expected in ("title\a", "\x1b]9;build: do,ne\a", "\x1b]52;c;Y29weQ==\a"):
        outer.wait_bytes(expected)
    assert not re.search(rb"raw|52;c;\?|21t|\xc2\x9b", outer.output)
    outer.type("x")
    puppet.expect("x")


def test_a_stalled_client_holds_up_nobody_and_then_skips_to_the_end(segue, puppet, attach, bare):
    stalled = bare()
    outer = attach()
    puppet.say("".join(f"{number:08} {number * 7919:x}".ljust(79, chr(97 + number % 26)) + "\r\n"
                       for number in range(100_000)))
    show(puppet, outer, "")
    stalled.wait_bytes("<shown>")
    assert len(stalled.output) < 1_000_000


def test_a_flood_that_makes_way_for_typing_loses_nothing(segue, puppet, bare):
    outer = bare()
    floods = [segue.new_terminal("--", "sh", "-c", "read go; seq 500000") for _ in range(3)]
    outer.type("x")
    puppet.expect("x")
    for flood in floods:
        flood.keys("Enter")

    def ended():
        outer.type("x")
        return all(flood.info()["state"] == "exited" for flood in floods)
    wait_for(ended, "the floods to end")
    for flood in floods:
        assert flood.screen("--history").split()[-9000:] == [str(number) for number in range(491_001, 500_001)]


def test_animated_panes_go_on_being_read_when_they_pause_and_when_their_client_leaves(segue, tmux):
    script = "while read name; do for n in $(seq 40); do printf '\\r%s %d' $name $n; sleep 0.01; done; done"
    terminals = [segue.new_terminal("--", "sh", "-c", script) for _ in range(4)]
    outer = tmux("segue", size=(200, 50))
    outer.wait_text("while read")
    outer.keys("g")
    for name in ("first", "second"):
        for terminal in terminals:
            terminal.enter(name)
        wait_for(lambda: outer.screen().count(f"{name} 40") == len(terminals), outer.screen)
    for terminal in terminals:
        terminal.enter("third")
    outer.wait_text(r"third \d")
    outer.close()
    for terminal in terminals:
        terminal.enter("last")
        terminal.wait_text("last 40")


def test_an_agent_can_neither_type_into_a_terminal_nor_resize_it(segue, puppet):
    segue.add_profile("plain", 'command = ["sh"]')
    agent = segue.new_terminal("--agent", "plain", "--", "segue", "attach", puppet.terminal)
    puppet.say("visible")
    agent.wait_text("visible")
    agent.keys("x", "C-Space", "d")
    agent.wait_state("exited")
    puppet.terminal.keys("y")
    puppet.expect("y")
    assert puppet.size() == (80, 24)


def test_fifty_silent_terminals_wake_neither_the_server_nor_a_client(segue, puppet, bare):
    for _ in range(49):
        segue.new_terminal("--", "cat")
    outer = bare()
    outer.type("x")
    puppet.expect("x")
    pids = [*segue.pids(), outer.client.pid]

    def slept_through_a_second():
        before = [status(pid)["voluntary_ctxt_switches"] for pid in pids]
        subprocess.run(["sleep", "1"])  # the span that is watched
        return before == [status(pid)["voluntary_ctxt_switches"] for pid in pids]
    wait_for(slept_through_a_second, "a second with no wake-ups")


# Several clients, and the server

def test_the_client_that_last_typed_or_resized_sets_the_size(puppet, attach):
    large, small = attach((100, 30)), attach((60, 10))
    large.keys("x")
    wait_for(lambda: puppet.size() == (100, 30), "the size of the client that typed")
    show(puppet, large, numbered_lines(25))
    small.wait_text(r"\Aline 17$(.|\n)*<shown>")
    small.resize(50, 12)
    wait_for(lambda: puppet.size() == (50, 12), "the size of the client that resized")
    small.keys("C-Space", "d")
    wait_for(lambda: puppet.size() == (100, 30), "the size of the client that is left")


@pytest.mark.parametrize("replace", [lambda segue: segue.kill_server(), lambda segue: segue.run("server", "restart")],
                         ids=["kill", "restart"])
def test_a_client_goes_on_with_the_next_server(segue, puppet, attach, replace):
    outer = attach()
    show(puppet, outer, "before")
    replace(segue)
    puppet.say(" after")
    outer.wait_text("^before<shown> after")
    outer.keys("x")
    puppet.expect("x")


def test_a_stopped_server_stays_stopped(segue, attach):
    outer = attach()
    segue.stop_server()
    outer.wait_exit()
    outer.wait_text("the server has stopped|was closed|exited")
    assert segue.pids() == []


def test_attach_ends_with_its_program_and_the_last_screen_is_kept(segue, tmux):
    terminal = segue.new_terminal("--", "sh", "-c", "echo waiting; read word; echo got $word")
    first = tmux("segue", "attach", terminal)
    first.wait_text("waiting")
    first.keys("it", "Enter")
    assert first.wait_exit() == 0
    second = tmux("segue", "attach", terminal)
    second.wait_text(r"got it(.|\n)*has exited")
    second.keys("q")
    assert second.wait_exit() == 0


def test_what_cannot_be_attached_is_refused(segue, tmux, puppet):
    assert "needs a terminal" in segue.run("attach", puppet.terminal, expect=2).stderr
    outer = tmux("segue", "attach", "nothing")
    assert outer.wait_exit() == 2
    outer.wait_text(r"\A[^\n]*there is no terminal 'nothing'[^\n]*\s*\Z")
    inside = segue.new_terminal("--", "sh", "-c", 'segue attach "$SEGUE_TERMINAL"')
    inside.wait_text("attach to it from another window")


# Leaving

class Shell:
    """A shell in tmux that has attached to the puppet's terminal."""

    def __init__(self, segue, tmux, puppet):
        self.outer = tmux("env", "PS1=prompt>", "dash", "-i")
        self.outer.wait_text("prompt>")
        self.before = self.state()
        pid_file = segue.root / "client.pid"
        script = f"echo $$ > {pid_file}; exec segue attach {puppet.terminal}"
        self.outer.type(f"ulimit -c 0; sh -c {shlex.quote(script)}\r")
        self.outer.wait_text(GREETING)
        show(puppet, self.outer, "\x1b[?25l\x1b[?1003h")
        assert self.state() != self.before
        self.client = int(pid_file.read_text())

    def state(self):
        settings = subprocess.check_output(["stty", "-g", "-F", self.outer.variable("pane_tty")])
        return settings, [self.outer.variable(mode) for mode in MODES]

    def wait_restored(self):
        self.outer.wait_text(r"ulimit(.|\n)*prompt>$")
        assert self.state() == self.before


WAYS_OUT = {
    "detach": lambda shell, terminal: shell.outer.keys("C-Space", "d"),
    "close": lambda shell, terminal: terminal.segue.run("term", "close", terminal),
    "stop": lambda shell, terminal: terminal.segue.stop_server(),
    **{number.name: lambda shell, terminal, number=number: os.kill(shell.client, number)
       for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGSEGV, signal.SIGABRT)},
}


@pytest.mark.parametrize("way", WAYS_OUT)
def test_the_outer_terminal_is_restored(segue, tmux, puppet, way):
    shell = Shell(segue, tmux, puppet)
    WAYS_OUT[way](shell, puppet.terminal)
    shell.wait_restored()


def test_suspending_gives_the_terminal_back_until_fg(segue, tmux, puppet):
    shell = Shell(segue, tmux, puppet)
    for suspend in (lambda: os.kill(shell.client, signal.SIGTSTP), lambda: shell.outer.keys("C-Space", "C-z")):
        suspend()
        shell.wait_restored()
        shell.outer.type("fg\r")
        shell.outer.wait_text("<shown>")
    shell.outer.keys("x")
    puppet.expect("x")


def test_a_signal_ends_a_client_whose_terminal_has_stopped_reading(puppet, bare):
    outer = bare()
    subprocess.run(["sh", "-c", f"timeout 0.3 yes > /proc/{outer.client.pid}/fd/1"])
    puppet.say("more")
    outer.client.terminate()
    assert outer.client.wait(60) == -signal.SIGTERM
