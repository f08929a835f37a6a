"""The workspace by mouse, and under random input."""

import random

import pytest

from support.instance import Flow
from support.waiting import wait_for
from support.workspace import PREFIX, Workspace


def test_builds_runs_and_approves_by_clicks(segue, tmux):
    w = Workspace(tmux("segue", size=(80, 24)))
    w.click(r"Add a stage")
    w.type("echo built")
    w.click(r"Agent")
    w.click(r"shell \(runs")
    w.click(r"Approval")
    w.click(r"yes")
    w.click(r"Enter review")
    w.click(r"Enter add it")
    w.click(r"r run it")
    w.click(r"1 needs you")
    w.click(r"y approve")
    w.click(r"Enter approve")
    w.sees(r"Nothing needs you")
    (flow,) = segue.json("status")
    assert Flow(segue, flow["id"]).wait()[0]["evidence"] == "approved"


def test_the_wheel_scrolls_cards_and_a_second_click_opens_one(segue, tmux):
    flow = segue.start(*({"run": f"echo step-{number}"} for number in range(12)))
    flow.wait()
    w = Workspace(tmux("segue", "open", flow, size=(80, 24)))
    w.wheel(r"echo step-11", -11)
    w.sees(r"┃ \$ echo step-0")
    w.click(r"echo step-1 ")
    w.sees(r"┃ \$ echo step-1 ")
    w.click(r"echo step-1 ")
    w.sees(r"┃step-11")


def test_a_click_gives_a_tile_the_keys_and_a_drag_copies(segue, tmux):
    terminals = [segue.new_terminal("--", "sh", "-c", f"echo {word}; cat") for word in ("alpha", "omega")]
    w = Workspace(tmux("segue", size=(140, 30)))
    w.tmux.run("set", "-g", "set-clipboard", "on")
    w.click(r"Grid")
    w.click(r"(?<=│)omega")
    w.type("typed")
    terminals[1].wait_text("typed")
    column, row = w.find(r"(?<=│)alpha")
    w.mouse(0, column, row)
    w.mouse(32, column + 4, row)
    w.mouse(0, column + 4, row, released=True)
    wait_for(lambda: '"alpha"' in w.tmux.run("list-buffers"), "the copy")


# No key here ends the workspace or starts an editor, and no terminal runs what is typed into it.
KEYS = [*"aAbBcCdeEfFgGhHijJkKlLMnNopPrRsSuvwWxXyZz12:?![]/#<>,", *["Enter", "Escape", PREFIX, "Tab"] * 6,
        "BTab", "Up", "Down", "Left", "Right", "NPage", "PPage", "Home", "End", "BSpace", "DC", "Space", "C-j", "é"]
SIZES = [(1, 1), (2, 40), (100, 2), (13, 7), (40, 12), (80, 24), (80, 24), (200, 50)]


@pytest.mark.parametrize("seed", range(3))
def test_random_keys_clicks_and_sizes_never_end_it(segue, scripted, tmux, seed):
    chance = random.Random(seed)
    segue.run("config", "set", "agent", "scripted-status", "--user")
    segue.start({"instruction": "One", "approval": True}, {"instruction": "Two", "after": []}, {"instruction": "Three"})
    # Leaving is the one thing that a random click may do, so the workspace is opened again for as long as it exits 0.
    outer = tmux("sh", "-c", "while segue; do :; done; echo crashed; cat", size=(80, 24),
                 env={**segue.env, "SHELL": "/bin/cat"})
    w = Workspace(outer)
    for _ in range(60):
        w.keys(*chance.choices(KEYS, k=10))
        w.mouse(chance.choice([0, 0, 64, 65]), chance.randint(1, 80), chance.randint(1, 24))
        if chance.random() < 0.3:
            outer.resize(*chance.choice(SIZES))
    outer.resize(120, 40)
    segue.run("rule", "add", "One more")
    rules = len(segue.json("rule", "list"))
    w.sees(rf"{rules} rules? |crashed")
    assert "crashed" not in w.screen()
