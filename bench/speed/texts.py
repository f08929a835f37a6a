"""What programs print. The made-up kinds are seeded, and do not repeat within a branch predictor's memory."""

import gzip
import json
import random
import subprocess
from collections.abc import Callable
from pathlib import Path

from support.instance import REPOSITORY

Maker = Callable[[random.Random], str]

WORDS = ("request handled in worker-7 GET POST /api/v1/items /health status=200 status=404 ms cache miss retrying "
         "connection upstream user_id=48213 a of the compiled src/server/session.cpp bytes=10240 ok").split()
WIDE = "日本語の文章 中文字符 編譯完成， 한국어 테스트 テスト、 完了。 café ok 🎉 ✅ 🚀 👍🏽 ❤️ 👨‍👩‍👧".split()
BAD_PROGRAM = """
#include <algorithm>
#include <iostream>
#include <list>
#include <map>
struct Key {};
int main() { std::list<Key> keys; std::sort(keys.begin(), keys.end()); std::map<Key, int>{}[{}]; std::cout << keys; }
"""


def words(dice: random.Random, least: int, most: int) -> list[str]:
    return dice.choices(WORDS, k=dice.randint(least, most))


def rgb(dice: random.Random) -> str:
    return "\x1b[38;2;{};{};{}m".format(*dice.randbytes(3))


def plain(dice: random.Random) -> str:
    return f"2025-03-14T09:{dice.randrange(60):02}:{dice.randrange(60):02}Z INFO {' '.join(words(dice, 3, 11))}\n"


def colour(dice: random.Random) -> str:
    return " ".join(rgb(dice) + word for word in words(dice, 4, 11)) + "\x1b[0m\n"


def wide(dice: random.Random) -> str:
    return " ".join(dice.choices(WIDE, k=dice.randint(6, 14))) + "\n"


def mixed(dice: random.Random) -> str:
    return dice.choice((plain, colour, wide))(dice)


def redraw(dice: random.Random) -> str:
    """One frame of a full-screen program, which rewrites eight rows."""
    rows = (f"\x1b[{dice.randint(1, 38)};1H\x1b[2K\x1b[1;3{dice.randrange(8)}m│ {dice.choice(WORDS)}\x1b[0m "
            + " ".join(words(dice, 2, 9)) for _ in range(8))
    return f"\x1b[?2026h\x1b[?25l{''.join(rows)}\x1b[39;3H\x1b[?25h\x1b[?2026l"


def long_line(dice: random.Random) -> str:
    """About 100 kB of JSON."""
    return json.dumps([{"id": dice.getrandbits(32), "tags": words(dice, 1, 5)} for _ in range(1500)]) + "\n"


def made_up(maker: Maker, size: int) -> bytes:
    dice = random.Random(0)
    text = bytearray()
    while len(text) < size:
        text += maker(dice).encode()
    return bytes(text)


def mixed_lines(count: int) -> bytes:
    """Each begins with its number."""
    dice = random.Random(0)
    return "".join(f"#{number}# {mixed(dice)}" for number in range(count)).encode()


def repeated(text: bytes, size: int) -> bytes:
    """Whole lines, up to the size."""
    return (text * (size // len(text) + 1))[:size].rpartition(b"\n")[0] + b"\n"


def compiler_log() -> bytes:
    command = ["c++", "-std=c++20", "-fsyntax-only", "-fdiagnostics-color=always", "-xc++", "-"]
    return subprocess.run(command, input=BAD_PROGRAM.encode(), stderr=subprocess.PIPE).stderr


def git_log() -> bytes:
    return subprocess.check_output(["git", "log", "-p", "--color", "-300"], cwd=REPOSITORY)


def agent_session(size: int) -> bytes:
    """Claude Code at 120x40 against the tests' mock model, without its queries to the terminal."""
    session = gzip.decompress(Path(__file__).with_name("agent-session.gz").read_bytes())
    return session * (size // len(session))
