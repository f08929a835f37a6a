import pytest

from support.gate import Gate
from support.scripted import SIGNALS
from support.workspace import AGENT, Workspace


@pytest.fixture
def gate(segue):
    return Gate(segue.root / "gate")


@pytest.fixture(params=SIGNALS)
def signals(request):
    """The test runs once for each kind of signal that an agent can give."""
    return request.param


@pytest.fixture
def agent(scripted, signals):
    """The name of the scripted agent with those signals. No test may leave Segue's keys in one of its dialogs."""
    yield f"scripted-{signals}"
    assert scripted.events("stray") == []


@pytest.fixture
def workspace(segue, scripted, tmux):
    """workspace(*ARGS) opens `segue ARGS` at 80x24."""
    segue.run("config", "set", "agent", AGENT, "--user")
    return lambda *args, size=(80, 24), **options: Workspace(tmux("segue", *args, size=size, **options))
