"""A short, seeded slice of the runs in bench/reliability/."""

import pytest

from reliability import handoffs, kills, soak
from reliability.judge import judge_stage
from reliability.outcome import Outcome
from support.instance import build_folder


def test_hand_offs_with_random_faults():
    outcome = handoffs.run(build_folder(), size=75, seed=1)
    assert not outcome.broken and outcome.counts["hand-offs"] == 75, outcome


def test_kills_at_random_moments():
    outcome = kills.at_random(build_folder(), size=15, seed=1)
    assert not outcome.broken and outcome.counts["flows"] > 0, outcome


def test_kills_between_journal_and_effect():
    outcome = kills.at_each_step(build_folder(), stride=23, seed=1)
    assert not outcome.broken and outcome.counts["kills"] >= 6, outcome


def test_descriptors_do_not_pile_up():
    # Memory takes longer than this to level off.
    outcome = soak.run(build_folder(), seconds=5, seed=1)
    assert "processes whose descriptors grew" not in dict(outcome.broken), outcome


PROMPT = {"event": "prompt", "text": "[task: t1]"}
END = {"event": "end", "outcome": "done", "time": 1.0, "reply": "Finished."}


@pytest.mark.parametrize("events, breaches", [
    ([PROMPT, END], []),
    ([PROMPT, END | {"outcome": "crash"}, PROMPT, END], []),
    ([PROMPT, END, PROMPT, END], ["doubled"]),
    ([], ["lost silently", "false done"]),
    ([PROMPT], ["false done"]),
    ([PROMPT, END | {"outcome": "error"}], ["false done"]),
    ([PROMPT, END | {"time": 3.0}], ["false done"]),
    ([PROMPT, END | {"reply": "Another."}], ["false done"]),
])
def test_the_judge_knows_a_breach(events, breaches):
    outcome = Outcome()
    judge_stage({"id": "t1", "ended": 2000, "output": "Finished."}, events, outcome)
    assert [kind for kind, _ in outcome.broken] == breaches
