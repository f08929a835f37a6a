"""Fixtures for every Python test. A test that fails shows the server's log, the journals and the screens."""

import pytest

from support.instance import Segue
from support.scripted import ScriptedAgents
from support.tmux import Tmux


@pytest.fixture
def segue():
    with Segue() as instance:
        yield instance


@pytest.fixture
def scripted(segue):
    """Gives the instance the agents scripted-screen, scripted-status and scripted-hooks."""
    return ScriptedAgents(segue)


@pytest.fixture
def tmux(segue):
    """tmux("segue", "attach", ID, size=(80, 24)) runs that command in an outer terminal, in the project."""
    opened = []

    def start(*command, **options):
        options = {"env": segue.env, "cwd": segue.project, **options}
        opened.append(Tmux(segue.root / f"tmux-{len(opened)}", *command, **options))
        return opened[-1]

    yield start
    for each in opened:
        each.close()


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item, call):
    report = (yield).get_result()
    if call.when == "call" and report.failed:
        for name, fixture in item.funcargs.items():
            if hasattr(fixture, "describe"):
                report.sections.append((name, fixture.describe()))
