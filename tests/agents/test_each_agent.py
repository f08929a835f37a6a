"""What must hold for each of the four built-in agents, with its real CLI."""

import pytest

from support.offline import PROGRAMS, interrupt, press, trust_hooks
from support.waiting import DEADLINE, wait_for


@pytest.fixture(params=PROGRAMS)
def name(request):
    return request.param


@pytest.fixture
def start(segue, agents, name):
    """Starts a flow of these instructions, past any first dialog."""
    def start_flow(*instructions, **keys):
        stages = ({"instruction": each} if isinstance(each, str) else each for each in instructions)
        flow = segue.start(*stages, agent=name, **keys)
        if name == "codex":
            trust_hooks(flow)
        return flow
    return start_flow


AWKWARD = [
    "!touch hit", "/help", "exit", "ends in a backslash \\", "ends in @someone", "ends in :smi", "ends in $HOME",
    "é 漢字 🙂 'single' \"double\" `back` $(touch hit)", "first\n!touch hit\n/help\n\nlast \\\nline",
    "\n".join(f"line {number} of a long instruction" for number in range(400)),
]


def test_awkward_texts_arrive_exactly_and_no_settings_file_is_edited(segue, agents, start, name):
    flow = start(*AWKWARD, "[reply: One.\\n\\nTwo.]")
    assert flow.wait(timeout=3 * DEADLINE)[-1]["output"] == "One.\n\nTwo."
    expected = [text.replace("@", "\\@") if name == "gemini" else text for text in AWKWARD]
    # What a CLI would take for a command of its own gets a word in front.
    assert [prompt.strip().removeprefix("Task: ") for prompt in agents.model.prompts()[:-1]] == expected
    assert not (segue.project / "hit").exists() and segue.git("status", "--porcelain") == ""

    segue.stop_server()
    for file, text in agents.settings.items():
        now = (agents.home / file).read_text()
        if file == ".claude.json":  # Claude Code keeps its own state there
            assert "hooks" not in now and "mcp__segue" not in now
        elif file == ".codex/config.toml":  # and Codex adds the person's answer about the hooks
            assert set(text.splitlines()) <= set(now.splitlines()) and "segue hook" not in now
        else:
            assert now == text


def test_a_permission_is_left_to_the_person(segue, agents, start):
    flow = start("[run: touch refused]", "[run: touch allowed] [reply: Made it.]", permissions="ask")
    assert flow.wait_state("1", "needs_you")["need"] == "terminal"
    segue.kill_server()
    flow.wait(expect=3)
    press(flow, "1", "Escape")
    flow.wait_state("1", "needs_you", "interrupt|refus")
    segue.run("return", flow, "1", "-m", "Do without it. [reply: Did without.]")

    flow.wait_state("2", "needs_you")
    assert flow.stage("1")["output"] == "Did without." and not (segue.project / "allowed").exists()
    press(flow, "2", "Enter")
    assert flow.wait_state("2", "done")["output"] == "Made it."
    assert segue.git("status", "--porcelain") == "?? allowed\n" and len(agents.model.turns()) == 3


def test_neither_an_interrupt_nor_an_api_error_is_done(segue, agents, start):
    flow = start("Slow. [wait: never]", "Doomed. [error: 400]")
    agents.model.wait_turn("Slow.")
    flow.terminal().wait_state("working")
    interrupt(flow.terminal())
    flow.wait_state("1", "needs_you", "interrupt")
    flow.terminal().type("Go on. [reply: Went on.]")
    flow.terminal().wait_text(r"Went on\.\]")
    press(flow, "1", "Enter")

    flow.wait_state("2", "needs_you", "400|mock model failed")
    assert flow.stage("1")["output"] == "Went on."
    segue.run("return", flow, "2", "-m", "Once more. [reply: Recovered.]")
    assert flow.wait_state("2", "done")["output"] == "Recovered."
    assert len(agents.model.turns()) == 4


def test_a_read_only_agent_has_its_role_and_the_report_tool(segue, agents, name, start):
    if name == "gemini":
        segue.run("agent", "install", "gemini")
    report = '[tool: report {{"status": "{}", "message": "{}"}}]'.format
    flow = start({"instruction": report("done", "Nothing wrong"), "report": True},
                 report("failed", "Cannot read the cart"), role="reviewer")
    flow.wait_state("2", "failed", "Cannot read the cart")
    assert flow.stage("1")["evidence"] == "reported"
    [reviewer] = (role for role in segue.json("role", "list") if role["name"] == "reviewer")
    assert any(reviewer["keys"]["prompt"].strip()[:60] in entry.text for entry in agents.model.turns()[0].entries)


def test_the_conversation_resumes_by_id_after_a_reboot(segue, agents, start):
    flow = start({"instruction": "Remember the word. [reply: Remembered.]", "approval": True}, "What was the word?")
    flow.wait_state("1", "needs_you", "approval")
    # A CLI writes its transcript a moment after the turn.
    wait_for(lambda: any(b"Remembered." in path.read_bytes().replace(b"Remembered.]", b"")
                         for path in agents.home.rglob("*") if path.is_file() and not path.is_symlink()),
             "the transcript")
    segue.kill_everything()
    segue.run("resume", flow)
    segue.run("approve", flow, "1")
    flow.wait_state("2", "done")
    first, second = agents.model.turns()
    assert second.texts("user") == [first.prompt, second.prompt] and "Remembered." in second.texts("model")
