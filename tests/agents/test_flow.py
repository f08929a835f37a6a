"""One whole flow across the real Claude Code and Codex."""

from support.offline import trust_hooks


def test_two_turns_of_claude_then_codex_with_a_check_and_an_approval(segue, agents):
    flow = segue.start(
        {"id": "review", "agent": "claude", "instruction": "Review the cart. [reply: The coupon applies twice.]"},
        {"id": "rank", "agent": "claude", "instruction": "Rank your findings. [reply: Only one.]"},
        {"id": "fix", "agent": "codex", "instruction": "Fix this: {{stages.review.output}}", "approval": True,
         "verify": "test -e tried || { touch tried; echo expected $((6 * 7)); exit 1; }"},
        {"id": "ship", "run": "echo shipped"})
    trust_hooks(flow, "fix")
    flow.wait_state("fix", "needs_you", "approval")
    assert flow.stage("ship")["state"] == "planned"
    segue.run("approve", flow, "fix")
    review, rank, fix, _ = stages = flow.wait()

    assert [stage["evidence"] for stage in stages] == ["reported", "reported", "approved", "reported"]
    assert [review["output"], rank["output"]] == ["The coupon applies twice.", "Only one."]
    assert review["terminal"] == rank["terminal"] != fix["terminal"] and fix["attempts"] == 2

    first, second, third, fourth = turns = agents.model.turns()
    assert [turn.api for turn in turns] == ["Messages", "Messages", "Responses", "Responses"]
    assert second.texts("user") == [first.prompt, second.prompt] == [
        "Review the cart. [reply: The coupon applies twice.]", "Rank your findings. [reply: Only one.]"]
    assert third.prompt.startswith("Fix this:") and third.prompt.count("The coupon applies twice.") == 1
    assert "expected 42" in fourth.prompt and fourth.texts("user") == [third.prompt, fourth.prompt]
