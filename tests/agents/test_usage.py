"""Usage from the real agents' own records, against what the mock model said that it used."""

import pytest

from support.mock import Reply, Tool, Usage
from support.offline import PROGRAMS, trust_hooks
from support.waiting import DEADLINE

# The model that each picks, and its dollars for a million input, output and cached tokens.
MODELS = {"claude": ("claude-opus-5-6", 4, 20, 0.2), "codex": ("gpt-6.3-astra", 8, 40, 0.4),
          "gemini": ("gemini-3.8-flash", 1.5, 7.5, 0.15), "opencode": ("mock/m1", 3, 15, 0)}
SUBAGENT = {
    "claude": Tool("Agent", {"description": "Look", "prompt": "Child job", "subagent_type": "general-purpose"}),
    "codex": Tool("spawn_agent", {"message": "Child job", "task_name": "child", "fork_turns": "none"}),
    "gemini": Tool("invoke_agent", {"agent_name": "generalist", "prompt": "Child job"}),
    "opencode": Tool("task", {"description": "Look", "prompt": "Child job", "subagent_type": "general"}),
}


def usages(segue, name, *instructions, **keys):
    (segue.config / "settings.toml").write_text("allow_full = true\n")
    flow = segue.start(*({"instruction": each} for each in instructions), agent=name, **keys)
    if name == "codex":
        trust_hooks(flow)
    stages = flow.wait(timeout=3 * DEADLINE)
    return [segue.json("stage", "show", flow, stage["id"])["history"][0]["usage"] for stage in stages]


@pytest.mark.parametrize("name", PROGRAMS)
def test_back_to_back_attempts_get_the_mocks_exact_counts(segue, agents, name):
    report = Tool("report", {"status": "done"})
    agents.model.on("First", Reply("Looking.", tool=report, usage=Usage(700, 30, 200)),
                    Reply("Done.", usage=Usage(11, 7, 900)))
    found = usages(segue, name, "First", "Second [tokens: 1234 56]", "Third [tokens: 5 3]")

    model, *prices = MODELS[name]
    for usage, counts, calls in zip(found, [(711, 37, 1100), (1234, 56, 0), (5, 3, 0)], [1, 0, 0], strict=True):
        assert usage == {
            "model": model, "tool_calls": calls, "subagents": 0, "estimated": name != "opencode",
            "tokens": {"input": counts[0], "output": counts[1], "cache_read": counts[2], "cache_write": 0},
            "cost": pytest.approx(sum(count * price for count, price in zip(counts, prices)) / 1e6)}


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_subagent_counts_toward_its_attempt(segue, agents, name):
    waits = [Reply(tool=Tool("wait_agent", {}))] if name == "codex" else []
    agents.model.on("Delegate", Reply(tool=SUBAGENT[name]), *waits, Reply("Done."))
    (usage,) = usages(segue, name, "Delegate", permissions="full" if name == "gemini" else "edit")

    requests = len(agents.model.requests)
    assert requests > 2 and usage["subagents"] == 1
    assert usage["tokens"] == {"input": 1000 * requests, "output": 50 * requests, "cache_read": 0, "cache_write": 0}
