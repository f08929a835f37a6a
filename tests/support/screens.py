"""Screens compared cell by cell: a program in tmux alone, and the same program in Segue in tmux."""

import re

from support.tmux import Tmux
from support.waiting import wait_for

SEQUENCE = re.compile(r"\x1b\[([0-9;:]*)m|\x1b\].*?\x1b\\|[\x0e\x0f]|(.|\n)")
ATTRIBUTE = re.compile(r"[345]8;5;\d+|[345]8;2;\d+;\d+;\d+|[0-9:]+")


def slot(attribute: str) -> str:
    """What an SGR attribute replaces."""
    number = int(re.split("[;:]", attribute)[0])
    if 30 <= number <= 39 or 90 <= number <= 97:
        return "foreground"
    return "background" if 40 <= number <= 49 or 100 <= number <= 107 else str(number)


def styled_rows(outer: Tmux) -> list[str]:
    """Each row with every change of style spelled out, in one form however it was drawn."""
    style: dict[str, str] = {}
    text, last = "", ""
    for match in SEQUENCE.finditer(outer.screen(ansi=True)):
        for attribute in ATTRIBUTE.findall(match[1] or ""):
            if attribute == "0":
                style.clear()
            elif attribute in ("39", "49", "59"):
                style.pop("58" if attribute == "59" else slot(attribute), None)
            else:
                style[slot(attribute)] = basic_form(attribute)
        if match[2] == "\n":
            text, last = re.sub(r"(<[^<>]*>| )*\Z", "", text) + "\n", ""
        elif match[2]:
            # The ink of a plain blank cannot be seen.
            seen = style if match[2] != " " or style.keys() & {"4", "7", "9"} else style.keys() & {"background"}
            name = " ".join(sorted(style[key] for key in seen))
            text, last = text + (f"<{name}>" if name != last else "") + match[2], name
    return text.split("\n")


def basic_form(attribute: str) -> str:
    """38;5;1 is 31."""
    match = re.fullmatch(r"([34])8;5;(\d|1[0-5])", attribute)
    return str(int(match[1]) * 10 + int(match[2]) + (52 if int(match[2]) > 7 else 0)) if match else attribute


def cursor(outer: Tmux) -> str:
    return outer.variable("?cursor_flag,#{cursor_x} #{cursor_y},hidden")


def wait_same_screen(alone: Tmux, through_segue: Tmux) -> None:
    def differences() -> list[tuple[str, str]]:
        views = [[*styled_rows(outer), cursor(outer)] for outer in (alone, through_segue)]
        return [(left, right) for left, right in zip(*views, strict=True) if left != right]

    wait_for(lambda: not differences(), lambda: "equal screens:\n" + "\n".join(map("\n".join, differences())))
