"""Real programs look the same through Segue as in tmux alone: text, styles and cursor."""

import shutil

import pytest

from support.instance import REPOSITORY
from support.recording import Recording
from support.screens import wait_same_screen

SOURCE = REPOSITORY / "src" / "screen" / "renderer.cpp"
VIM = ("vim", "-u", "NONE", "-i", "NONE", "-n", "-N", "-c", "syntax on | set number hlsearch background=dark", SOURCE)


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


@pytest.fixture
def both(segue, tmux):
    """Runs a command twice, and compares the screens after each step: keys, and a pattern that they bring."""
    def run(command, first_pattern, *steps):
        command = ("env", "TERM=tmux-256color", *command)
        alone = tmux(*command, size=(100, 30))
        through_segue = tmux("segue", "attach", segue.new_terminal("--size", "100x30", "--", *command), size=(100, 30))
        for outer in (alone, through_segue):
            outer.wait_text(first_pattern)
        for keys, pattern in steps:
            for outer in (alone, through_segue):
                outer.resize(*keys) if isinstance(keys, tuple) else outer.type(keys)
                outer.wait_text(pattern)
            wait_same_screen(alone, through_segue)
    return run


@needs("vim")
def test_vim(both):
    both(VIM, "#include",
         ("\x05\x05\x05", r"\A +4 "),
         (":vsplit\r/paint_row\r", "paint_row"),
         ("Otext 日本語 é\x1b", "text 日本語 é"),
         (":set cursorline\rG", "namespace segue::screen"),
         ("\x15Vkk", "VISUAL LINE"),
         ((70, 20), "VISUAL LINE"))


@needs("less")
def test_less(segue, both):
    text = segue.root / "text"
    text.write_text("".join(f"\x1b[3{n % 8}mline {n}\x1b[m\t{'語 wide ' * (n % 17)}\n" for n in range(300)))
    both(("less", "-R", text), "line 0", ("jjj", r"\Aline 3"), (" kk", "line 30"), ("/line 2.0\r", r"\Aline 200"), ("G", "END"))


@needs("htop")
def test_htop(segue, tmux):
    recording = Recording(segue, tmux, f"htop --readonly -d 1 -p {segue.server_pid()}")
    recording.terminal.wait_text("F10Quit")
    recording.compare()
    recording.terminal.keys("F1")
    recording.terminal.wait_text("Press any key")
    recording.compare()
