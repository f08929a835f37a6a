"""Real programs look the same through Segue as in tmux alone: text, styles and cursor."""

import os
import shutil

import pytest

from support.recording import Recording
from support.screens import wait_same_screen

VIM = ("vim", "-u", "NONE", "-i", "NONE", "-n", "-N", "-c", "syntax on | set number hlsearch background=dark")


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
def test_vim(segue, both):
    source = segue.root / "source.c"
    source.write_text("".join(
        f'int f{n}(void) {{\n\treturn "─é"[{n}]; /* {"so " * (n % 40)}*/\n}}\n' for n in range(99)))
    both((*VIM, source), "f0",
         ("\x05\x05\x05", r"\A +4 int"),
         (":vsplit\r/f50\r", "int f50"),
         ("Otext 日本語 é\x1b", "text 日本語 é"),
         (":set cursorline\rG", "f98"),
         ("\x15Vkk", "VISUAL LINE"),
         ((70, 20), "VISUAL LINE"))


@needs("less")
def test_less(segue, both):
    text = segue.root / "text"
    text.write_text("".join(f"\x1b[3{n % 8}mline {n}\x1b[m\t{'語 wide ' * (n % 17)}\n" for n in range(300)))
    both(("less", "-R", text), "line 0",
         ("jjj", r"\Aline 3"), (" kk", "line 30"), ("/line 2.0\r", r"\Aline 200"), ("G", "END"))


@needs("htop")
def test_htop(segue, tmux):
    recording = Recording(segue, tmux, f"htop --readonly -d 1 -p {os.getpid()}")
    recording.terminal.wait_text("F10Quit")
    recording.compare()
    recording.terminal.keys("F1")
    recording.terminal.wait_text("Memory bar")
    recording.compare()
